#include "kernels/launch.h"
#include "kernels/pad/plan.h"

#define TILE_WIDTH  256
#define TILE_HEIGHT 8

static void pass_grid(hb_launch_t *launch, const hb_pad_grid_t *grid)
{
    const hb_pad_axis_t *x = &grid->across, *y = &grid->down;
    hb_launch_pass_int4(launch, x->picture.first, y->picture.first, x->picture.end, y->picture.end);
    hb_launch_pass_int4(launch, x->origin, x->step, x->last, 0);
    hb_launch_pass_int4(launch, y->origin, y->step, y->last, 0);
}

void hb_pad_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_pad_plan_t *plan = (const hb_pad_plan_t *)base;
    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "TILE_HEIGHT", TILE_HEIGHT);
    hb_launch_define(list, "HAS_BACKDROP", plan->has_backdrop);

    const hb_tiling_t tiling = hb_tiling_of(&base->output, TILE_WIDTH, TILE_HEIGHT);
    hb_launch_t *launch = hb_launch_add(list, "pad", &tiling);
    pass_grid(launch, &plan->luma);
    pass_grid(launch, &plan->chroma);
    if (plan->has_backdrop)
        hb_launch_pass_second(launch);
    else
        hb_launch_pass_int4(launch, plan->color[0], plan->color[1], plan->color[2], 0);
}
