/* A way to run kernels other than their CPU variants, which the checker then compares and times too. */
#ifndef CHECKASM_BACKEND_H
#define CHECKASM_BACKEND_H

#include "test/checkasm/cases.h"

#define CHECK_MAX_PICTURES (2 * (HB_MAX_EARLIER + 1))

/* What goes into a chain for a case, in plain host memory; the last picture is the one that counts. For a kernel with a
 * second input, that is the second input, and check_first_from_second() makes the first. */
typedef struct check_feed {
    int count;
    hb_picture_t pictures[CHECK_MAX_PICTURES];
} check_feed_t;

static inline hb_scale_params_t check_first_from_second(const check_case_t *test)
{
    return (hb_scale_params_t){ .output = test->input, .scaler = HB_SCALER_BILINEAR };
}

/* Each function prints its own reason for failing. */
typedef struct check_backend {
    const char *name;

    /* The state that the others get; NULL if this machine cannot run the back end, which is then reported as skipped.
     */
    void *(*open)(void);
    void (*close)(void *state);

    /* Equal for cases of one kernel that need the same compiled programs. */
    uint64_t (*program_key)(const check_case_t *test);

    /* Writes all of `dst`, which has the shape that the case's plan gives. */
    bool (*run)(void *state, const check_case_t *test, const check_feed_t *feed, const hb_picture_t *dst);

    /* Seconds a picture; negative on failure. */
    double (*time)(void *state, const check_case_t *test, const check_feed_t *feed);
} check_backend_t;

/* Used if a file that defines it is linked in. */
extern const check_backend_t check_extra_backend __attribute__((weak));

#endif
