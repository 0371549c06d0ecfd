#include "kernels/color/plan.h"

#include <assert.h>
#include <stdlib.h>

static const hb_color_axis_t axes[] = { [HB_COLOR_GRID_EVEN] = { 2, 0 }, [HB_COLOR_GRID_HDR] = { 1, 3 } };

int hb_color_luma_at(int node)
{
    return node * HB_COLOR_LEVEL_STEP / 4;
}

int hb_color_chroma_at(hb_color_grid_t grid, int node)
{
    const hb_color_axis_t axis = axes[grid];
    const int place = node * HB_COLOR_PLACE_STEP - HB_COLOR_MIDDLE;
    const int inner = HB_CLAMP(place / (axis.slope + axis.inner_slope), -HB_COLOR_INNER, HB_COLOR_INNER);
    return HB_COLOR_GREY + (place - axis.inner_slope * inner) / axis.slope;
}

hb_plan_t *hb_color_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    assert(input->format.depth == HB_COLOR_INPUT_DEPTH && input->format.chroma_shift_x && input->format.chroma_shift_y);
    assert(input->width % 2 == 0 && input->height % 2 == 0);

    const hb_color_params_t *color = params;
    const hb_table_t *table = hb_table_get(tables, color->fill, color->key, color->key_size, sizeof(hb_color_table_t));
    hb_color_plan_t *plan = table ? malloc(sizeof *plan) : NULL;
    if (!plan)
        return NULL;

    const hb_format_t format = hb_color_output_format(color->depth);
    *plan = (hb_color_plan_t){
        .base = { .input = *input, .output = { format, input->width, input->height } },
        .table = table,
        .axis = axes[color->grid],
        .shift = HB_COLOR_PLACE_BITS + HB_COLOR_LEVEL_BITS + HB_COLOR_VALUE_BITS - color->depth,
    };
    return &plan->base;
}
