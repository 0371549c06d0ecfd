#include "kernels/avx2.h"
#include "kernels/nlmeans/stages_avx2.h"

static __m256i even_words(__m256i words)
{
    return _mm256_and_si256(words, _mm256_set1_epi32(UINT16_MAX));
}

HB_SPECIALISED void unpack_row(const uint8_t *in, bool words, bool interleaved, int shift, int count, uint16_t *out)
{
    for (ptrdiff_t x = 0; x < count; x += 16) {
        __m256i samples;
        if (words && interleaved)
            samples = hb_order_packed(
                _mm256_packus_epi32(even_words(hb_load(in + 4 * x)), even_words(hb_load(in + 4 * x + 32))));
        else if (words)
            samples = hb_load(in + 2 * x);
        else if (interleaved)
            samples = _mm256_and_si256(hb_load(in + 2 * x), _mm256_set1_epi16(UINT8_MAX));
        else
            samples = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(in + x)));
        hb_store(out + x, words ? _mm256_srli_epi16(samples, shift) : samples);
    }
}

void hb_nlmeans_unpack_avx2(const hb_samples_t *in, int x, int y, int count, uint16_t *out)
{
    const uint8_t *at = in->data + y * in->stride + x * in->step;
    if (in->step == 1)
        unpack_row(at, false, false, 0, count, out);
    else if (in->format.depth == 8)
        unpack_row(at, false, true, 0, count, out);
    else if (in->step == 2)
        unpack_row(at, true, false, in->format.shift, count, out);
    else
        unpack_row(at, true, true, in->format.shift, count, out);
}

/* A saturated sum cannot be kept running, as nothing can be taken from it. So the walk down a column holds the sums of
 * the latest 1, 2, 3... costs, in registers. */
HB_SPECIALISED void sum_columns_of(const hb_nlmeans_tile_t *tile, int radius, const uint16_t *own,
                                   const uint16_t *other)
{
    const __m256i limit = _mm256_set1_epi16((int16_t)tile->filter.limit);
    const __m256i gain = _mm256_set1_epi16((int16_t)tile->filter.gain);
    const ptrdiff_t extra = 2 * (ptrdiff_t)radius, width = tile->width + extra, height = tile->height + extra;
    uint16_t *columns = tile->scratch->columns;
    __m256i latest[HB_NLMEANS_MAX_PATCH] = { 0 };
    for (ptrdiff_t x = 0; x < width; x += 16) {
        for (ptrdiff_t y = 0, at = x; y < height; y++, at += HB_NLMEANS_PITCH) {
            const __m256i difference = _mm256_abs_epi16(_mm256_sub_epi16(hb_load(own + at), hb_load(other + at)));
            const __m256i scaled = _mm256_mullo_epi16(_mm256_min_epu16(difference, limit), gain);
            const __m256i cost = _mm256_mulhi_epu16(scaled, scaled);
#pragma GCC unroll 6
            for (ptrdiff_t k = extra; k > 0; k--)
                latest[k] = _mm256_adds_epu16(latest[k - 1], cost);
            latest[0] = cost;
            if (y >= extra)
                hb_store(columns + (at - extra * HB_NLMEANS_PITCH), latest[extra]);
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

static __m256i weight_of(__m256i distance, __m128i shift)
{
    const __m256i ones = _mm256_set1_epi16(-1), nearness = _mm256_xor_si256(distance, ones);
    __m256i weight = _mm256_avg_epu16(_mm256_mulhi_epu16(nearness, nearness), ones);
#pragma GCC unroll 4
    for (int i = 0; i < HB_NLMEANS_SQUARINGS; i++)
        weight = _mm256_mulhi_epu16(weight, weight);
    return _mm256_srl_epi16(weight, shift);
}

static void add_to(uint32_t *sums, __m256i terms)
{
    hb_store(sums, _mm256_add_epi32(hb_load(sums), terms));
}

HB_SPECIALISED void add_candidates_of(const hb_nlmeans_tile_t *tile, int radius, const uint16_t *candidates,
                                      bool unmoved)
{
    const __m128i shift = _mm_cvtsi32_si128(tile->filter.weight_shift);
    const __m256i origin_weight = _mm256_set1_epi16((int16_t)tile->filter.origin_weight);
    const ptrdiff_t width = tile->width, height = tile->height;
    hb_nlmeans_scratch_t *scratch = tile->scratch;
    for (ptrdiff_t y = 0; y < height; y++) {
        for (ptrdiff_t x = 0, at = y * HB_NLMEANS_PITCH; x < width; x += 16, at += 16) {
            __m256i distance = hb_load(scratch->columns + at);
#pragma GCC unroll 6
            for (int k = 1; k <= 2 * radius; k++)
                distance = _mm256_adds_epu16(distance, hb_load(scratch->columns + at + k));
            __m256i weights = weight_of(distance, shift);
            if (unmoved)
                weights =
                    _mm256_blendv_epi8(weights, origin_weight, _mm256_cmpeq_epi16(distance, _mm256_setzero_si256()));
            const __m256i even = even_words(weights), samples = hb_load(candidates + at);
            uint32_t *sums = hb_nlmeans_sums_at(scratch->sums[y], x);
            add_to(sums + HB_NLMEANS_EVEN_SUMS, _mm256_madd_epi16(even, samples));
            add_to(sums + HB_NLMEANS_PAIR_SUMS, _mm256_madd_epi16(weights, samples));
            add_to(sums + HB_NLMEANS_EVEN_TOTALS, even);
            add_to(sums + HB_NLMEANS_PAIR_TOTALS, _mm256_madd_epi16(weights, _mm256_set1_epi16(1)));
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

/* Rounded to the nearest, the quotient of the floats is the exact one's floor or one more. The remainder tells. */
static __m256i quotient(__m256i dividend, __m256i divisor)
{
    const __m256i guess = _mm256_cvtps_epi32(_mm256_div_ps(_mm256_cvtepi32_ps(dividend), _mm256_cvtepi32_ps(divisor)));
    const __m256i remainder = _mm256_sub_epi32(dividend, _mm256_mullo_epi32(guess, divisor));
    return _mm256_add_epi32(guess, _mm256_srai_epi32(remainder, 31));
}

static __m256i mean_of(__m256i sum, __m256i total, __m256i own, __m256i origin_weight, __m256i nudge)
{
    const __m256i pull = _mm256_sub_epi32(sum, _mm256_mullo_epi32(own, total));
    const __m256i dividend = _mm256_add_epi32(_mm256_abs_epi32(pull), _mm256_srli_epi32(total, 1));
    const __m256i step = quotient(_mm256_add_epi32(dividend, nudge), _mm256_add_epi32(total, origin_weight));
    return _mm256_add_epi32(own, _mm256_sign_epi32(step, pull));
}

void hb_nlmeans_divide_avx2(const hb_nlmeans_tile_t *tile, const uint16_t *own, uint16_t *results)
{
    const __m256i origin_weight = _mm256_set1_epi32(tile->filter.origin_weight);
    const __m256i nudge = _mm256_set1_epi32(tile->filter.nudge);
    for (ptrdiff_t y = 0; y < tile->height; y++) {
        for (ptrdiff_t x = 0, at = y * HB_NLMEANS_PITCH; x < tile->width; x += 16, at += 16) {
            const uint32_t *sums = hb_nlmeans_sums_at(tile->scratch->sums[y], x);
            const __m256i sum = hb_load(sums + HB_NLMEANS_EVEN_SUMS), total = hb_load(sums + HB_NLMEANS_EVEN_TOTALS);
            const __m256i samples = hb_load(own + at);
            const __m256i even = mean_of(sum, total, even_words(samples), origin_weight, nudge);
            const __m256i odd = mean_of(_mm256_sub_epi32(hb_load(sums + HB_NLMEANS_PAIR_SUMS), sum),
                                        _mm256_sub_epi32(hb_load(sums + HB_NLMEANS_PAIR_TOTALS), total),
                                        _mm256_srli_epi32(samples, 16), origin_weight, nudge);
            hb_store(results + at, _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xaa));
        }
    }
}

void hb_nlmeans_pack_avx2(const hb_nlmeans_tile_t *tile, const hb_picture_t *dst, int plane)
{
    const hb_samples_t out = hb_samples_of(dst, plane);
    const __m128i shift = _mm_cvtsi32_si128(out.format.shift);
    for (ptrdiff_t y = 0; y < tile->height; y++) {
        uint8_t *to = out.data + (tile->y + y) * out.stride + tile->x * out.step;
        for (ptrdiff_t x = 0, at = y * HB_NLMEANS_PITCH; x < tile->width; x += 16, at += 16, to += 16 * out.step) {
            const __m256i first = _mm256_sll_epi16(hb_load(tile->scratch->results[0] + at), shift);
            const __m256i second = _mm256_sll_epi16(hb_load(tile->scratch->results[1] + at), shift);
            if (out.step == 1)
                _mm_storeu_si128((void *)to,
                                 _mm256_castsi256_si128(hb_order_packed(_mm256_packus_epi16(first, first))));
            else if (out.format.depth == 8)
                hb_store(to, _mm256_or_si256(first, _mm256_slli_epi16(second, 8)));
            else if (out.step == 2)
                hb_store(to, first);
            else
                hb_store_unpacked(to, _mm256_unpacklo_epi16(first, second), _mm256_unpackhi_epi16(first, second));
        }
    }
}

void hb_nlmeans_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch)
{
    static const hb_nlmeans_stages_t stages = {
        hb_nlmeans_unpack_avx2, sum_columns, add_candidates, hb_nlmeans_divide_avx2, hb_nlmeans_pack_avx2,
    };
    hb_nlmeans_tiles_run(&stages, base, src, dst, (hb_span_t){ first, end }, scratch);
}
