#include "kernels/avx512.h"
#include "kernels/nlmeans/stages_avx2.h"

HB_SPECIALISED void sum_columns_of(const hb_nlmeans_tile_t *tile, int radius, const uint16_t *own,
                                   const uint16_t *other)
{
    const __m512i limit = _mm512_set1_epi16((int16_t)tile->filter.limit);
    const __m512i gain = _mm512_set1_epi16((int16_t)tile->filter.gain);
    const ptrdiff_t extra = 2 * (ptrdiff_t)radius, width = tile->width + extra, height = tile->height + extra;
    uint16_t *columns = tile->scratch->columns;
    __m512i latest[HB_NLMEANS_MAX_PATCH] = { 0 };
    for (ptrdiff_t x = 0; x < width; x += 32) {
        for (ptrdiff_t y = 0, at = x; y < height; y++, at += HB_NLMEANS_PITCH) {
            const __m512i difference = _mm512_sub_epi16(hb_load_512(own + at), hb_load_512(other + at));
            const __m512i scaled = _mm512_mullo_epi16(_mm512_min_epu16(_mm512_abs_epi16(difference), limit), gain);
            const __m512i cost = _mm512_mulhi_epu16(scaled, scaled);
#pragma GCC unroll 6
            for (ptrdiff_t k = extra; k > 0; k--)
                latest[k] = _mm512_adds_epu16(latest[k - 1], cost);
            latest[0] = cost;
            if (y >= extra)
                hb_store_512(columns + (at - extra * HB_NLMEANS_PITCH), latest[extra]);
        }
    }
}

static void sum_columns(const hb_nlmeans_tile_t *tile, const uint16_t *own, const uint16_t *other)
{
    if (tile->filter.patch_radius == HB_NLMEANS_USUAL_RADIUS)
        sum_columns_of(tile, HB_NLMEANS_USUAL_RADIUS, own, other);
    else if (tile->filter.patch_radius == HB_NLMEANS_SMALL_RADIUS)
        sum_columns_of(tile, HB_NLMEANS_SMALL_RADIUS, own, other);
    else
        sum_columns_of(tile, tile->filter.patch_radius, own, other);
}

/* Nearly every load at an offset would straddle two cache lines, so the small patches shift their terms in registers.
 */
HB_SPECIALISED __m512i sum_across(const uint16_t *columns, int radius)
{
    const __m512i first = hb_load_512(columns);
    if (radius != HB_NLMEANS_USUAL_RADIUS && radius != HB_NLMEANS_SMALL_RADIUS) {
        __m512i sum = first;
        for (int k = 1; k <= 2 * radius; k++)
            sum = _mm512_adds_epu16(sum, hb_load_512(columns + k));
        return sum;
    }
    const __m128i next = _mm_loadu_si128((const void *)(columns + 32));
    const __m512i pairs = _mm512_adds_epu16(first, hb_load_512(columns + 1));
    const __m512i next_pairs =
        _mm512_castsi128_si512(_mm_adds_epu16(next, _mm_loadu_si128((const void *)(columns + 33))));
    const __m512i fours = _mm512_adds_epu16(pairs, _mm512_alignr_epi32(next_pairs, pairs, 1));
    if (radius == HB_NLMEANS_SMALL_RADIUS)
        return _mm512_adds_epu16(fours, _mm512_alignr_epi32(_mm512_castsi128_si512(next), first, 2));
    const __m512i sixes = _mm512_adds_epu16(fours, _mm512_alignr_epi32(next_pairs, pairs, 2));
    return _mm512_adds_epu16(sixes, _mm512_alignr_epi32(_mm512_castsi128_si512(next), first, 3));
}

static __m512i weight_of(__m512i distance, __m512i shift)
{
    const __m512i ones = _mm512_set1_epi16(-1), nearness = _mm512_xor_si512(distance, ones);
    __m512i weight = _mm512_avg_epu16(_mm512_mulhi_epu16(nearness, nearness), ones);
#pragma GCC unroll 4
    for (int i = 0; i < HB_NLMEANS_SQUARINGS; i++)
        weight = _mm512_mulhi_epu16(weight, weight);
    return _mm512_srlv_epi16(weight, shift);
}

static void add_products_to(uint32_t *sums, __m512i a, __m512i b)
{
    hb_store_512(sums, _mm512_dpwssd_epi32(hb_load_512(sums), a, b));
}

HB_SPECIALISED void add_candidates_of(const hb_nlmeans_tile_t *tile, int radius, const uint16_t *candidates,
                                      bool unmoved)
{
    const __m512i shift = _mm512_set1_epi16((int16_t)tile->filter.weight_shift);
    const __m512i origin_weight = _mm512_set1_epi16((int16_t)tile->filter.origin_weight);
    const ptrdiff_t width = tile->width, height = tile->height;
    hb_nlmeans_scratch_t *scratch = tile->scratch;
    for (ptrdiff_t y = 0; y < height; y++) {
        for (ptrdiff_t x = 0, at = y * HB_NLMEANS_PITCH; x < width; x += 32, at += 32) {
            const __m512i distance = sum_across(scratch->columns + at, radius);
            __m512i weights = weight_of(distance, shift);
            if (unmoved)
                weights = _mm512_mask_mov_epi16(weights, _mm512_testn_epi16_mask(distance, distance), origin_weight);
            const __m512i samples = hb_load_512(candidates + at);
            uint32_t *sums = hb_nlmeans_sums_at(scratch->sums[y], x);
            add_products_to(sums + HB_NLMEANS_EVEN_SUMS, weights, _mm512_and_si512(samples, hb_word_pairs_512(-1, 0)));
            add_products_to(sums + HB_NLMEANS_PAIR_SUMS, weights, samples);
            add_products_to(sums + HB_NLMEANS_EVEN_TOTALS, weights, hb_word_pairs_512(1, 0));
            add_products_to(sums + HB_NLMEANS_PAIR_TOTALS, weights, hb_word_pairs_512(1, 1));
        }
    }
}

static void add_candidates(const hb_nlmeans_tile_t *tile, const uint16_t *candidates, bool unmoved)
{
    const int radius = tile->filter.patch_radius;
    if (radius == HB_NLMEANS_USUAL_RADIUS)
        add_candidates_of(tile, HB_NLMEANS_USUAL_RADIUS, candidates, unmoved);
    else if (radius == HB_NLMEANS_SMALL_RADIUS)
        add_candidates_of(tile, HB_NLMEANS_SMALL_RADIUS, candidates, unmoved);
    else
        add_candidates_of(tile, radius, candidates, unmoved);
}

void hb_nlmeans_rows_avx512(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                            void *scratch)
{
    static const hb_nlmeans_stages_t stages = {
        hb_nlmeans_unpack_avx2, sum_columns, add_candidates, hb_nlmeans_divide_avx2, hb_nlmeans_pack_avx2,
    };
    hb_nlmeans_tiles_run(&stages, base, src, dst, (hb_span_t){ first, end }, scratch);
}
