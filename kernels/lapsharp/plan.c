#include "kernels/lapsharp/plan.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define MAX_GAIN_SHIFT 15

/* The plain Laplacian is doubled, so that every gain is below 1. */
static const struct {
    hb_lapsharp_weights_t weights;
    int divisor;
} stencils[] = {
    [HB_LAPLACIAN_LAP] = { { 2, 0, 0, 0 }, 2 },
    [HB_LAPLACIAN_ISOLAP] = { { 4, 1, 0, 0 }, 5 },
    [HB_LAPLACIAN_LOG] = { { 2, 1, 1, 0 }, 5 },
    [HB_LAPLACIAN_ISOLOG] = { { 4, 3, 1, 1 }, 15 },
};

static hb_lapsharp_filter_t plan_filter(hb_laplacian_t stencil, double strength)
{
    const hb_lapsharp_weights_t weights = stencils[stencil].weights;
    hb_lapsharp_filter_t filter = {
        .weights = weights,
        .total = 4 * (weights.side + weights.corner + weights.far + 2 * weights.knight),
    };
    double gain = 65536 * strength / stencils[stencil].divisor;
    for (; 2 * gain <= UINT16_MAX && filter.gain_shift < MAX_GAIN_SHIFT; filter.gain_shift++)
        gain *= 2;

    /* Upwards, or a change of a whole number of codes would be cut to the one below. */
    filter.gain = (int)ceil(gain);
    return filter;
}

hb_plan_t *hb_lapsharp_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    (void)tables;
    assert(input->format.depth <= 10);
    const hb_lapsharp_params_t *lapsharp = params;
    hb_lapsharp_plan_t *plan = malloc(sizeof *plan);
    if (!plan)
        return NULL;

    /* One row of results, and room for a vector that starts at its end. */
    const size_t scratch_size = HB_MAX(hb_plane_row_bytes(input, 0), hb_plane_row_bytes(input, 1)) + HB_PICTURE_ALIGN;
    plan->base = (hb_plan_t){ .input = *input, .output = *input, .scratch_size = scratch_size };
    for (size_t i = 0; i < HB_COUNT(plan->component); i++)
        plan->component[i] = plan_filter(lapsharp->component[i].stencil, lapsharp->component[i].strength);
    return &plan->base;
}
