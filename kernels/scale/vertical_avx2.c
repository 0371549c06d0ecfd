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
HB_SPECIALISED void filter_bytes(hb_scale_rows_t rows, int pair_count, int16_t *mid)
{
    const hb_scale_tap_pair_t *pairs = rows.pairs;
    const __m256i low_byte = _mm256_set1_epi16(0xff), half = _mm256_set1_epi32(1 << 7);
    for (ptrdiff_t x = 0; x < rows.count; x += 32) {
        hb_scale_prefetch(&rows, x);
        __m256i low_even = half, low_odd = half, high_even = half, high_odd = half;
#pragma GCC unroll 5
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

/* Adds taps k and k + 2: their signs differ, so the multiply-add cannot saturate. */
HB_SPECIALISED void add_halving_taps(const uint8_t *const *rows, int k, ptrdiff_t x, __m256i *sums)
{
    const __m256i weights = _mm256_unpacklo_epi8(_mm256_set1_epi8(hb_scale_halving_weights[k]),
                                                 _mm256_set1_epi8(hb_scale_halving_weights[k + 2]));
    const __m256i a = hb_load(rows[k] + x), b = hb_load(rows[k + 2] + x);
    sums[0] = _mm256_add_epi16(sums[0], _mm256_maddubs_epi16(_mm256_unpacklo_epi8(a, b), weights));
    sums[1] = _mm256_add_epi16(sums[1], _mm256_maddubs_epi16(_mm256_unpackhi_epi8(a, b), weights));
}

/* mid is (sum + 2) >> 2. The sum needs 17 bits, so its halves are lifted above zero and then averaged. */
static void halve_bytes(hb_scale_rows_t rows, int16_t *mid)
{
    const int16_t lift = 4096;
    const __m256i upper_start = _mm256_set1_epi16(lift), lower_start = _mm256_set1_epi16(lift + 1);
    const __m256i drop = _mm256_set1_epi16(lift / 2);
    const uint8_t *taps[HB_COUNT(hb_scale_halving_weights)];
    for (size_t k = 0; k < HB_COUNT(taps); k++)
        taps[k] = rows.pairs[k / 2].rows[k % 2];
    for (ptrdiff_t x = 0; x < rows.count; x += 32) {
        hb_scale_prefetch(&rows, x);
        __m256i upper[2] = { upper_start, upper_start }, lower[2] = { lower_start, lower_start };
        add_halving_taps(taps, 0, x, upper);
        add_halving_taps(taps, 1, x, upper);
        add_halving_taps(taps, 4, x, lower);
        add_halving_taps(taps, 5, x, lower);
        const __m256i low = _mm256_srli_epi16(_mm256_avg_epu16(upper[0], lower[0]), 1);
        const __m256i high = _mm256_srli_epi16(_mm256_avg_epu16(upper[1], lower[1]), 1);
        hb_store_unpacked(mid + x, _mm256_sub_epi16(low, drop), _mm256_sub_epi16(high, drop));
    }
}

HB_SPECIALISED void filter_words(hb_scale_rows_t rows, int pair_count, int16_t *mid)
{
    const hb_scale_tap_pair_t *pairs = rows.pairs;
    const hb_format_t format = rows.format;
    const __m128i shift = _mm_cvtsi32_si128(format.shift);
    const __m256i depth = _mm256_set1_epi32(format.depth), half = _mm256_set1_epi32(1 << (format.depth - 1));
    for (ptrdiff_t x = 0; x < rows.count; x += 16) {
        hb_scale_prefetch(&rows, 2 * x);
        __m256i low = half, high = half;
#pragma GCC unroll 5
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

HB_SPECIALISED void filter(const hb_scale_rows_t *rows, int pair_count, int16_t *mid)
{
    if (rows->format.depth == 8)
        filter_bytes(*rows, pair_count, mid);
    else
        filter_words(*rows, pair_count, mid);
}

void hb_scale_columns_avx2(const hb_scale_rows_t *rows, int16_t *mid)
{
    const int pair_count = HB_DIVIDE_UP(rows->taps, 2);
    if (rows->format.depth == 8 && rows->taps == 1)
        widen_bytes(rows->pairs[0].rows[0], rows->count, mid);
    else if (hb_scale_halves_bytes(rows))
        halve_bytes(*rows, mid);
    else if (pair_count == 2)
        filter(rows, 2, mid);
    else if (pair_count == 3)
        filter(rows, 3, mid);
    else if (pair_count == 4)
        filter(rows, 4, mid);
    else if (pair_count == 5)
        filter(rows, 5, mid);
    else
        filter(rows, pair_count, mid);
}
