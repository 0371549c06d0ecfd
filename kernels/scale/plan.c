#include "kernels/scale/plan.h"

#include "kernels/scale/lines.h"
#include "kernels/scale/weights.h"

#include <math.h>
#include <stdlib.h>

#define UNIT (1 << HB_SCALE_WEIGHT_BITS)

/* Where a plane's samples lie along one axis of a picture. */
typedef struct grid {
    int luma_size;
    int shift;
    hb_siting_t siting;
} grid_t;

/* The luma position of the grid's first sample. */
static double grid_origin(grid_t grid)
{
    return grid.shift ? grid.siting / 2.0 : 0;
}

static hb_scale_geometry_t map_axis(grid_t from, int skip, grid_t to, hb_scaler_t scaler, int total)
{
    const double ratio = (double)(from.luma_size - skip) / to.luma_size;
    const double luma_origin = (grid_origin(to) + 0.5) * ratio - 0.5 + skip;
    return (hb_scale_geometry_t){
        .origin = (luma_origin - grid_origin(from)) / (1 << from.shift),
        .step = ratio * (1 << to.shift) / (1 << from.shift),
        .lowest = skip >> from.shift,
        .highest = (from.luma_size - 1) >> from.shift,
        .outputs = HB_DIVIDE_UP(to.luma_size, 1 << to.shift),
        .total = (int16_t)total,
        .scaler = (int16_t)scaler,
    };
}

/* A range at the intermediate's scale. */
typedef struct range {
    int zero; /* Black, or no colour. */
    int extent;
} range_t;

static range_t range_of(bool full, int depth, bool chroma)
{
    const int code = 1 << (HB_SCALE_MID_BITS - depth);
    const int code_8_bit = 1 << (HB_SCALE_MID_BITS - 8);
    if (full)
        return (range_t){ chroma ? 128 * code_8_bit : 0, ((1 << depth) - 1) * code };
    return (range_t){ (chroma ? 128 : 16) * code_8_bit, (chroma ? 224 : 219) * code_8_bit };
}

static bool plan_filter(hb_scale_plan_t *plan, const hb_scale_params_t *params, bool chroma, hb_table_cache_t *tables)
{
    const hb_shape_t *in = &plan->base.input, *out = &plan->base.output;
    hb_scale_filter_t *filter = chroma ? &plan->chroma : &plan->luma;

    /* The offset comes from the rounded gain, so that black and grey map exactly. */
    const range_t from = range_of(params->from.full_range, in->format.depth, chroma);
    const range_t to = range_of(params->to.full_range, out->format.depth, chroma);
    const int gain = (int)lrint((double)UNIT * to.extent / from.extent);
    filter->bias = to.zero * UNIT - from.zero * gain + (1 << (plan->shift - 1));

    const grid_t from_x = { in->width, chroma ? in->format.chroma_shift_x : 0, params->from.siting_x };
    const grid_t from_y = { in->height, chroma ? in->format.chroma_shift_y : 0, params->from.siting_y };
    const grid_t to_x = { out->width, chroma ? out->format.chroma_shift_x : 0, params->to.siting_x };
    const grid_t to_y = { out->height, chroma ? out->format.chroma_shift_y : 0, params->to.siting_y };
    const hb_scale_geometry_t vertical = map_axis(from_y, params->skip_y, to_y, params->scaler, UNIT);
    const hb_scale_geometry_t horizontal = map_axis(from_x, params->skip_x, to_x, params->scaler, gain);
    return hb_scale_axis_get(tables, &vertical, &filter->vertical) &&
           hb_scale_axis_get(tables, &horizontal, &filter->horizontal) &&
           hb_scale_windows_get(tables, &filter->horizontal, &filter->windows) &&
           (filter->windows.one_to_one ||
            hb_scale_wide_windows_get(tables, &filter->horizontal, &filter->wide_windows));
}

hb_plan_t *hb_scale_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    const hb_scale_params_t *scale = params;
    hb_scale_plan_t *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->base = (hb_plan_t){ .input = *input, .output = scale->output };
    plan->shift = HB_SCALE_WEIGHT_BITS + HB_SCALE_MID_BITS - scale->output.format.depth;
    if (!plan_filter(plan, scale, false, tables) || !plan_filter(plan, scale, true, tables)) {
        free(plan);
        return NULL;
    }
    plan->base.scratch_size = hb_scale_lines_scratch_size(plan); /* Plain C needs just one of those lines. */
    return &plan->base;
}
