/* The pad kernel's plan and arithmetic.
 *
 * The picture's samples are copied. A backdrop is enlarged bilinearly, along its rows and then down its columns. With
 * a position p = clamp(origin + i * step, 0, last) along each axis, whose fraction is f = p & 65535:
 *
 *   line[j][x] = (sample[j][p >> 16] * (65536 - f) + sample[j][(p + 65535) >> 16] * f) >> (depth + 2)
 *   fine       = upper + (((lower - upper) * (f >> 1) + (1 << 14)) >> 15)
 *   out[y][x]  = (fine + (1 << (13 - depth))) >> (14 - depth)
 *
 * where upper and lower are line[p >> 16][x] and line[(p + 65535) >> 16][x]. Those and fine are at 14-bit scale. */
#ifndef HB_KERNELS_PAD_PLAN_H
#define HB_KERNELS_PAD_PLAN_H

#include "kernels/pad/pad.h"
#include "kernels/sample.h"

#define HB_PAD_LINE_BITS 14

typedef struct hb_pad_axis {
    hb_span_t picture;          /* The positions of a component that the picture takes. */
    int32_t origin, step, last; /* In the backdrop, with 16 fractional bits. */
} hb_pad_axis_t;

typedef struct hb_pad_grid {
    hb_pad_axis_t across, down;
} hb_pad_grid_t;

typedef struct hb_pad_plan {
    hb_plan_t base;
    hb_pad_grid_t luma, chroma;
    int color[HB_COMPONENTS];
    bool has_backdrop;
} hb_pad_plan_t;

/* The two samples of the backdrop that an output lies between. */
typedef struct hb_pad_taps {
    int first, second;
    int fraction;
} hb_pad_taps_t;

static inline hb_pad_taps_t hb_pad_taps(const hb_pad_axis_t *axis, int index)
{
    const int32_t position = HB_CLAMP(axis->origin + index * axis->step, 0, axis->last);
    return (hb_pad_taps_t){ position >> 16, (position + 65535) >> 16, position & 65535 };
}

/* A value of line[row]. */
static inline int hb_pad_along_row(const hb_samples_t *backdrop, hb_pad_taps_t taps, int row)
{
    const int sum = hb_sample_get(backdrop, taps.first, row) * (65536 - taps.fraction) +
                    hb_sample_get(backdrop, taps.second, row) * taps.fraction;
    return sum >> (backdrop->format.depth + 16 - HB_PAD_LINE_BITS);
}

static inline const hb_picture_t *hb_pad_picture(const hb_pad_plan_t *plan, const hb_picture_t *src)
{
    return plan->has_backdrop ? &hb_inputs_of(src)->second : src;
}

/* The words in each of the two lines of scratch memory. */
static inline size_t hb_pad_line_size(const hb_pad_plan_t *plan)
{
    return HB_ROUND_UP(2 * (size_t)plan->base.output.width, 32);
}

hb_plan_t *hb_pad_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_pad_cl[];
void hb_pad_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_pad_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                   void *scratch);
void hb_pad_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                      void *scratch);

#endif
