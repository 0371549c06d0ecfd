/* The lapsharp kernel's plan and arithmetic.
 *
 * With sample = word >> format.shift, and k running over the 5x5 samples around it:
 *
 *   detail = sum(k) weight[k] * (sample - neighbour[k])
 *   out    = clip(sample + sign(detail) * (|detail| * gain >> (16 + gain_shift)))
 *
 * The weights add up to at most 40, so each side of the difference fits 16 unsigned bits. Samples within
 * HB_LAPSHARP_BORDER of an edge of their component are left as they are. */
#ifndef HB_KERNELS_LAPSHARP_PLAN_H
#define HB_KERNELS_LAPSHARP_PLAN_H

#include "kernels/lapsharp/lapsharp.h"

#define HB_LAPSHARP_BORDER 2

/* Of the neighbours at (0, 1), (1, 1), (0, 2) and (1, 2), and at their mirror images. */
typedef struct hb_lapsharp_weights {
    int side, corner, far, knight;
} hb_lapsharp_weights_t;

typedef struct hb_lapsharp_filter {
    hb_lapsharp_weights_t weights;
    int total;            /* Of all the neighbours' weights. */
    int gain, gain_shift; /* The gain has 16 bits. */
} hb_lapsharp_filter_t;

typedef struct hb_lapsharp_plan {
    hb_plan_t base;
    hb_lapsharp_filter_t component[3];
} hb_lapsharp_plan_t;

hb_plan_t *hb_lapsharp_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_lapsharp_cl[];
void hb_lapsharp_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_lapsharp_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch);
void hb_lapsharp_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                           void *scratch);

#endif
