#include "kernels/color/plan.h"
#include "kernels/launch.h"

#define TILE_WIDTH  64
#define TILE_HEIGHT 8

void hb_color_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_color_plan_t *plan = (const hb_color_plan_t *)base;
    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "TILE_HEIGHT", TILE_HEIGHT);
    hb_launch_define(list, "NEXT_CB", HB_COLOR_NEXT_CB);
    hb_launch_define(list, "NEXT_CR", HB_COLOR_NEXT_CR);
    hb_launch_define(list, "NEXT_COMPONENT", HB_COLOR_NEXT_COMPONENT);
    hb_launch_define(list, "PLACE_BITS", HB_COLOR_PLACE_BITS);
    hb_launch_define(list, "LEVEL_BITS", HB_COLOR_LEVEL_BITS);
    hb_launch_define(list, "SHIFT", plan->shift);

    /* One plane, of blocks of four pixels. */
    const hb_tiling_t tiling = {
        .luma_width = base->output.width / 2,
        .luma_height = base->output.height / 2,
        .tile_width = TILE_WIDTH,
        .tile_height = TILE_HEIGHT,
    };
    hb_launch_t *launch = hb_launch_add(list, "color", &tiling);
    hb_launch_pass_table(launch, plan->table);
    hb_launch_pass_int4(launch, HB_COLOR_MIDDLE, plan->axis.slope, plan->axis.inner_slope, HB_COLOR_INNER);
}
