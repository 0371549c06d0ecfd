#include "kernels/launch.h"
#include "kernels/nlmeans/plan.h"

/* With the usual patch, each of the two passes is then one round of work for a group of 256. */
#define TILE_WIDTH  64
#define TILE_HEIGHT 24

#define WINDOW_BYTES(halo, sample_size) ((TILE_WIDTH + 2 * (halo) + 2) * (TILE_HEIGHT + 2 * (halo)) * (sample_size))
_Static_assert(WINDOW_BYTES(HB_NLMEANS_MAX_REACH, 2) + WINDOW_BYTES(HB_NLMEANS_MAX_PATCH / 2, 2 + 2) <= HB_LOCAL_MEMORY,
               "a tile with the widest halo must fit local memory");

static void define_radii(const hb_nlmeans_plan_t *plan, hb_launch_list_t *list)
{
    int least = HB_NLMEANS_MAX_PATCH, greatest = 0, search_radius = 0;
    for (size_t i = 0; i < HB_COUNT(plan->component); i++) {
        const hb_nlmeans_filter_t *filter = &plan->component[i];
        if (!hb_nlmeans_has_candidates(filter))
            continue;
        least = HB_MIN(least, filter->patch_radius);
        greatest = HB_MAX(greatest, filter->patch_radius);
        search_radius = HB_MAX(search_radius, filter->search_radius);
    }
    hb_launch_define(list, "ONE_RADIUS", least >= greatest);
    hb_launch_define(list, "MAX_RADIUS", greatest);
    hb_launch_define(list, "MAX_HALO", greatest + search_radius);
}

void hb_nlmeans_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_nlmeans_plan_t *plan = (const hb_nlmeans_plan_t *)base;
    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "TILE_HEIGHT", TILE_HEIGHT);
    define_radii(plan, list);
    hb_launch_define(list, "SQUARINGS", HB_NLMEANS_SQUARINGS);
    hb_launch_define(list, "TEMPORAL", base->earlier_count > 0);

    /* Cb and Cr have tiles of their own, even where they share a plane. */
    hb_shape_t planar = base->output;
    planar.format.interleaved = false;
    const hb_tiling_t tiling = hb_tiling_of(&planar, TILE_WIDTH, TILE_HEIGHT);
    hb_launch_t *launch = hb_launch_add(list, "nlmeans", &tiling);
    for (size_t i = 0; i < HB_COUNT(plan->component); i++) {
        const hb_nlmeans_filter_t *filter = &plan->component[i];
        /* The windows are sized for the patches that are compared, and an unused one may be larger. */
        const int patch_radius = hb_nlmeans_has_candidates(filter) ? filter->patch_radius : 0;
        hb_launch_pass_int4(launch, patch_radius, filter->search_radius, filter->frame_count, filter->nudge);
        hb_launch_pass_int4(launch, filter->limit, filter->gain, filter->weight_shift, filter->origin_weight);
    }
    if (base->earlier_count > 0)
        hb_launch_pass_earlier(launch);
}
