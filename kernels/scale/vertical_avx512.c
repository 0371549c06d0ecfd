/* The methods are those of vertical_avx2.c, which explains them. */
#include "kernels/scale/stages_avx512.h"

/* As hb_scale_prefetch(), for each 64 bytes. */
HB_SPECIALISED void prefetch(const hb_scale_rows_t *rows, ptrdiff_t byte)
{
    const uint8_t *at = rows->upcoming + byte * rows->upcoming_rows;
    __builtin_prefetch(at, 0, 2);
    if (rows->upcoming_rows > 1)
        __builtin_prefetch(at + 64, 0, 2);
    if (rows->upcoming_rows > 2)
        __builtin_prefetch(at + 128, 0, 2);
    if (rows->upcoming_rows > 3)
        __builtin_prefetch(at + 192, 0, 2);
}

/* Bits 8 to 23 of each sum, as words. */
static inline __m512i merge_sums(__m512i even, __m512i odd)
{
    const __m512i middle = _mm512_broadcast_i32x4(_mm_setr_epi8(0, 0, 1, 2, 0, 0, 5, 6, 0, 0, 9, 10, 0, 0, 13, 14));
    return _mm512_mask_shuffle_epi8(_mm512_srli_epi32(even, 8), 0xcccccccccccccccc, odd, middle);
}

HB_SPECIALISED void filter_bytes(hb_scale_rows_t rows, const hb_scale_tap_pair_t *pairs, int pair_count, int16_t *mid)
{
    const __m512i low_byte = _mm512_set1_epi16(0xff), half = _mm512_set1_epi32(1 << 7);
    for (ptrdiff_t x = 0; x < rows.count; x += 64) {
        prefetch(&rows, x);
        __m512i low_even = half, low_odd = half, high_even = half, high_odd = half;
#pragma GCC unroll 6
        for (int k = 0; k < pair_count; k++) {
            const __m512i weights = hb_scale_broadcast_pair_512(pairs[k].weights);
            const __m512i a = hb_load_512(pairs[k].rows[0] + x), b = hb_load_512(pairs[k].rows[1] + x);
            const __m512i low = _mm512_unpacklo_epi16(a, b), high = _mm512_unpackhi_epi16(a, b);
            low_even = _mm512_dpwssd_epi32(low_even, _mm512_and_si512(low, low_byte), weights);
            low_odd = _mm512_dpwssd_epi32(low_odd, _mm512_srli_epi16(low, 8), weights);
            high_even = _mm512_dpwssd_epi32(high_even, _mm512_and_si512(high, low_byte), weights);
            high_odd = _mm512_dpwssd_epi32(high_odd, _mm512_srli_epi16(high, 8), weights);
        }
        hb_store_unpacked_512(mid + x, merge_sums(low_even, low_odd), merge_sums(high_even, high_odd));
    }
}

HB_SPECIALISED void add_halving_taps(const uint8_t *const *rows, int k, ptrdiff_t x, __m512i *sums)
{
    const __m512i weights = _mm512_unpacklo_epi8(_mm512_set1_epi8(hb_scale_halving_weights[k]),
                                                 _mm512_set1_epi8(hb_scale_halving_weights[k + 2]));
    const __m512i a = hb_load_512(rows[k] + x), b = hb_load_512(rows[k + 2] + x);
    sums[0] = _mm512_add_epi16(sums[0], _mm512_maddubs_epi16(_mm512_unpacklo_epi8(a, b), weights));
    sums[1] = _mm512_add_epi16(sums[1], _mm512_maddubs_epi16(_mm512_unpackhi_epi8(a, b), weights));
}

static void halve_bytes(hb_scale_rows_t rows, int16_t *mid)
{
    const int16_t lift = 4096;
    const __m512i upper_start = _mm512_set1_epi16(lift), lower_start = _mm512_set1_epi16(lift + 1);
    const __m512i drop = _mm512_set1_epi16(lift / 2);
    const uint8_t *taps[HB_COUNT(hb_scale_halving_weights)];
    for (size_t k = 0; k < HB_COUNT(taps); k++)
        taps[k] = rows.pairs[k / 2].rows[k % 2];
    for (ptrdiff_t x = 0; x < rows.count; x += 64) {
        prefetch(&rows, x);
        __m512i upper[2] = { upper_start, upper_start }, lower[2] = { lower_start, lower_start };
        add_halving_taps(taps, 0, x, upper);
        add_halving_taps(taps, 1, x, upper);
        add_halving_taps(taps, 4, x, lower);
        add_halving_taps(taps, 5, x, lower);
        const __m512i low = _mm512_srli_epi16(_mm512_avg_epu16(upper[0], lower[0]), 1);
        const __m512i high = _mm512_srli_epi16(_mm512_avg_epu16(upper[1], lower[1]), 1);
        hb_store_unpacked_512(mid + x, _mm512_sub_epi16(low, drop), _mm512_sub_epi16(high, drop));
    }
}

HB_SPECIALISED void filter_words(hb_scale_rows_t rows, const hb_scale_tap_pair_t *pairs, int pair_count, int16_t *mid)
{
    const __m512i shift = _mm512_set1_epi16(rows.format.shift), depth = _mm512_set1_epi32(rows.format.depth);
    const __m512i half = _mm512_set1_epi32(1 << (rows.format.depth - 1));
    for (ptrdiff_t x = 0; x < rows.count; x += 32) {
        prefetch(&rows, 2 * x);
        __m512i low = half, high = half;
#pragma GCC unroll 6
        for (int k = 0; k < pair_count; k++) {
            const __m512i weights = hb_scale_broadcast_pair_512(pairs[k].weights);
            const __m512i a = _mm512_srlv_epi16(hb_load_512(pairs[k].rows[0] + 2 * x), shift);
            const __m512i b = _mm512_srlv_epi16(hb_load_512(pairs[k].rows[1] + 2 * x), shift);
            low = _mm512_dpwssd_epi32(low, _mm512_unpacklo_epi16(a, b), weights);
            high = _mm512_dpwssd_epi32(high, _mm512_unpackhi_epi16(a, b), weights);
        }
        hb_store_512(mid + x, _mm512_packs_epi32(_mm512_srav_epi32(low, depth), _mm512_srav_epi32(high, depth)));
    }
}

HB_SPECIALISED void filter(const hb_scale_rows_t *rows, const hb_scale_tap_pair_t *pairs, int pair_count, int16_t *mid)
{
    if (rows->format.depth == 8)
        filter_bytes(*rows, pairs, pair_count, mid);
    else
        filter_words(*rows, pairs, pair_count, mid);
}

#define MOST_PAIRS_UNROLLED 6

/* No store can touch a copy of the pairs, so it stays in registers. */
HB_SPECIALISED void filter_unrolled(const hb_scale_rows_t *rows, int pair_count, int16_t *mid)
{
    hb_scale_tap_pair_t pairs[MOST_PAIRS_UNROLLED];
    memcpy(pairs, rows->pairs, pair_count * sizeof *pairs);
    filter(rows, pairs, pair_count, mid);
}

void hb_scale_columns_avx512(const hb_scale_rows_t *rows, int16_t *mid)
{
    const int pair_count = HB_DIVIDE_UP(rows->taps, 2);
    if (rows->taps == 1)
        hb_scale_columns_avx2(rows, mid);
    else if (hb_scale_halves_bytes(rows))
        halve_bytes(*rows, mid);
    else if (pair_count == 2)
        filter_unrolled(rows, 2, mid);
    else if (pair_count == 3)
        filter_unrolled(rows, 3, mid);
    else if (pair_count == 4)
        filter_unrolled(rows, 4, mid);
    else if (pair_count == 5)
        filter_unrolled(rows, 5, mid);
    else if (pair_count == MOST_PAIRS_UNROLLED)
        filter_unrolled(rows, MOST_PAIRS_UNROLLED, mid);
    else
        filter(rows, rows->pairs, pair_count, mid);
}
