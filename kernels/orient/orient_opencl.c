#include "kernels/launch.h"
#include "kernels/orient/plan.h"

#define TILE_SIZE 64

_Static_assert(sizeof(uint32_t) * TILE_SIZE * (TILE_SIZE + 1) <= HB_LOCAL_MEMORY, "a tile must fit local memory");

void hb_orient_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_orientation_t orientation = ((const hb_orient_plan_t *)base)->orientation;
    hb_tiling_t tiling = hb_tiling_of(&base->output, TILE_SIZE, TILE_SIZE);
    tiling.chroma_width = hb_plane_width(&base->output, 1);

    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_SIZE", TILE_SIZE);
    hb_launch_t *launch = hb_launch_add(list, "orient", &tiling);
    hb_launch_pass_int4(launch, orientation.transpose, orientation.flip_x, orientation.flip_y, 0);
}
