/* The blur kernel's plan and arithmetic.
 *
 * Every component is filtered down its columns and then along its rows. With sample = word >> format.shift, k from
 * -radius to radius, and zeros beyond the plane's edges:
 *
 *   mid[y][x]  = renormalise((sum(k) vertical.weights[|k|] * sample[y + k][x] + (1 << (depth - 1))) >> depth,
 *                            vertical.boosts[y])
 *   fine[y][x] = renormalise((sum(k) horizontal.weights[|k|] * mid[y][x + k] + (1 << 13)) >> 14, horizontal.boosts[x])
 *   out[y][x]  = (fine[y][x] + (1 << (13 - depth))) >> (14 - depth)
 *
 * mid and fine are at 14-bit scale. Their errors are too small to move a flat picture, or to need clipping. */
#ifndef HB_KERNELS_BLUR_PLAN_H
#define HB_KERNELS_BLUR_PLAN_H

#include "kernels/blur/blur.h"
#include "kernels/sample.h"

#define HB_BLUR_WEIGHT_BITS 14
#define HB_BLUR_MID_BITS    14
#define HB_BLUR_BOOST_BITS  15

/* The bell is cut off at 3.5 sigma, which leaves out 0.05% of it. */
#define HB_BLUR_REACH      3.5
#define HB_BLUR_MAX_RADIUS (7 * HB_BLUR_MAX_SIGMA / 2)

/* Zeros on either side of a table's weights, and after its boosts, so that wide loops need no last round of their own.
 */
#define HB_BLUR_TABLE_MARGIN 32

typedef struct hb_blur_axis {
    int radius;
    const hb_table_t *table; /* int16_t: a margin, the weights, a margin, the boosts, a margin. */
    const int16_t *weights;  /* From [-radius] to [radius]. They sum to 1 << 14. */
    /* For each sample of a row or column, interleaved ones included: what makes up for the weights that fall outside
     * the plane. No radius passes the plane's size, so those are less than half. */
    const int16_t *boosts;
    hb_span_t region; /* The samples that change, counted likewise. */
} hb_blur_axis_t;

typedef struct hb_blur_filter {
    hb_blur_axis_t vertical, horizontal;
} hb_blur_filter_t;

typedef struct hb_blur_plan {
    hb_plan_t base;
    hb_blur_filter_t luma, chroma;
} hb_blur_plan_t;

static inline int hb_blur_renormalise(int value, int boost)
{
    return value + ((value * boost + (1 << (HB_BLUR_BOOST_BITS - 1))) >> HB_BLUR_BOOST_BITS);
}

/* Words on either side of a line of mid in scratch memory: an interleaved radius, and a vector's overshoot. */
#define HB_BLUR_LINE_MARGIN HB_ROUND_UP(2 * (HB_BLUR_MAX_RADIUS + 1) + 32, 32)

hb_plan_t *hb_blur_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_blur_cl[];
void hb_blur_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_blur_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                    void *scratch);
void hb_blur_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch);

#endif
