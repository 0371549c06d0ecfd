#include "kernels/scale/stages_avx2.h"

static void widen_bytes(const uint8_t *row, int count, int16_t *mid)
{
    for (int x = 0; x < count; x += 16) {
        const __m256i samples = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(row + x)));
        hb_store(mid + x, _mm256_slli_epi16(samples, HB_SCALE_MID_BITS - 8));
    }
}

/* Bits 8 to 23 of each sum, as words. */
static inline __m256i merge_sums(__m256i even, __m256i odd)
{
    return _mm256_blend_epi16(_mm256_srli_epi32(even, 8), _mm256_slli_epi32(odd, 8), 0xaa);
}

/* Even and odd columns are summed apart: a mask and a shift widen them, which spares the shuffle units. */
HB_SPECIALISED void filter_bytes(const hb_scale_tap_pair_t *pairs, int pair_count, int count, int16_t *mid)
{
    const __m256i low_byte = _mm256_set1_epi16(0xff), half = _mm256_set1_epi32(1 << 7);
    for (ptrdiff_t x = 0; x < count; x += 32) {
        __m256i low_even = half, low_odd = half, high_even = half, high_odd = half;
#pragma GCC unroll 4
        for (int k = 0; k < pair_count; k++) {
            const __m256i weights = hb_scale_broadcast_pair(pairs[k].weights);
            const __m256i a = hb_load(pairs[k].rows[0] + x), b = hb_load(pairs[k].rows[1] + x);
            const __m256i low = _mm256_unpacklo_epi16(a, b), high = _mm256_unpackhi_epi16(a, b);
            low_even = hb_add_products(low_even, _mm256_and_si256(low, low_byte), weights);
            low_odd = hb_add_products(low_odd, _mm256_srli_epi16(low, 8), weights);
            high_even = hb_add_products(high_even, _mm256_and_si256(high, low_byte), weights);
            high_odd = hb_add_products(high_odd, _mm256_srli_epi16(high, 8), weights);
        }
        hb_store_unpacked(mid + x, merge_sums(low_even, low_odd), merge_sums(high_even, high_odd));
    }
}

HB_SPECIALISED void filter_words(const hb_scale_tap_pair_t *pairs, int pair_count, hb_format_t format, int count,
                                 int16_t *mid)
{
    const __m128i shift = _mm_cvtsi32_si128(format.shift);
    const __m256i depth = _mm256_set1_epi32(format.depth), half = _mm256_set1_epi32(1 << (format.depth - 1));
    for (ptrdiff_t x = 0; x < count; x += 16) {
        __m256i low = half, high = half;
#pragma GCC unroll 4
        for (int k = 0; k < pair_count; k++) {
            const __m256i weights = hb_scale_broadcast_pair(pairs[k].weights);
            const __m256i a = _mm256_srl_epi16(hb_load(pairs[k].rows[0] + 2 * x), shift);
            const __m256i b = _mm256_srl_epi16(hb_load(pairs[k].rows[1] + 2 * x), shift);
            low = hb_add_products(low, _mm256_unpacklo_epi16(a, b), weights);
            high = hb_add_products(high, _mm256_unpackhi_epi16(a, b), weights);
        }
        hb_store(mid + x, _mm256_packs_epi32(_mm256_srav_epi32(low, depth), _mm256_srav_epi32(high, depth)));
    }
}

HB_SPECIALISED void filter(const hb_scale_tap_pair_t *pairs, int pair_count, hb_format_t format, int count,
                           int16_t *mid)
{
    if (format.depth == 8)
        filter_bytes(pairs, pair_count, count, mid);
    else
        filter_words(pairs, pair_count, format, count, mid);
}

void hb_scale_columns_avx2(const hb_scale_tap_pair_t *pairs, int taps, hb_format_t format, int count, int16_t *mid)
{
    const int pair_count = HB_DIVIDE_UP(taps, 2);
    if (taps == 1 && format.depth == 8)
        widen_bytes(pairs[0].rows[0], count, mid);
    else if (pair_count == 2)
        filter(pairs, 2, format, count, mid);
    else if (pair_count == 3)
        filter(pairs, 3, format, count, mid);
    else if (pair_count == 4)
        filter(pairs, 4, format, count, mid);
    else
        filter(pairs, pair_count, format, count, mid);
}
