/* How a CPU variant denoises a band: a tile at a time, through stages that it supplies.
 *
 * A tile and its halo are first copied to plain 16-bit samples, so the inner loops know no layout, depth or edge. Then
 * each offset from a sample to a candidate is taken for the whole tile, while the tile's sums stay in the cache. */
#ifndef HB_KERNELS_NLMEANS_TILES_H
#define HB_KERNELS_NLMEANS_TILES_H

#include "kernels/nlmeans/plan.h"
#include "kernels/sample.h"

#define HB_NLMEANS_TILE_WIDTH  128
#define HB_NLMEANS_TILE_HEIGHT 32

/* Samples from one row to the next. It leaves room for a stage to round a row's length up to a multiple of 32. */
#define HB_NLMEANS_PITCH ((ptrdiff_t)192)

typedef struct hb_nlmeans_scratch {
    uint16_t own[(HB_NLMEANS_TILE_HEIGHT + 2 * HB_NLMEANS_MAX_REACH) * HB_NLMEANS_PITCH];
    uint16_t earlier[(HB_NLMEANS_TILE_HEIGHT + 2 * HB_NLMEANS_MAX_REACH) * HB_NLMEANS_PITCH];
    uint16_t columns[HB_NLMEANS_TILE_HEIGHT * HB_NLMEANS_PITCH];
    uint16_t results[2][HB_NLMEANS_TILE_HEIGHT * HB_NLMEANS_PITCH];   /* For each component of a plane. */
    uint32_t sums[HB_NLMEANS_TILE_HEIGHT][2 * HB_NLMEANS_TILE_WIDTH]; /* A variant orders a row as it likes. */
} hb_nlmeans_scratch_t;

typedef struct hb_nlmeans_tile {
    hb_nlmeans_filter_t filter;
    int x, y, width, height;
    hb_nlmeans_scratch_t *scratch;
} hb_nlmeans_tile_t;

typedef struct hb_nlmeans_stages {
    /* `count` samples from (x, y) on, all inside the plane. It may write 15 more. */
    void (*unpack)(const hb_samples_t *in, int x, int y, int count, uint16_t *out);

    /* Sets the columns: the costs summed down a patch, saturated, for width + 2 * patch_radius columns. `own` and
     * `other` point at the corners of the first patches. */
    void (*sum_columns)(const hb_nlmeans_tile_t *tile, const uint16_t *own, const uint16_t *other);

    /* Weighs the candidates by the columns, and adds them to the sums, which start as zeros. `unmoved` says that
     * they are at the samples' own positions. */
    void (*add_candidates)(const hb_nlmeans_tile_t *tile, const uint16_t *candidates, bool unmoved);

    /* Moves the samples towards their candidates' means. */
    void (*divide)(const hb_nlmeans_tile_t *tile, const uint16_t *own, uint16_t *results);

    /* Stores the results of all the plane's components. */
    void (*pack)(const hb_nlmeans_tile_t *tile, const hb_picture_t *dst, int plane);
} hb_nlmeans_stages_t;

void hb_nlmeans_tiles_run(const hb_nlmeans_stages_t *stages, const hb_plan_t *base, const hb_picture_t *src,
                          const hb_picture_t *dst, hb_span_t rows, void *scratch);

#endif
