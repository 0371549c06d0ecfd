/* A way to run kernels other than their CPU variants, which the checker then compares and times too. */
#ifndef CHECKASM_BACKEND_H
#define CHECKASM_BACKEND_H

#include "test/checkasm/cases.h"

/* Each function prints its own reason for failing. */
typedef struct check_backend {
    const char *name;
    uint64_t default_cases; /* How many of each kernel's random cases it gets, unless --cases is given. */

    /* The state that the others get; NULL if this machine cannot run the back end, which is then reported as skipped.
     */
    void *(*open)(void);
    void (*close)(void *state);

    /* Writes all of `dst`, which has the shape that the case's plan gives. Both pictures are plain host memory. */
    bool (*run)(void *state, const check_case_t *test, const hb_picture_t *src, const hb_picture_t *dst);

    /* Seconds a picture; negative on failure. */
    double (*time)(void *state, const check_case_t *test, const hb_picture_t *src);
} check_backend_t;

/* Used if a file that defines it is linked in. */
extern const check_backend_t check_extra_backend __attribute__((weak));

#endif
