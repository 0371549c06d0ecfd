/* The scale kernel's plan and arithmetic.
 *
 * Every component is filtered down its columns first and then along its rows. With sample = word >> format.shift, all
 * sums in 32 signed bits, and arithmetic shifts:
 *
 *   mid[y][x] = (sum(k) vertical.weights[y][k] * sample[vertical.first[y] + k][x] + (1 << (depth - 1))) >> depth
 *   out[y][x] = (sum(k) horizontal.weights[x][k] * mid[y][horizontal.first[x] + k] + bias) >> shift
 *
 * `depth` is the input's, so mid is at 14-bit scale; it is not clipped, and fits 16 signed bits. out is clipped to
 * [0, 2^output depth - 1] and stored as out << format.shift. */
#ifndef HB_KERNELS_SCALE_PLAN_H
#define HB_KERNELS_SCALE_PLAN_H

#include "kernels/scale/scale.h"
#include "kernels/scale/wide_windows.h"
#include "kernels/scale/windows.h"

#define HB_SCALE_WEIGHT_BITS 14
#define HB_SCALE_MID_BITS    14

/* The weights along one axis. Edges and skipped samples are folded in: first[] never falls, and first[i] + taps never
 * passes the plane's end, so nothing needs clamping. */
typedef struct hb_scale_axis {
    int outputs;
    int taps;                /* 1 or more, odd or even. */
    const hb_table_t *table; /* int32_t first[outputs], then at once int16_t weights[outputs][taps]. */
    const int32_t *first;
    const int16_t *weights; /* An output's sum to 1 << 14; horizontal ones, to that times the gain of the range. */
} hb_scale_axis_t;

typedef struct hb_scale_filter {
    hb_scale_axis_t vertical, horizontal;
    int32_t bias;                         /* Rounding, and the offset of a change of range. */
    hb_scale_windows_t windows;           /* `horizontal` again, for the vector variants. */
    hb_scale_wide_windows_t wide_windows; /* And for AVX-512; none at 1:1. */
} hb_scale_filter_t;

typedef struct hb_scale_plan {
    hb_plan_t base;
    hb_scale_filter_t luma, chroma;
    int shift; /* 28 - output depth. */
} hb_scale_plan_t;

hb_plan_t *hb_scale_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_scale_cl[];
void hb_scale_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_scale_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                     void *scratch);
void hb_scale_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch);
void hb_scale_rows_avx512(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch);
void hb_scale_rows_neon(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch);

#endif
