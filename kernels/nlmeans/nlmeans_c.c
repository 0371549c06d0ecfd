/* Processors without a vector variant run this, so the inner loops are on words and have a fixed length: a compiler can
 * then vectorise them. */
#include "kernels/nlmeans/tiles.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK 16

static uint16_t square(uint16_t value)
{
    return (uint16_t)((uint32_t)value * value >> 16);
}

static void add_saturating(uint16_t *restrict sums, const uint16_t *restrict terms)
{
    for (int i = 0; i < BLOCK; i++) {
        const uint16_t room = UINT16_MAX - sums[i];
        sums[i] += HB_MIN(terms[i], room);
    }
}

static void unpack(const hb_samples_t *in, int x, int y, int count, uint16_t *out)
{
    for (int i = 0; i < count; i++)
        out[i] = (uint16_t)hb_sample_get(in, x + i, y);
}

static void find_costs(const hb_nlmeans_filter_t *filter, const uint16_t *own, const uint16_t *other,
                       uint16_t *restrict costs)
{
    const uint16_t limit = (uint16_t)filter->limit, gain = (uint16_t)filter->gain;
    for (int i = 0; i < BLOCK; i++) {
        const uint16_t difference = HB_MAX(own[i], other[i]) - HB_MIN(own[i], other[i]);
        costs[i] = square(HB_MIN(difference, limit) * gain);
    }
}

static void sum_columns(const hb_nlmeans_tile_t *tile, const uint16_t *own, const uint16_t *other)
{
    const int extra = 2 * tile->filter.patch_radius;
    for (int x = 0; x < tile->width + extra; x += BLOCK) {
        uint16_t costs[HB_NLMEANS_TILE_HEIGHT + HB_NLMEANS_MAX_PATCH][BLOCK];
        for (int y = 0; y < tile->height + extra; y++)
            find_costs(&tile->filter, own + y * HB_NLMEANS_PITCH + x, other + y * HB_NLMEANS_PITCH + x, costs[y]);
        for (int y = 0; y < tile->height; y++) {
            uint16_t sums[BLOCK] = { 0 };
            for (int k = 0; k <= extra; k++)
                add_saturating(sums, costs[y + k]);
            memcpy(tile->scratch->columns + y * HB_NLMEANS_PITCH + x, sums, sizeof sums);
        }
    }
}

static void weigh(const hb_nlmeans_filter_t *filter, const uint16_t *distances, bool unmoved,
                  uint16_t *restrict weights)
{
    for (int i = 0; i < BLOCK; i++)
        weights[i] = square(UINT16_MAX - distances[i]) / 2 + 32768;
    for (int round = 0; round < HB_NLMEANS_SQUARINGS; round++)
        for (int i = 0; i < BLOCK; i++)
            weights[i] = square(weights[i]);
    for (int i = 0; i < BLOCK; i++)
        weights[i] >>= filter->weight_shift;
    for (int i = 0; unmoved && i < BLOCK; i++)
        if (distances[i] == 0)
            weights[i] = (uint16_t)filter->origin_weight;
}

/* A row of sums has the totals in its second half. */
static void add_block(const uint16_t *weights, const uint16_t *candidates, uint32_t *restrict sums)
{
    for (int i = 0; i < BLOCK; i++) {
        sums[i] += (uint32_t)weights[i] * candidates[i];
        sums[HB_NLMEANS_TILE_WIDTH + i] += weights[i];
    }
}

static void add_candidates(const hb_nlmeans_tile_t *tile, const uint16_t *candidates, bool unmoved)
{
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x += BLOCK) {
            const ptrdiff_t at = y * HB_NLMEANS_PITCH + x;
            uint16_t distances[BLOCK] = { 0 }, weights[BLOCK];
            for (int k = 0; k <= 2 * tile->filter.patch_radius; k++)
                add_saturating(distances, tile->scratch->columns + at + k);
            weigh(&tile->filter, distances, unmoved, weights);
            add_block(weights, candidates + at, &tile->scratch->sums[y][x]);
        }
    }
}

static void divide(const hb_nlmeans_tile_t *tile, const uint16_t *own, uint16_t *results)
{
    const hb_nlmeans_filter_t *filter = &tile->filter;
    for (int y = 0; y < tile->height; y++) {
        const uint32_t *sums = tile->scratch->sums[y];
        for (int x = 0; x < tile->width; x++) {
            const ptrdiff_t at = y * HB_NLMEANS_PITCH + x;
            const int total = (int)sums[HB_NLMEANS_TILE_WIDTH + x], pull = (int)sums[x] - total * own[at];
            const int step = (abs(pull) + total / 2 + filter->nudge) / (total + filter->origin_weight);
            results[at] = (uint16_t)(own[at] + (pull < 0 ? -step : step));
        }
    }
}

static void pack(const hb_nlmeans_tile_t *tile, const hb_picture_t *dst, int plane)
{
    for (int i = 0; i < hb_plane_components(dst->shape.format, plane); i++) {
        const hb_samples_t out = hb_samples_of(dst, plane + i);
        for (int y = 0; y < tile->height; y++)
            for (int x = 0; x < tile->width; x++)
                hb_sample_put(&out, tile->x + x, tile->y + y, tile->scratch->results[i][y * HB_NLMEANS_PITCH + x]);
    }
}

void hb_nlmeans_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch)
{
    static const hb_nlmeans_stages_t stages = { unpack, sum_columns, add_candidates, divide, pack };
    hb_nlmeans_tiles_run(&stages, base, src, dst, (hb_span_t){ first, end }, scratch);
}
