#include "kernels/blur/plan.h"

#include <math.h>
#include <stdlib.h>

#define UNIT (1 << HB_BLUR_WEIGHT_BITS)

/* All that an axis's table depends on; a table key, so it has no padding. */
typedef struct bell {
    double sigma;
    int32_t radius;
    int32_t spacing;    /* Of the taps that count: 2 keeps fields apart. */
    int32_t size;       /* Of the plane, */
    int32_t components; /* and the samples at each of its positions. */
} bell_t;

static size_t centre_index(const bell_t *bell)
{
    return HB_BLUR_TABLE_MARGIN + bell->radius;
}

static size_t boosts_index(const bell_t *bell)
{
    return 2 * centre_index(bell) + 1;
}

static double height_at(const bell_t *bell, int k)
{
    return k % bell->spacing ? 0 : exp(-0.5 * k * k / (bell->sigma * bell->sigma));
}

static bool fill_table(const void *key, void *data)
{
    const bell_t *bell = key;
    int16_t *weights = (int16_t *)data + centre_index(bell), *boosts = (int16_t *)data + boosts_index(bell);
    double area = 1;
    for (int k = 1; k <= bell->radius; k++)
        area += 2 * height_at(bell, k);

    /* Rounding the running sum, not each weight, makes the total exact and keeps errors from adding up. */
    int beyond[HB_BLUR_MAX_RADIUS + 1] = { 0 }; /* The weights further out than each distance. */
    double running = 0;
    for (int k = bell->radius; k > 0; k--) {
        running += height_at(bell, k);
        beyond[k - 1] = (int)lrint(running / area * UNIT);
        weights[k] = weights[-k] = (int16_t)(beyond[k - 1] - beyond[k]);
    }
    weights[0] = (int16_t)(UNIT - 2 * beyond[0]);

    for (int i = 0; i < bell->size * bell->components; i++) {
        const int before = i / bell->components, after = bell->size - 1 - before;
        const int lost = beyond[HB_MIN(before, bell->radius)] + beyond[HB_MIN(after, bell->radius)];
        boosts[i] = (int16_t)HB_MIN(lrint(ldexp(lost, HB_BLUR_BOOST_BITS) / (UNIT - lost)), INT16_MAX);
    }
    return true;
}

/* `bell` has the luma's sigma and no radius yet; `region` counts luma samples. */
static bool plan_axis(hb_blur_axis_t *axis, bell_t bell, int shift, hb_span_t region, hb_table_cache_t *tables)
{
    bell.sigma /= 1 << shift;
    const int reach = (int)ceil(HB_BLUR_REACH * bell.sigma - 0.5);
    bell.radius = HB_MIN(reach, bell.size / bell.spacing * bell.spacing - bell.spacing);
    bell.radius = HB_MAX(bell.radius, 0);

    const size_t count = boosts_index(&bell) + (size_t)bell.size * bell.components + HB_BLUR_TABLE_MARGIN;
    axis->table = hb_table_get(tables, fill_table, &bell, sizeof bell, count * sizeof(int16_t));
    if (!axis->table)
        return false;
    axis->radius = bell.radius;
    axis->weights = (const int16_t *)axis->table->data + centre_index(&bell);
    axis->boosts = (const int16_t *)axis->table->data + boosts_index(&bell);
    axis->region.first = (region.first >> shift) * bell.components;
    axis->region.end = HB_DIVIDE_UP(region.end, 1 << shift) * bell.components;
    return true;
}

static bool plan_filter(hb_blur_filter_t *filter, const hb_blur_params_t *params, const hb_shape_t *shape, int plane,
                        hb_table_cache_t *tables)
{
    const bell_t down = { .sigma = params->sigma_y,
                          .spacing = params->by_field ? 2 : 1,
                          .size = hb_plane_height(shape, plane),
                          .components = 1 };
    const bell_t across = { .sigma = params->sigma_x,
                            .spacing = 1,
                            .size = hb_plane_width(shape, plane),
                            .components = hb_plane_components(shape->format, plane) };
    return plan_axis(&filter->vertical, down, plane ? shape->format.chroma_shift_y : 0,
                     (hb_span_t){ params->top, params->bottom }, tables) &&
           plan_axis(&filter->horizontal, across, plane ? shape->format.chroma_shift_x : 0,
                     (hb_span_t){ params->left, params->right }, tables);
}

hb_plan_t *hb_blur_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    hb_blur_plan_t *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->base = (hb_plan_t){ .input = *input, .output = *input };
    if (!plan_filter(&plan->luma, params, input, 0, tables) || !plan_filter(&plan->chroma, params, input, 1, tables)) {
        free(plan);
        return NULL;
    }
    /* A line of mid between its margins, and a row of zeros. Interleaved 4:4:4 would have the longest. */
    const size_t line = HB_ROUND_UP(2 * (size_t)input->width, 32);
    plan->base.scratch_size = 2 * (line + HB_BLUR_LINE_MARGIN) * sizeof(int16_t);
    return &plan->base;
}
