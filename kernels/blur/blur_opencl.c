#include "kernels/blur/plan.h"
#include "kernels/launch.h"

#define VECTOR             8 /* Samples of a row that a work-item takes at once, */
#define COLUMN_ROWS        4 /* and its rows in the vertical pass. */
#define TILE_WIDTH         256
#define COLUMN_TILE_HEIGHT 32
#define ROW_TILE_HEIGHT    8

/* The halo is all that the program knows of sigma. It doubles, so that a few programs serve them all. */
#define LEAST_HALO  24
#define WIDEST_HALO 768

_Static_assert(WIDEST_HALO >= 2 * HB_BLUR_MAX_RADIUS &&
                   sizeof(int16_t) * ROW_TILE_HEIGHT * (TILE_WIDTH + 2 * WIDEST_HALO) <= HB_LOCAL_MEMORY,
               "a tile with the widest halo must fit local memory");

static void pass_region(hb_launch_t *launch, const hb_blur_filter_t *filter)
{
    const hb_span_t across = filter->horizontal.region, down = filter->vertical.region;
    hb_launch_pass_int4(launch, across.first, down.first, across.end, down.end);
}

static void add_pass(hb_launch_list_t *list, const hb_blur_plan_t *plan, bool vertical)
{
    const hb_blur_filter_t *luma = &plan->luma, *chroma = &plan->chroma;
    const hb_tiling_t tiling =
        hb_tiling_of(&plan->base.input, TILE_WIDTH, vertical ? COLUMN_TILE_HEIGHT : ROW_TILE_HEIGHT);
    const int pitch = HB_ROUND_UP(HB_MAX(tiling.luma_width, tiling.chroma_width), VECTOR);
    list->temporary_size = sizeof(int16_t) * pitch * tiling.luma_height * (1 + tiling.chroma_planes);

    hb_launch_t *launch = hb_launch_add(list, vertical ? "blur_columns" : "blur_rows", &tiling);
    hb_launch_pass_table(launch, vertical ? luma->vertical.table : luma->horizontal.table);
    hb_launch_pass_table(launch, vertical ? chroma->vertical.table : chroma->horizontal.table);
    pass_region(launch, luma);
    pass_region(launch, chroma);
    hb_launch_pass_int4(launch, luma->horizontal.radius, luma->vertical.radius, chroma->horizontal.radius,
                        chroma->vertical.radius);
    hb_launch_pass_int4(launch, pitch, tiling.luma_height, 0, 0);
    hb_launch_pass_temporary(launch);
}

void hb_blur_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_blur_plan_t *plan = (const hb_blur_plan_t *)base;
    const int chroma_reach = plan->chroma.horizontal.radius * hb_plane_components(base->input.format, 1);
    int halo = LEAST_HALO;
    while (halo < HB_MAX(plan->luma.horizontal.radius, chroma_reach))
        halo *= 2;

    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "COLUMN_TILE_HEIGHT", COLUMN_TILE_HEIGHT);
    hb_launch_define(list, "COLUMN_ROWS", COLUMN_ROWS);
    hb_launch_define(list, "ROW_TILE_HEIGHT", ROW_TILE_HEIGHT);
    hb_launch_define(list, "HALO", halo);
    hb_launch_define(list, "TABLE_MARGIN", HB_BLUR_TABLE_MARGIN);
    add_pass(list, plan, true);
    add_pass(list, plan, false);
}
