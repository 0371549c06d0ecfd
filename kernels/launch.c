#include "kernels/launch.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* keep_picture() in picture.cl copies square tiles of uint4. */
#define KEEPER_TILE_SIZE   32
#define KEEPER_BLOCK_BYTES 16

hb_tiling_t hb_tiling_of(const hb_shape_t *shape, int tile_width, int tile_height)
{
    return (hb_tiling_t){
        .luma_width = shape->width,
        .luma_height = shape->height,
        .chroma_width = hb_plane_width(shape, 1) * hb_plane_components(shape->format, 1),
        .chroma_height = hb_plane_height(shape, 1),
        .chroma_planes = hb_plane_count(shape->format) - 1,
        .tile_width = tile_width,
        .tile_height = tile_height,
    };
}

void hb_launch_define(hb_launch_list_t *list, const char *name, int value)
{
    const size_t length = strlen(list->options);
    snprintf(list->options + length, sizeof list->options - length, "%s-D%s=%d", length ? " " : "", name, value);
    assert(strlen(list->options) < sizeof list->options - 1);
}

static size_t tile_count(const hb_tiling_t *tiling, int width, int height)
{
    return (size_t)HB_DIVIDE_UP(width, tiling->tile_width) * HB_DIVIDE_UP(height, tiling->tile_height);
}

static hb_launch_t *tile(hb_launch_t *launch, const char *entry, const hb_tiling_t *tiling)
{
    launch->entry = entry;
    launch->groups = tile_count(tiling, tiling->luma_width, tiling->luma_height) +
                     tile_count(tiling, tiling->chroma_width, tiling->chroma_height) * tiling->chroma_planes;
    hb_launch_pass_int4(launch, tiling->luma_width, tiling->luma_height, tiling->chroma_width, tiling->chroma_height);
    return launch;
}

static void add_keeper(hb_launch_list_t *list, const hb_shape_t *shape)
{
    hb_tiling_t tiling = hb_tiling_of(shape, KEEPER_TILE_SIZE, KEEPER_TILE_SIZE);
    tiling.luma_width = (int)HB_DIVIDE_UP(hb_plane_row_bytes(shape, 0), KEEPER_BLOCK_BYTES);
    tiling.chroma_width = (int)HB_DIVIDE_UP(hb_plane_row_bytes(shape, 1), KEEPER_BLOCK_BYTES);
    hb_launch_define(list, "KEEPER_TILE_SIZE", KEEPER_TILE_SIZE);
    tile(&list->keeper, "keep_picture", &tiling);
}

void hb_launch_begin(hb_launch_list_t *list, const hb_plan_t *plan, const hb_launch_target_t *target)
{
    const hb_format_t in = plan->input.format, out = plan->output.format;
    hb_launch_define(list, "GROUP_SIZE", target->group_size);
    hb_launch_define(list, "IN_DEPTH", in.depth);
    hb_launch_define(list, "IN_SHIFT", in.shift);
    hb_launch_define(list, "IN_CHROMA_STEP", hb_plane_components(in, 1));
    hb_launch_define(list, "OUT_DEPTH", out.depth);
    hb_launch_define(list, "OUT_SHIFT", out.shift);
    hb_launch_define(list, "OUT_CHROMA_STEP", hb_plane_components(out, 1));
    if (plan->earlier_count > 0)
        add_keeper(list, &plan->input);
}

hb_launch_t *hb_launch_add(hb_launch_list_t *list, const char *entry, const hb_tiling_t *tiling)
{
    assert(list->count < HB_MAX_LAUNCHES);
    return tile(&list->launches[list->count++], entry, tiling);
}

static void pass(hb_launch_t *launch, hb_argument_t argument)
{
    assert(launch->argument_count < HB_MAX_ARGUMENTS);
    launch->arguments[launch->argument_count++] = argument;
}

void hb_launch_pass_int4(hb_launch_t *launch, int x, int y, int z, int w)
{
    pass(launch, (hb_argument_t){ .type = HB_ARGUMENT_INT4, .int4 = { x, y, z, w } });
}

void hb_launch_pass_table(hb_launch_t *launch, const hb_table_t *table)
{
    pass(launch, (hb_argument_t){ .type = HB_ARGUMENT_TABLE, .table = table });
}

void hb_launch_pass_temporary(hb_launch_t *launch)
{
    pass(launch, (hb_argument_t){ .type = HB_ARGUMENT_TEMPORARY });
}

void hb_launch_pass_second(hb_launch_t *launch)
{
    pass(launch, (hb_argument_t){ .type = HB_ARGUMENT_SECOND });
}

void hb_launch_pass_earlier(hb_launch_t *launch)
{
    pass(launch, (hb_argument_t){ .type = HB_ARGUMENT_EARLIER });
}

void hb_launch_pass_state(hb_launch_t *launch)
{
    pass(launch, (hb_argument_t){ .type = HB_ARGUMENT_STATE });
}
