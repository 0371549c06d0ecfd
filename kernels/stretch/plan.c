#include "kernels/stretch/plan.h"

#include <assert.h>
#include <stdlib.h>

_Static_assert(HB_STRETCH_MAX_WINDOW <= RING_SIZE, "the ring holds a window");

hb_plan_t *hb_stretch_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    (void)tables;
    const hb_stretch_params_t *stretch = params;
    const int codes = 1 << input->format.depth, unit = codes / 256;
    assert(codes <= MAX_CODES);
    hb_stretch_plan_t *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->base =
        (hb_plan_t){ .input = *input, .output = *input, .tally_count = codes, .state_size = sizeof(stretch_state_t) };
    const int black = stretch->full_range ? 0 : 16 * unit, top = stretch->full_range ? codes - 1 : 235 * unit;
    plan->limits = (stretch_limits_t){
        .black = black,
        .white = top - ((top - black) * stretch->above_white_q16 >> 16),
        .peak = top - ((top - black) * stretch->above_peak_q16 >> 16),
        .top = top,
        .max_code = codes - 1,
        .window = stretch->window,
        .max_gain_q16 = stretch->max_gain_q16,
    };
    plan->ignored = (uint32_t)((int64_t)input->width * input->height * stretch->clip_ppm / 1000000);
    return &plan->base;
}
