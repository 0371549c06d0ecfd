/* The colour kernel's plan.
 *
 * The table is interpolated in prisms: over a triangle of the (Cb, Cr) grid, and linearly along Y. So the four pixels
 * that share their chroma share the triangle too, and a grey reads only the nodes of greys.
 *
 * Inputs are clipped to 10 bits. Cb and Cr each have a place on their axis, in 32nds of a cell. With d = code - 512:
 *
 *   place = the middle node's + slope * d + inner_slope * clip(d, -192, 192)
 *
 * With b and r the low 5 bits of the two places, the triangle's corners and weights are:
 *
 *   the cell's first corner                    32 - max(b, r)
 *   the next along Cb if b > r, else along Cr  max(b, r) - min(b, r)
 *   the opposite corner                        min(b, r)
 *
 * `level` is luma in quarters of a code: 4 Y for a pixel's luma, the sum of the four for their chroma. With
 * n = level >> 6 and f = level & 63:
 *
 *   sum = the total over the corners of weight * (column[n] * (64 - f) + column[n + 1] * f)
 *   out = clip((sum + (1 << (shift - 1))) >> shift) */
#ifndef HB_KERNELS_COLOR_PLAN_H
#define HB_KERNELS_COLOR_PLAN_H

#include "kernels/color/color.h"

#define HB_COLOR_INPUT_MAX ((1 << HB_COLOR_INPUT_DEPTH) - 1)
#define HB_COLOR_GREY      (1 << (HB_COLOR_INPUT_DEPTH - 1))
#define HB_COLOR_INNER     192

#define HB_COLOR_PLACE_BITS 5
#define HB_COLOR_PLACE_STEP (1 << HB_COLOR_PLACE_BITS)
#define HB_COLOR_MIDDLE     (HB_COLOR_CHROMA_NODES / 2 * HB_COLOR_PLACE_STEP)
#define HB_COLOR_LEVEL_BITS 6
#define HB_COLOR_LEVEL_STEP (1 << HB_COLOR_LEVEL_BITS)

/* From a node to the next, in values. */
#define HB_COLOR_NEXT_CB        HB_COLOR_LUMA_NODES
#define HB_COLOR_NEXT_CR        (HB_COLOR_CHROMA_NODES * HB_COLOR_NEXT_CB)
#define HB_COLOR_NEXT_COMPONENT (HB_COLOR_CHROMA_NODES * HB_COLOR_NEXT_CR)

typedef struct hb_color_axis {
    int slope, inner_slope;
} hb_color_axis_t;

typedef struct hb_color_plan {
    hb_plan_t base;
    const hb_table_t *table;
    hb_color_axis_t axis;
    int shift;
} hb_color_plan_t;

hb_plan_t *hb_color_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_color_cl[];
void hb_color_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_color_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                     void *scratch);
void hb_color_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch);

#endif
