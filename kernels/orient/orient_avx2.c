#include "kernels/avx2.h"
#include "kernels/orient/blocks.h"

HB_SPECIALISED void interleave(__m256i a, __m256i b, int size, __m256i *out)
{
    if (size == 1) {
        out[0] = _mm256_unpacklo_epi8(a, b);
        out[1] = _mm256_unpackhi_epi8(a, b);
    } else if (size == 2) {
        out[0] = _mm256_unpacklo_epi16(a, b);
        out[1] = _mm256_unpackhi_epi16(a, b);
    } else {
        out[0] = _mm256_unpacklo_epi32(a, b);
        out[1] = _mm256_unpackhi_epi32(a, b);
    }
}

/* Transposes a square in each lane: log2(side) perfect shuffles of its rows do that. */
HB_SPECIALISED void transpose_block(const uint8_t *src, ptrdiff_t src_step, uint8_t *dst, ptrdiff_t dst_step, int size)
{
    const ptrdiff_t side = HB_ORIENT_LANE_BYTES / size;
    __m256i rows[HB_ORIENT_LANE_BYTES], shuffled[HB_ORIENT_LANE_BYTES];
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        rows[i] = hb_load_lanes(src + i * src_step, src + (i + side) * src_step);
    const int rounds = __builtin_ctz(side);
#pragma GCC unroll 4
    for (int round = 0; round < rounds; round++) {
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < side / 2; i++)
            interleave(rows[i], rows[i + side / 2], size, &shuffled[2 * i]);
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < side; i++)
            rows[i] = shuffled[i];
    }
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        hb_store(dst + i * dst_step, rows[i]);
}

HB_SPECIALISED void reverse_vector(const uint8_t *src, uint8_t *dst, const uint8_t *order)
{
    hb_store(dst, _mm256_shuffle_epi8(hb_load_lanes(src + HB_ORIENT_LANE_BYTES, src), hb_load_lanes(order, order)));
}

void hb_orient_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                         void *scratch)
{
    (void)scratch;
    hb_orient_blocks_run(sizeof(__m256i), base, src, dst, (hb_span_t){ first, end });
}
