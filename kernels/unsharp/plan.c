#include "kernels/unsharp/plan.h"

#include "kernels/sample.h"

#include <stdlib.h>

#define MAX_WEIGHT_BITS 16
#define SUM_BITS        32

static int weight_bits(int radius)
{
    return HB_MIN(2 * radius, MAX_WEIGHT_BITS);
}

static bool fill_weights(const void *key, void *data)
{
    const int radius = *(const int *)key;
    int16_t *weights = data;

    uint64_t pascal[HB_UNSHARP_MAX_SIZE] = { 1 };
    for (int row = 1; row <= 2 * radius; row++)
        for (int k = row; k > 0; k--)
            pascal[k] += pascal[k - 1];

    /* Rounds the running sum from the rim inwards; the centre takes what is left, so the total is exact. */
    const int excess = 2 * radius - weight_bits(radius);
    uint64_t running = (uint64_t)1 << excess >> 1;
    int given = 0;
    for (int k = radius; k > 0; k--) {
        running += pascal[radius + k];
        weights[k] = (int16_t)((int)(running >> excess) - given);
        given += weights[k];
    }
    weights[0] = (int16_t)((1 << weight_bits(radius)) - 2 * given);
    return true;
}

static bool plan_axis(int size, hb_table_cache_t *tables, hb_unsharp_axis_t *axis)
{
    axis->radius = size / 2;
    axis->bits = weight_bits(axis->radius);
    axis->table = hb_table_get(tables, fill_weights, &axis->radius, sizeof axis->radius,
                               (HB_UNSHARP_MAX_RADIUS + 1) * sizeof *axis->weights);
    axis->weights = axis->table ? axis->table->data : NULL;
    return axis->table != NULL;
}

static bool plan_filter(const hb_unsharp_mask_t *mask, int depth, hb_table_cache_t *tables, hb_unsharp_filter_t *filter)
{
    if (!plan_axis(mask->size_x, tables, &filter->horizontal) || !plan_axis(mask->size_y, tables, &filter->vertical))
        return false;
    const int bits = filter->horizontal.bits + filter->vertical.bits;
    filter->column_shift = HB_MAX(depth + bits - SUM_BITS, 0);
    filter->blur_shift = bits - filter->column_shift;
    filter->amount_q16 = mask->amount_q16;
    return true;
}

/* One row of column sums, between margins. Interleaved chroma may have the longest rows. */
static size_t scratch_size(const hb_shape_t *shape)
{
    const size_t samples = 2 * (size_t)shape->width;
    return (HB_UNSHARP_MARGIN + HB_ROUND_UP(samples, HB_UNSHARP_MARGIN) + HB_UNSHARP_MARGIN) * sizeof(uint32_t);
}

static hb_unsharp_limits_t limits_at(hb_unsharp_limits_t limits, hb_format_t format)
{
    if (limits.high == 0)
        return (hb_unsharp_limits_t){ 0, hb_sample_max(format) };
    return (hb_unsharp_limits_t){ limits.low << (format.depth - 8), limits.high << (format.depth - 8) };
}

hb_plan_t *hb_unsharp_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    const hb_unsharp_params_t *unsharp = params;
    hb_unsharp_plan_t *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->base = (hb_plan_t){ .input = *input, .output = *input, .scratch_size = scratch_size(input) };
    plan->chroma_limits = limits_at(unsharp->chroma_limits, input->format);
    for (size_t i = 0; i < HB_COUNT(plan->component); i++) {
        plan->component[i].sign = unsharp->smooths ? -1 : 1;
        if (!plan_filter(&unsharp->component[i], input->format.depth, tables, &plan->component[i])) {
            free(plan);
            return NULL;
        }
    }
    return &plan->base;
}
