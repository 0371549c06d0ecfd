/* The unsharp kernel's plan and arithmetic.
 *
 * With sample = word >> format.shift, positions clamped to the component's plane, k from -radius to radius, and the two
 * sums in 32 unsigned bits, which they never overflow:
 *
 *   column[y][x] = (sum(k) vertical.weights[|k|] * sample[y + k][x] + (1 << column_shift >> 1)) >> column_shift
 *   blur[y][x]   = (sum(k) horizontal.weights[|k|] * column[y][x + k] + (1 << blur_shift >> 1)) >> blur_shift
 *   out[y][x]    = sample + sign * ((sample - blur) * amount_q16 >> 16), signed
 *
 * out is clipped to [0, 2^depth - 1], chroma to its limits, and stored as out << format.shift. column_shift is 0, and
 * the blur exact, while the whole sum fits 32 bits: up to 13x13 at 8 bits, 11x11 at 10. */
#ifndef HB_KERNELS_UNSHARP_PLAN_H
#define HB_KERNELS_UNSHARP_PLAN_H

#include "kernels/unsharp/unsharp.h"

#define HB_UNSHARP_MAX_RADIUS (HB_UNSHARP_MAX_SIZE / 2)

/* Samples that cover the widest radius on one side of an interleaved row. */
#define HB_UNSHARP_MARGIN ((size_t)2 * (HB_UNSHARP_MAX_RADIUS + 1))

/* Binomial coefficients: exact up to size 17, and beyond that rounded to sum to 1 << 16. */
typedef struct hb_unsharp_axis {
    int radius;
    int bits;                /* The 2 * radius + 1 weights sum to 1 << bits. */
    const hb_table_t *table; /* int16_t weights[HB_UNSHARP_MAX_RADIUS + 1]: from the centre outwards, then zeros. */
    const int16_t *weights;
} hb_unsharp_axis_t;

typedef struct hb_unsharp_filter {
    hb_unsharp_axis_t vertical, horizontal;
    int column_shift, blur_shift;
    int amount_q16; /* With 0 the rest is still valid, but the blur may be skipped. */
    int sign;       /* 1 sharpens, -1 smooths. */
} hb_unsharp_filter_t;

typedef struct hb_unsharp_plan {
    hb_plan_t base;
    hb_unsharp_filter_t component[3];
    hb_unsharp_limits_t chroma_limits; /* In codes of the picture's depth. */
} hb_unsharp_plan_t;

hb_plan_t *hb_unsharp_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_unsharp_cl[];
void hb_unsharp_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_unsharp_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch);
void hb_unsharp_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch);
void hb_unsharp_rows_avx512(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                            void *scratch);
void hb_unsharp_rows_neon(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch);

#endif
