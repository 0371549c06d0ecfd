#include "kernels/lapsharp/plan.h"
#include "kernels/launch.h"

#define TILE_WIDTH  256
#define TILE_HEIGHT 16

void hb_lapsharp_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_lapsharp_filter_t *filters = ((const hb_lapsharp_plan_t *)base)->component;
    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "TILE_HEIGHT", TILE_HEIGHT);
    hb_launch_define(list, "BORDER", HB_LAPSHARP_BORDER);
    hb_launch_define(list, "WIDE", filters[0].weights.far || filters[1].weights.far || filters[2].weights.far);

    const hb_tiling_t tiling = hb_tiling_of(&base->output, TILE_WIDTH, TILE_HEIGHT);
    hb_launch_t *launch = hb_launch_add(list, "lapsharp", &tiling);
    for (const hb_lapsharp_filter_t *filter = filters; filter < filters + 3; filter++) {
        const hb_lapsharp_weights_t weights = filter->weights;
        hb_launch_pass_int4(launch, weights.side, weights.corner, weights.far, weights.knight);
        hb_launch_pass_int4(launch, filter->total, filter->gain, filter->gain_shift, 0);
    }
}
