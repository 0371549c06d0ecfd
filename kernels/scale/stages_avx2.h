/* The stages in AVX2: see hb_scale_stages_t. */
#ifndef HB_KERNELS_SCALE_STAGES_AVX2_H
#define HB_KERNELS_SCALE_STAGES_AVX2_H

#include "kernels/avx2.h"
#include "kernels/scale/lines.h"

#include <string.h>

static inline int32_t hb_scale_weight_pair(const int16_t *weights)
{
    int32_t pair;
    memcpy(&pair, weights, sizeof pair);
    return pair;
}

static inline __m256i hb_scale_broadcast_pair(const int16_t *weights)
{
    return _mm256_set1_epi32(hb_scale_weight_pair(weights));
}

/* Bicubic at 2:1, the commonest job, has weights that are whole 256ths, so bytes can multiply bytes. */
static const int8_t hb_scale_halving_weights[8] = { -3, -9, 29, 111, 111, 29, -9, -3 };

static inline bool hb_scale_halves_bytes(const hb_scale_rows_t *rows)
{
    if (rows->format.depth != 8 || rows->taps != HB_COUNT(hb_scale_halving_weights))
        return false;
    for (int k = 0; k < rows->taps; k++)
        if (rows->pairs[k / 2].weights[k % 2] != hb_scale_halving_weights[k] * (1 << (HB_SCALE_WEIGHT_BITS - 8)))
            return false;
    return true;
}

void hb_scale_columns_avx2(const hb_scale_rows_t *rows, int16_t *mid);
void hb_scale_lines_avx2(const hb_scale_filter_t *filter, int shift, hb_scale_lines_t mid, hb_scale_lines_t out);
void hb_scale_store_avx2(const int16_t *line, const int16_t *second, int width, hb_format_t format, uint8_t *row);

#endif
