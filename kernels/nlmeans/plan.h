/* The non-local means kernel's plan and arithmetic.
 *
 * With sample = word >> format.shift and positions clamped to the component's plane, the candidates for position p are
 * the positions q within search_radius of it, across and down, in this picture and the frame_count - 1 before it, but
 * for p in this picture. With k over the square of patch_radius, and `other` the candidate's picture:
 *
 *   cost(d)  = (min(|d|, limit) * gain)^2 >> 16
 *   distance = min(sum(k) cost(sample[p + k] - other[q + k]), 65535)
 *   u        = ((65535 - distance)^2 >> 17) + 32768, and then four times u = u^2 >> 16
 *   weight   = u >> weight_shift; but origin_weight where q is p and the distance is 0
 *   total    = sum(q) weight
 *   pull     = sum(q) weight * (other[q] - sample[p])
 *   out[p]   = sample[p] + sign(pull) * ((|pull| + total / 2 + nudge) / (total + origin_weight))
 *
 * The gain makes distance / 4096 the patches' mean squared difference over strength^2. Call that x: u is then
 * (1 - x/16 + (x/16)^2 / 2)^16, which is within about 0.001 of e^-x and takes only 16-bit products. One difference at
 * the limit saturates the distance by itself. weight_shift keeps the sums below 2^31.
 *
 * An unchanged patch in an earlier picture holds the same noise, so it counts as the sample itself does.
 *
 * A nudge of origin_weight / 2 would round to the nearest code, and where the candidates weigh little that would leave
 * nearly every sample as it was. With 15/16 of origin_weight, a pull of 1/16 of a code then moves it by one. */
#ifndef HB_KERNELS_NLMEANS_PLAN_H
#define HB_KERNELS_NLMEANS_PLAN_H

#include "kernels/nlmeans/nlmeans.h"

#define HB_NLMEANS_SQUARINGS 4

/* The farthest that a result looks, across or down. */
#define HB_NLMEANS_MAX_REACH (HB_NLMEANS_MAX_PATCH / 2 + HB_NLMEANS_MAX_RANGE / 2)

typedef struct hb_nlmeans_filter {
    int patch_radius, search_radius, frame_count;
    int limit, gain; /* Their product fits 16 bits. */
    int weight_shift, origin_weight, nudge;
} hb_nlmeans_filter_t;

static inline bool hb_nlmeans_has_candidates(const hb_nlmeans_filter_t *filter)
{
    return filter->search_radius > 0 || filter->frame_count > 1;
}

typedef struct hb_nlmeans_plan {
    hb_plan_t base;
    hb_nlmeans_filter_t component[3];
} hb_nlmeans_plan_t;

hb_plan_t *hb_nlmeans_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_nlmeans_cl[];
void hb_nlmeans_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_nlmeans_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch);
void hb_nlmeans_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch);
void hb_nlmeans_rows_avx512(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                            void *scratch);

#endif
