/* The cases that the checker tries: random ones to compare, fixed ones to time. */
#ifndef CHECKASM_CASES_H
#define CHECKASM_CASES_H

#include "kernels/color/color.h"
#include "kernels/orient/orient.h"
#include "kernels/scale/scale.h"
#include "kernels/unsharp/unsharp.h"
#include "test/checkasm/random.h"

typedef struct check_case {
    const hb_kernel_t *kernel;
    union {
        hb_scale_params_t scale;
        hb_unsharp_params_t unsharp;
        hb_orient_params_t orient;
        hb_color_params_t color;
    } params;
    hb_shape_t input;
    char text[200]; /* All of the above, in words. */
} check_case_t;

typedef struct check_subject {
    const hb_kernel_t *kernel;
    check_case_t (*random_case)(check_random_t *random);
    /* Sets the case of that index, from 0; false after the last. */
    bool (*timed_case)(int index, check_case_t *test);
} check_subject_t;

extern const check_subject_t check_subjects[];
extern const size_t check_subject_count;

/* Fills every sample: with noise, with only the lowest and highest codes, or with one of those throughout. */
void check_fill(check_random_t *random, const hb_picture_t *picture);

#endif
