#include "kernels/pad/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One axis, in luma samples. */
typedef struct lengths {
    int start, picture, backdrop, output;
} lengths_t;

/* The middle of the output shows the middle of the backdrop. */
static hb_pad_axis_t plan_axis(lengths_t luma, double zoom, int shift)
{
    const int unit = 1 << shift;
    const double step = luma.backdrop / (luma.picture * zoom);
    const double origin = (luma.backdrop - luma.output * step) / (2 * unit) + (step - 1) / 2;
    return (hb_pad_axis_t){
        .picture = { luma.start / unit, HB_DIVIDE_UP(luma.start + luma.picture, unit) },
        .origin = (int32_t)lrint(origin * 65536),
        .step = (int32_t)lrint(step * 65536),
        .last = (HB_DIVIDE_UP(luma.backdrop, unit) - 1) << 16,
    };
}

hb_plan_t *hb_pad_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    (void)tables;
    const hb_pad_params_t *pad = params;
    hb_pad_plan_t *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    const hb_shape_t *picture = &input[pad->has_backdrop];
    plan->base = (hb_plan_t){ .input = *input, .output = { picture->format, pad->width, pad->height } };
    plan->base.scratch_size = 2 * hb_pad_line_size(plan) * sizeof(int16_t);
    plan->has_backdrop = pad->has_backdrop;
    memcpy(plan->color, pad->color, sizeof plan->color);

    const lengths_t across = { pad->x, picture->width, input->width, pad->width };
    const lengths_t down = { pad->y, picture->height, input->height, pad->height };
    const double zoom = fmax((double)pad->width / picture->width, (double)pad->height / picture->height);
    plan->luma = (hb_pad_grid_t){ plan_axis(across, zoom, 0), plan_axis(down, zoom, 0) };
    plan->chroma = (hb_pad_grid_t){ plan_axis(across, zoom, picture->format.chroma_shift_x),
                                    plan_axis(down, zoom, picture->format.chroma_shift_y) };
    return &plan->base;
}
