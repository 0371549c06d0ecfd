/* The stretch kernel's plan.
 *
 * The tallies are a histogram of the luma. `low` is the first code with more than `ignored` samples at or below it, and
 * `high` the last with more than that at or above it. With a window of 1, and unless the gain is capped:
 *
 *   gain = (white - black) / (high - low)
 *   Y'   = black + (Y - low) * gain
 *   C'   = middle + (C - middle) * gain
 *
 * each rounded to the nearest code and clipped to its nominal range. stretch_levels.cl has the rest, such as the lower
 * white of HDR. */
#ifndef HB_KERNELS_STRETCH_PLAN_H
#define HB_KERNELS_STRETCH_PLAN_H

#include "kernels/stretch/stretch.h"

#include "kernels/stretch/stretch_levels.cl"

typedef struct hb_stretch_plan {
    hb_plan_t base;
    stretch_limits_t limits;
    uint32_t ignored;
} hb_stretch_plan_t;

hb_plan_t *hb_stretch_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_stretch_levels_cl[], hb_stretch_cl[];
void hb_stretch_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_stretch_measure(const hb_plan_t *base, const hb_picture_t *src, int first, int end, uint32_t *tallies);
void hb_stretch_conclude(const hb_plan_t *base, const uint32_t *tallies, void *state);

void hb_stretch_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch);
void hb_stretch_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch);

#endif
