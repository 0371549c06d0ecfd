#include "kernels/nlmeans/plan.h"

#include "kernels/nlmeans/tiles.h"

#include <stdlib.h>

#define SUM_BITS        31
#define MAX_WEIGHT_BITS 15 /* The vector code's multiply-add is signed. */

static int weight_bits(const hb_nlmeans_component_t *params, int depth)
{
    const int candidates = params->range * params->range * params->frame_count;
    int bits = MAX_WEIGHT_BITS;
    while ((int64_t)candidates << (bits + depth) > (int64_t)1 << SUM_BITS)
        bits--;
    return bits;
}

static int gain_for(const hb_nlmeans_component_t *params, int depth)
{
    /* The difference that, alone in a patch, makes x 16. */
    const double exact = 4 * params->patch_size * params->strength * (1 << (depth - 8));
    const int saturating = HB_CLAMP((int)(exact + 0.5), 1, UINT16_MAX);
    /* Rounding a great gain up would take a whole code from a small limit. */
    return (UINT16_MAX + (saturating > UINT8_MAX ? saturating / 2 : 0)) / saturating;
}

static hb_nlmeans_filter_t plan_filter(const hb_nlmeans_component_t *params, int depth)
{
    /* No candidates. */
    if (params->strength == 0)
        return (hb_nlmeans_filter_t){ .frame_count = 1, .weight_shift = 1, .origin_weight = 1 };

    const int gain = gain_for(params, depth);
    const int bits = weight_bits(params, depth);
    const int origin_weight = HB_CLAMP((int)(params->origin_weight * (1 << bits) + 0.5), 1, (1 << bits) - 1);
    return (hb_nlmeans_filter_t){
        .patch_radius = params->patch_size / 2,
        .search_radius = params->range / 2,
        .frame_count = params->frame_count,
        .limit = UINT16_MAX / gain,
        .gain = gain,
        .weight_shift = 16 - bits,
        .origin_weight = origin_weight,
        .nudge = origin_weight * 15 / 16,
    };
}

hb_plan_t *hb_nlmeans_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    (void)tables;
    const hb_nlmeans_params_t *nlmeans = params;
    hb_nlmeans_plan_t *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->base = (hb_plan_t){ .input = *input, .output = *input, .scratch_size = sizeof(hb_nlmeans_scratch_t) };
    for (size_t i = 0; i < HB_COUNT(plan->component); i++) {
        plan->component[i] = plan_filter(&nlmeans->component[i], input->format.depth);
        plan->base.earlier_count = HB_MAX(plan->base.earlier_count, plan->component[i].frame_count - 1);
    }
    return &plan->base;
}
