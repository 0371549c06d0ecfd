/* What the AVX-512 variant shares with AVX2: see hb_nlmeans_stages_t. */
#ifndef HB_KERNELS_NLMEANS_STAGES_AVX2_H
#define HB_KERNELS_NLMEANS_STAGES_AVX2_H

#include "kernels/nlmeans/tiles.h"

/* The patches of nearly all presets, for which the loops are unrolled. */
#define HB_NLMEANS_USUAL_RADIUS 3
#define HB_NLMEANS_SMALL_RADIUS 2

/* Each 32 samples have four runs of 16 sums, one sum for each pair of samples. A multiply-add gives the sum over a pair
 * at once, so the odd sample's is kept as that, and the even one's is taken from it at the end. */
#define HB_NLMEANS_RUN 16
enum {
    HB_NLMEANS_EVEN_SUMS = 0 * HB_NLMEANS_RUN,
    HB_NLMEANS_PAIR_SUMS = 1 * HB_NLMEANS_RUN,
    HB_NLMEANS_EVEN_TOTALS = 2 * HB_NLMEANS_RUN,
    HB_NLMEANS_PAIR_TOTALS = 3 * HB_NLMEANS_RUN,
};

/* x is even. */
static inline uint32_t *hb_nlmeans_sums_at(uint32_t *row, ptrdiff_t x)
{
    return row + (x & ~31) * 2 + (x & 31) / 2;
}

void hb_nlmeans_unpack_avx2(const hb_samples_t *in, int x, int y, int count, uint16_t *out);
void hb_nlmeans_divide_avx2(const hb_nlmeans_tile_t *tile, const uint16_t *own, uint16_t *results);
void hb_nlmeans_pack_avx2(const hb_nlmeans_tile_t *tile, const hb_picture_t *dst, int plane);

#endif
