#include "kernels/launch.h"
#include "kernels/scale/plan.h"

#define TILE_WIDTH      128
#define MAX_TILE_HEIGHT 16
#define MIN_TILE_HEIGHT 4
#define VECTOR          8  /* Samples that a work-item filters down their columns at once. */
#define MAX_TILED_TAPS  64 /* Along a row: each takes a register. */

/* Half of what a group may have, so that several fit a compute unit. */
#define MID_BYTES (HB_LOCAL_MEMORY / 2)

/* The most vectors of source samples that one row of a tile reads. */
static int widest_tile(const hb_scale_axis_t *axis, int step)
{
    const int columns = TILE_WIDTH / step;
    int widest = 1;
    for (int x = 0; x < axis->outputs; x += columns) {
        const int end = (axis->first[HB_MIN(x + columns, axis->outputs) - 1] + axis->taps) * step;
        widest = HB_MAX(widest, HB_DIVIDE_UP(end, VECTOR) - axis->first[x] * step / VECTOR);
    }
    return widest;
}

static hb_launch_t *add_launch(hb_launch_list_t *list, const char *entry, const hb_tiling_t *tiling,
                               const hb_scale_plan_t *plan)
{
    hb_launch_t *launch = hb_launch_add(list, entry, tiling);
    hb_launch_pass_table(launch, plan->luma.vertical.table);
    hb_launch_pass_table(launch, plan->luma.horizontal.table);
    hb_launch_pass_table(launch, plan->chroma.vertical.table);
    hb_launch_pass_table(launch, plan->chroma.horizontal.table);
    return launch;
}

static hb_launch_t *describe_tiled(const hb_scale_plan_t *plan, const hb_tiling_t *output, int mid_vectors,
                                   hb_launch_list_t *list)
{
    hb_launch_define(list, "MID_VECTORS", mid_vectors);
    hb_launch_define(list, "LUMA_TAPS_X", plan->luma.horizontal.taps);
    hb_launch_define(list, "LUMA_TAPS_Y", plan->luma.vertical.taps);
    hb_launch_define(list, "CHROMA_TAPS_X", plan->chroma.horizontal.taps);
    hb_launch_define(list, "CHROMA_TAPS_Y", plan->chroma.vertical.taps);
    return add_launch(list, "scale", output, plan);
}

static hb_launch_t *describe_two_passes(const hb_scale_plan_t *plan, const hb_tiling_t *output, hb_launch_list_t *list)
{
    hb_tiling_t mid = hb_tiling_of(&plan->base.input, output->tile_width, output->tile_height);
    mid.luma_height = output->luma_height;
    mid.chroma_height = output->chroma_height;
    const int pitch = HB_ROUND_UP(HB_MAX(mid.luma_width, mid.chroma_width), VECTOR);
    list->temporary_size = sizeof(int16_t) * pitch * mid.luma_height * (1 + mid.chroma_planes);

    hb_launch_t *launch = add_launch(list, "scale_columns", &mid, plan);
    hb_launch_pass_temporary(launch);
    hb_launch_pass_int4(launch, plan->luma.vertical.taps, plan->chroma.vertical.taps, pitch, mid.luma_height);

    launch = add_launch(list, "scale_rows", output, plan);
    hb_launch_pass_temporary(launch);
    hb_launch_pass_int4(launch, plan->luma.horizontal.taps, plan->chroma.horizontal.taps, pitch, mid.luma_height);
    return launch;
}

void hb_scale_describe(const hb_plan_t *base, const hb_launch_target_t *target, hb_launch_list_t *list)
{
    const hb_scale_plan_t *plan = (const hb_scale_plan_t *)base;
    const hb_scale_axis_t *luma = &plan->luma.horizontal, *chroma = &plan->chroma.horizontal;
    const int luma_vectors = widest_tile(luma, 1);
    const int chroma_vectors = widest_tile(chroma, hb_plane_components(base->input.format, 1));
    const int mid_vectors = HB_MAX(luma_vectors, chroma_vectors);
    const int rows_that_fit = MID_BYTES / (mid_vectors * VECTOR * (int)sizeof(int16_t));
    const bool tiled = rows_that_fit >= MIN_TILE_HEIGHT && HB_MAX(luma->taps, chroma->taps) <= MAX_TILED_TAPS;
    const int tile_height = tiled ? HB_MIN(rows_that_fit, MAX_TILE_HEIGHT) : MIN_TILE_HEIGHT;

    hb_shape_t lanes = base->output;
    lanes.format.interleaved = base->input.format.interleaved;
    const hb_tiling_t output = hb_tiling_of(&lanes, TILE_WIDTH, tile_height);

    hb_launch_begin(list, base, target);
    hb_launch_define(list, "TILE_WIDTH", TILE_WIDTH);
    hb_launch_define(list, "TILE_HEIGHT", tile_height);
    hb_launch_t *last =
        tiled ? describe_tiled(plan, &output, mid_vectors, list) : describe_two_passes(plan, &output, list);
    hb_launch_pass_int4(last, plan->luma.bias, plan->chroma.bias, plan->shift, 0);
}
