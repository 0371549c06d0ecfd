/* The cases that the checker tries: random ones to compare, fixed ones to time. */
#ifndef CHECKASM_CASES_H
#define CHECKASM_CASES_H

#include "kernels/sample.h"
#include "libhb/compute/registry.h"
#include "test/checkasm/random.h"

/* Fills a source. `previous` is the picture before it, or NULL. */
typedef void (*check_fill_t)(check_random_t *random, const hb_picture_t *picture, const hb_picture_t *previous);

typedef struct check_case {
    const hb_kernel_t *kernel;
    union {
        HB_KERNEL_LIST(HB_KERNEL_PARAMS)
    } params;
    hb_shape_t input;
    hb_shape_t second; /* Only for a kernel with a second input; `input` then has at most 10 bits. */
    int history;       /* Pictures that go before the one that is compared, beyond those that the plan reads. */
    check_fill_t fill; /* Instead of check_fill(). */
    char text[200];    /* All of the above, in words. */
} check_case_t;

typedef struct check_subject {
    const hb_kernel_t *kernel;
    check_case_t (*random_case)(check_random_t *random);
    /* Sets the case of that index, from 0; false after the last. */
    bool (*timed_case)(int index, check_case_t *test);
} check_subject_t;

/* Each kernel of the registry has a file in cases/, which defines its check_subject_NAME. */
#define CHECK_DECLARE_SUBJECT(NAME, name) extern const check_subject_t check_subject_##name;
HB_KERNEL_LIST(CHECK_DECLARE_SUBJECT)
extern const check_subject_t *const check_subjects[HB_KERNEL_COUNT];

extern const hb_format_t check_yuv420, check_nv12, check_p010;

/* Any layout and subsampling, at up to `deepest` bits. */
hb_format_t check_random_format(check_random_t *random, int deepest);
/* From 1 to `largest`, which is at least 16; often tiny, or a multiple of 16. */
int check_random_size(check_random_t *random, int largest);
hb_shape_t check_random_shape(check_random_t *random);

/* A shape in words, for printf(). */
#define CHECK_SHAPE_TEXT "%dx%d %s %d-bit %s"
#define CHECK_SHAPE_ARGS(shape)                                                                                        \
    (shape).width, (shape).height, check_subsampling_name((shape).format), (shape).format.depth,                       \
        check_layout_name((shape).format)
const char *check_subsampling_name(hb_format_t format);
const char *check_layout_name(hb_format_t format);

/* Fills every sample: with noise, with only the lowest and highest codes, or with one of those throughout. */
void check_fill(check_random_t *random, const hb_picture_t *picture);

#endif
