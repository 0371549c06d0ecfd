#include "kernels/launch.h"
#include "kernels/stretch/plan.h"

#define TILE_WIDTH  256
#define TILE_HEIGHT 16

/* Enough groups to fill a large GPU; more would only give the one group that adds them up more to read. */
#define MAX_HISTOGRAMS 128

void hb_stretch_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_stretch_plan_t *plan = (const hb_stretch_plan_t *)base;
    const stretch_limits_t limits = plan->limits;
    const hb_tiling_t tiling = hb_tiling_of(&base->input, TILE_WIDTH, TILE_HEIGHT);
    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "TILE_HEIGHT", TILE_HEIGHT);

    hb_launch_t *count = hb_launch_add(list, "count_luma", &tiling);
    count->groups = HB_MIN(count->groups, MAX_HISTOGRAMS);
    list->temporary_size = count->groups * base->tally_count * sizeof(uint32_t);
    hb_launch_pass_temporary(count);

    hb_launch_t *conclude = hb_launch_add(list, "conclude", &tiling);
    conclude->groups = 1;
    hb_launch_pass_temporary(conclude);
    hb_launch_pass_state(conclude);
    hb_launch_pass_int4(conclude, (int)count->groups, (int)plan->ignored, limits.window, limits.max_gain_q16);
    hb_launch_pass_int4(conclude, limits.black, limits.white, limits.peak, limits.top);

    hb_launch_pass_state(hb_launch_add(list, "stretch", &tiling));
}
