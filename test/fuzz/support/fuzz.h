/* What a fuzz target is written with. A target is one file in test/fuzz/, and runs in an empty folder of its own. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include <handbrake/status.h>

#include <libavcodec/packet.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct fuzz_input {
    const uint8_t *data;
    size_t size;
    const char *text; /* A copy up to the first zero, with a terminator. */
} fuzz_input_t;

typedef struct fuzz_target {
    void (*sow)(void); /* Called once, to give the seeds and the words. */
    void (*run)(fuzz_input_t input);
    int runs;        /* In a seeded run, if not 2000: what takes a second or two. */
    bool takes_json; /* Inputs are then changed value by value, and mostly stay well-formed. */
} fuzz_target_t;

/* Ends a target's file. The target has the file's name. */
#define FUZZ_TARGET(...)                                                                                               \
    __attribute__((constructor)) static void enlist(void)                                                              \
    {                                                                                                                  \
        fuzz_enlist(__FILE__, (fuzz_target_t){ __VA_ARGS__ });                                                         \
    }
void fuzz_enlist(const char *file, fuzz_target_t target);

void fuzz_seed(const void *data, size_t size);
void fuzz_seed_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FUZZ_SEED(literal) fuzz_seed(literal, sizeof(literal) - 1)

/* Seeds of random bytes, always the same, for a target that reads its input as numbers. */
void fuzz_seed_noise(size_t size);

/* Adds each of the words between `separator`s to the dictionary. */
void fuzz_words(const char *words, char separator);

/* A finding, unless the condition holds. */
#define REQUIRE(condition)      ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition, ""))
#define REQUIRE_OK(call, error) ((call) == HB_OK ? (void)0 : fuzz_fail(__FILE__, __LINE__, #call, (error)->message))
_Noreturn void fuzz_fail(const char *file, int line, const char *claim, const char *detail);

void fuzz_require_same(const char *first, const char *second);

/* UTF-8 without control characters, which is also required of all that is logged. */
void fuzz_require_printable(const char *text);

/* Whether a parser took its input. The only other outcome allowed is HB_ERR_INVALID with a reason. */
bool fuzz_accepted(hb_status_t status, const hb_error_t *error);

/* Writes a file, and returns `path`. */
const char *fuzz_file(const char *path, fuzz_input_t input);

/* Takes a byte from the front; 0 if there is none. */
uint8_t fuzz_take_byte(fuzz_input_t *input);

/* Takes a number from `low` to `high`. Half are spread evenly, and half evenly over the magnitudes. */
int fuzz_take_number(fuzz_input_t *input, int low, int high);

/* Takes a byte of length and that many more, as a packet to free; NULL at the end. */
AVPacket *fuzz_take_packet(fuzz_input_t *input);

#endif
