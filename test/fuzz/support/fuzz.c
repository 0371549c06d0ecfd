/* libFuzzer's entry points, for the target that --target=NAME chooses. The seeds go to the folder "corpus" and the
 * dictionary to the file "words", before libFuzzer reads its flags. --seeded stands for the target's -runs. */
#include "test/fuzz/support/fuzz.h"

#include "kernels/common.h"
#include "libhb/base/hash.h"
#include "libhb/base/path.h"
#include "test/fuzz/support/json_mutator.h"

#include <handbrake/log.h>

#include <libavutil/avstring.h>
#include <libavutil/common.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_TARGETS 64
#define USUAL_RUNS  2000
#define NOISE_SEEDS 200
#define MAX_WORD    64 /* libFuzzer's limit. */

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static struct {
    const char *file;
    fuzz_target_t target;
} listed[MAX_TARGETS];
static int listed_count;

static const fuzz_target_t *chosen;
static FILE *dictionary;

/* libFuzzer closes stderr, to which the command's code prints. */
static int report_fd = STDERR_FILENO;

void fuzz_enlist(const char *file, fuzz_target_t target)
{
    REQUIRE(listed_count < MAX_TARGETS);
    listed[listed_count].file = hb_path_name(file);
    listed[listed_count++].target = target;
}

void fuzz_fail(const char *file, int line, const char *claim, const char *detail)
{
    dprintf(report_fd, "%s:%d: this does not hold: %s\n%s\n", file, line, claim, detail);
    abort();
}

void fuzz_require_same(const char *first, const char *second)
{
    REQUIRE(first && second);
    size_t same = 0;
    while (first[same] && first[same] == second[same])
        same++;
    const size_t from = same - HB_MIN(same, 200);
    if (first[same] != second[same])
        fuzz_fail(__FILE__, __LINE__, "the two are the same",
                  av_asprintf("%.400s\n----\n%.400s", first + from, second + from));
}

/* Jansson judges the encoding, so that libhb does not judge itself. */
void fuzz_require_printable(const char *text)
{
    json_t *utf8 = json_string(text);
    REQUIRE(utf8);
    json_decref(utf8);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        REQUIRE(*c >= ' ' && *c != 0x7f && !(*c == 0xc2 && c[1] < 0xa0));
}

bool fuzz_accepted(hb_status_t status, const hb_error_t *error)
{
    if (status != HB_OK && (status != HB_ERR_INVALID || !error->message[0]))
        fuzz_fail(__FILE__, __LINE__, "bad input is HB_ERR_INVALID, with a reason", error->message);
    return status == HB_OK;
}

const char *fuzz_file(const char *path, fuzz_input_t input)
{
    /* Some file systems flush a file that is emptied and written again. */
    unlink(path);
    FILE *file = fopen(path, "we");
    REQUIRE(file && fwrite(input.data, 1, input.size, file) == input.size && fclose(file) == 0);
    return path;
}

void fuzz_seed(const void *data, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "corpus/seed-%016" PRIx64, hb_hash(0, data, size));
    fuzz_file(path, (fuzz_input_t){ .data = data, .size = size });
}

void fuzz_seed_format(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    REQUIRE(length >= 0);
    fuzz_seed(text, (size_t)length);
    free(text);
}

void fuzz_seed_noise(size_t size)
{
    uint8_t bytes[256];
    REQUIRE(size <= sizeof bytes);
    for (unsigned count = 0, state = 1; count < NOISE_SEEDS; count++) {
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)rand_r(&state);
        fuzz_seed(bytes, size);
    }
}

void fuzz_words(const char *words, char separator)
{
    for (const char *end; *words; words = end + (*end != '\0')) {
        end = strchrnul(words, separator);
        if (end == words || end - words >= MAX_WORD)
            continue;
        json_mutator_add_word(words, (size_t)(end - words));
        fputc('"', dictionary);
        for (const char *c = words; c < end; c++)
            fprintf(dictionary, "\\x%02x", (unsigned char)*c);
        fputs("\"\n", dictionary);
    }
}

uint8_t fuzz_take_byte(fuzz_input_t *input)
{
    if (input->size == 0)
        return 0;
    input->size--;
    input->text += *input->text != '\0';
    return *input->data++;
}

int fuzz_take_number(fuzz_input_t *input, int low, int high)
{
    const uint32_t span = (uint32_t)(high - low) + 1;
    const int bits = av_log2(span) + 1, dropped = fuzz_take_byte(input) % (2 * bits);
    uint32_t number = 0;
    for (int i = 0; i < bits; i += 8)
        number = number << 8 | fuzz_take_byte(input);
    return low + (int)(number % span >> (dropped < bits ? dropped : 0));
}

AVPacket *fuzz_take_packet(fuzz_input_t *input)
{
    if (input->size == 0)
        return NULL;
    const size_t stated = fuzz_take_byte(input);
    AVPacket *packet = av_packet_alloc();
    REQUIRE(packet && av_new_packet(packet, (int)HB_MIN(stated, input->size)) == 0);
    for (int i = 0; i < packet->size; i++)
        packet->data[i] = fuzz_take_byte(input);
    return packet;
}

static void check_message(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque, (void)level;
    fuzz_require_printable(message);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    const char *name = "", *rest;
    for (int i = 1; i < *argc; i++)
        av_strstart((*argv)[i], "--target=", &name);
    for (int i = 0; i < listed_count; i++) {
        if (av_strstart(listed[i].file, name, &rest) && strcmp(rest, ".c") == 0)
            chosen = &listed[i].target;
    }
    if (!chosen || access("corpus", W_OK) != 0) {
        fputs("This needs --target=NAME and a folder named corpus; scripts/fuzz provides them.\n", stderr);
        exit(2);
    }

    for (int i = 1; i < *argc; i++) {
        static char runs[32];
        snprintf(runs, sizeof runs, "-runs=%d", chosen->runs ? chosen->runs : USUAL_RUNS);
        if (strcmp((*argv)[i], "--seeded") == 0)
            (*argv)[i] = runs;
    }

    report_fd = dup(STDERR_FILENO);
    hb_log_set_callback(check_message, NULL, HB_LOG_VERBOSE);
    REQUIRE((dictionary = fopen("words", "we")));
    fuzz_words("0 -1 2147483647 4294967296 1e308 1e-308 nan \xff \xc2\x9b \xe2\x82\xac \x1b", ' ');
    chosen->sow();
    REQUIRE(fclose(dictionary) == 0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    chosen->run((fuzz_input_t){ data, size, text });
    free(text);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    const size_t changed = chosen->takes_json ? json_mutator_change(data, size, room, seed) : 0;
    return changed ? changed : LLVMFuzzerMutate(data, size, room);
}
