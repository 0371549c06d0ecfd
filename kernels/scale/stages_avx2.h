/* The two passes in AVX2: see hb_scale_stages_t. */
#ifndef HB_KERNELS_SCALE_STAGES_AVX2_H
#define HB_KERNELS_SCALE_STAGES_AVX2_H

#include "kernels/avx2.h"
#include "kernels/scale/lines.h"

#include <string.h>

static inline __m256i hb_scale_broadcast_pair(const int16_t *weights)
{
    int32_t pair;
    memcpy(&pair, weights, sizeof pair);
    return _mm256_set1_epi32(pair);
}

void hb_scale_columns_avx2(const hb_scale_rows_t *rows, int16_t *mid);
void hb_scale_lines_avx2(const hb_scale_filter_t *filter, int shift, hb_scale_lines_t mid, hb_scale_lines_t out);

#endif
