#include "kernels/launch.h"
#include "kernels/unsharp/plan.h"

#define TILE_WIDTH  128
#define TILE_HEIGHT 24
#define VECTOR      8 /* Samples that a work-item blurs down their columns at once. */

_Static_assert(sizeof(uint32_t) * TILE_HEIGHT * (TILE_WIDTH + 2 * HB_ROUND_UP(2 * HB_UNSHARP_MAX_RADIUS, VECTOR)) <=
                   HB_LOCAL_MEMORY,
               "a tile with the widest halo must fit local memory");

typedef struct radii {
    int x, y;
} radii_t;

/* A blur that nothing uses may be cut short. */
static radii_t radii_of(const hb_unsharp_filter_t *filter)
{
    return filter->amount_q16 ? (radii_t){ filter->horizontal.radius, filter->vertical.radius } : (radii_t){ 0, 0 };
}

void hb_unsharp_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_unsharp_plan_t *plan = (const hb_unsharp_plan_t *)base;
    const radii_t luma = radii_of(&plan->component[0]);
    const radii_t cb = radii_of(&plan->component[1]), cr = radii_of(&plan->component[2]);
    const radii_t chroma = { HB_MAX(cb.x, cr.x), HB_MAX(cb.y, cr.y) };
    const int reach = HB_MAX(luma.x, chroma.x * hb_plane_components(base->input.format, 1));

    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "TILE_HEIGHT", TILE_HEIGHT);
    hb_launch_define(list, "HALO", HB_ROUND_UP(reach, VECTOR));
    hb_launch_define(list, "LUMA_RADIUS_X", luma.x);
    hb_launch_define(list, "LUMA_RADIUS_Y", luma.y);
    hb_launch_define(list, "CHROMA_RADIUS_X", chroma.x);
    hb_launch_define(list, "CHROMA_RADIUS_Y", chroma.y);
    hb_launch_define(list, "SIGN", plan->component[0].sign);
    hb_launch_define(list, "CHROMA_LOW", plan->chroma_limits.low);
    hb_launch_define(list, "CHROMA_HIGH", plan->chroma_limits.high);

    const hb_tiling_t tiling = hb_tiling_of(&base->output, TILE_WIDTH, TILE_HEIGHT);
    hb_launch_t *launch = hb_launch_add(list, "unsharp", &tiling);
    for (size_t i = 0; i < HB_COUNT(plan->component); i++) {
        const hb_unsharp_filter_t *filter = &plan->component[i];
        hb_launch_pass_table(launch, filter->vertical.table);
        hb_launch_pass_table(launch, filter->horizontal.table);
        hb_launch_pass_int4(launch, filter->column_shift, filter->blur_shift, filter->amount_q16, 0);
    }
}
