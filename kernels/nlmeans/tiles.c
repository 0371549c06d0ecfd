#include "kernels/nlmeans/tiles.h"

#include <string.h>

_Static_assert(HB_ROUND_UP(HB_NLMEANS_TILE_WIDTH + HB_NLMEANS_MAX_PATCH - 1, 32) + HB_NLMEANS_MAX_RANGE - 1 <=
                   HB_NLMEANS_PITCH,
               "the last columns of the farthest candidates must lie within a row");

/* Copies the tile with `halo` samples around it; returns where the tile's own corner went. */
static const uint16_t *load_tile(const hb_nlmeans_stages_t *stages, const hb_nlmeans_tile_t *tile, hb_samples_t in,
                                 int halo, uint16_t *out)
{
    const int left = tile->x - halo, length = tile->width + 2 * halo;
    const int first = HB_MAX(-left, 0), end = HB_MIN(in.width - left, length);
    for (int y = 0; y < tile->height + 2 * halo; y++) {
        uint16_t *row = out + y * HB_NLMEANS_PITCH;
        stages->unpack(&in, left + first, HB_CLAMP(tile->y - halo + y, 0, in.height - 1), end - first, row + first);
        for (int x = 0; x < first; x++)
            row[x] = row[first];
        for (int x = end; x < length; x++)
            row[x] = row[end - 1];
    }
    return out + halo * HB_NLMEANS_PITCH + halo;
}

static void search(const hb_nlmeans_stages_t *stages, const hb_nlmeans_tile_t *tile, const uint16_t *own,
                   const uint16_t *other)
{
    const int radius = tile->filter.search_radius;
    const ptrdiff_t to_corner = -tile->filter.patch_radius * (HB_NLMEANS_PITCH + 1);
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            const uint16_t *candidates = other + dy * HB_NLMEANS_PITCH + dx;
            if (candidates == own)
                continue;
            stages->sum_columns(tile, own + to_corner, candidates + to_corner);
            stages->add_candidates(tile, candidates, candidates == other);
        }
    }
}

static void denoise_tile(const hb_nlmeans_stages_t *stages, const hb_nlmeans_tile_t *tile, const hb_picture_t *src,
                         int component, uint16_t *results)
{
    const hb_nlmeans_filter_t *filter = &tile->filter;
    if (!hb_nlmeans_has_candidates(filter)) {
        load_tile(stages, tile, hb_samples_of(src, component), 0, results);
        return;
    }

    hb_nlmeans_scratch_t *scratch = tile->scratch;
    const int halo = filter->patch_radius + filter->search_radius;
    const uint16_t *own = load_tile(stages, tile, hb_samples_of(src, component), halo, scratch->own);
    memset(scratch->sums, 0, tile->height * sizeof *scratch->sums);
    search(stages, tile, own, own);
    for (int i = 0; i < filter->frame_count - 1; i++) {
        const hb_samples_t earlier = hb_samples_of(&hb_inputs_of(src)->earlier[i], component);
        search(stages, tile, own, load_tile(stages, tile, earlier, halo, scratch->earlier));
    }
    stages->divide(tile, own, results);
}

void hb_nlmeans_tiles_run(const hb_nlmeans_stages_t *stages, const hb_plan_t *base, const hb_picture_t *src,
                          const hb_picture_t *dst, hb_span_t rows, void *scratch)
{
    const hb_nlmeans_plan_t *plan = (const hb_nlmeans_plan_t *)base;
    const hb_format_t format = base->input.format;
    hb_nlmeans_tile_t tile = { .scratch = scratch };
    for (int plane = 0; plane < hb_plane_count(format); plane++) {
        const hb_span_t band = hb_band_rows(format, plane, rows.first, rows.end);
        const int width = hb_plane_width(&base->input, plane);
        for (tile.y = band.first; tile.y < band.end; tile.y += HB_NLMEANS_TILE_HEIGHT) {
            tile.height = HB_MIN(band.end - tile.y, HB_NLMEANS_TILE_HEIGHT);
            for (tile.x = 0; tile.x < width; tile.x += HB_NLMEANS_TILE_WIDTH) {
                tile.width = HB_MIN(width - tile.x, HB_NLMEANS_TILE_WIDTH);
                for (int i = 0; i < hb_plane_components(format, plane); i++) {
                    tile.filter = plan->component[plane + i];
                    denoise_tile(stages, &tile, src, plane + i, tile.scratch->results[i]);
                }
                stages->pack(&tile, dst, plane);
            }
        }
    }
}
