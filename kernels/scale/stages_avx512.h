/* The two passes in AVX-512: see hb_scale_stages_t. */
#ifndef HB_KERNELS_SCALE_STAGES_AVX512_H
#define HB_KERNELS_SCALE_STAGES_AVX512_H

#include "kernels/avx512.h"
#include "kernels/scale/stages_avx2.h"

static inline __m512i hb_scale_broadcast_pair_512(const int16_t *weights)
{
    return _mm512_set1_epi32(hb_scale_weight_pair(weights));
}

void hb_scale_columns_avx512(const hb_scale_rows_t *rows, int16_t *mid);
void hb_scale_lines_avx512(const hb_scale_filter_t *filter, int shift, hb_scale_lines_t mid, hb_scale_lines_t out);

#endif
