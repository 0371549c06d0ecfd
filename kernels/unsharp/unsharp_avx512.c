#include "kernels/avx512.h"
#include "kernels/unsharp/stages_avx2.h"

#include <stdlib.h>

HB_SPECIALISED void sum_bytes(const hb_unsharp_row_t *row, int radius, uint16_t *columns)
{
    const ptrdiff_t count = row->count;
    __m512i weights[HB_UNSHARP_MAX_RADIUS + 1];
    for (int k = 0; k <= radius; k++)
        weights[k] = _mm512_set1_epi8((char)hb_unsharp_pair_weight(&row->filter->vertical, k));
    for (ptrdiff_t x = 0; x < count; x += 64) {
        __builtin_prefetch(row->dst + x, 0, 2);
        __m512i low = _mm512_set1_epi16(-HB_UNSHARP_NARROW_OFFSET), high = low;
#pragma GCC unroll 4
        for (int k = 0; k <= radius; k++) {
            const __m512i a = hb_load_512(row->above[k] + x), b = hb_load_512(row->below[k] + x);
            low = _mm512_add_epi16(low, _mm512_maddubs_epi16(_mm512_unpacklo_epi8(a, b), weights[k]));
            high = _mm512_add_epi16(high, _mm512_maddubs_epi16(_mm512_unpackhi_epi8(a, b), weights[k]));
        }
        hb_store_unpacked_512(columns + x, low, high);
    }
}

static void sum_narrow(const hb_unsharp_row_t *row, uint16_t *columns)
{
    if (row->format.depth == 8 && row->filter->vertical.radius == HB_UNSHARP_USUAL_RADIUS)
        sum_bytes(row, HB_UNSHARP_USUAL_RADIUS, columns);
    else
        hb_unsharp_sum_narrow_avx2(row, columns);
}

/* The horizontal pass. A plain load pairs each column with the next, and outputs at even and at odd positions take the
 * same pairs with different weights. */
typedef struct blur {
    __m512i start, shift;
    __m512i even[HB_UNSHARP_MAX_RADIUS + 1], odd[HB_UNSHARP_MAX_RADIUS + 1];
} blur_t;

static inline int weight_at(const hb_unsharp_axis_t *axis, int offset)
{
    return abs(offset) <= axis->radius ? axis->weights[abs(offset)] : 0;
}

HB_SPECIALISED void prepare_blur(const hb_unsharp_filter_t *filter, int radius, blur_t *blur)
{
    const hb_unsharp_axis_t *axis = &filter->horizontal;
    blur->start = _mm512_set1_epi32(hb_unsharp_narrow_start(filter));
    blur->shift = _mm512_set1_epi32(filter->blur_shift);
#pragma GCC unroll 4
    for (int k = 0; k <= radius; k++) {
        const int offset = 2 * k - radius;
        blur->even[k] = hb_word_pairs_512(weight_at(axis, offset), weight_at(axis, offset + 1));
        blur->odd[k] = hb_word_pairs_512(weight_at(axis, offset - 1), weight_at(axis, offset));
    }
}

HB_SPECIALISED __m512i blur_at(const blur_t *blur, const uint16_t *columns, int radius, ptrdiff_t step)
{
    const __m512i pair_up = _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15));
    const __m512i weave = _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    __m512i even = blur->start, odd = blur->start;
#pragma GCC unroll 4
    for (int k = 0; k <= radius; k++) {
        const __m512i words = hb_load_512(columns + (2 * k - radius) * step);
        const __m512i pairs = step == 1 ? words : _mm512_shuffle_epi8(words, pair_up);
        even = _mm512_dpwssd_epi32(even, pairs, blur->even[k]);
        odd = _mm512_dpwssd_epi32(odd, pairs, blur->odd[k]);
    }
    const __m512i both = _mm512_packs_epi32(_mm512_srlv_epi32(even, blur->shift), _mm512_srlv_epi32(odd, blur->shift));
    return step == 1 ? _mm512_shuffle_epi8(both, weave) : _mm512_shuffle_epi32(both, _MM_PERM_DBCA);
}

typedef struct amount {
    __m512i whole, fraction;
    __mmask32 smooths;
} amount_t;

static inline __m512i sharpen(__m512i samples, __m512i blur, const amount_t *amount)
{
    const __m512i detail = _mm512_sub_epi16(samples, blur);
    const __m512i change =
        _mm512_add_epi16(_mm512_mullo_epi16(detail, amount->whole), _mm512_mulhi_epi16(detail, amount->fraction));
    return _mm512_mask_sub_epi16(_mm512_add_epi16(samples, change), amount->smooths, samples, change);
}

HB_SPECIALISED void sharpen_row(const hb_unsharp_row_t *row, const uint16_t *columns, int radius, ptrdiff_t step)
{
    const hb_format_t format = row->format;
    const ptrdiff_t count = row->count;
    const uint8_t *src = row->above[0];
    uint8_t *dst = row->dst;
    const __mmask64 written = row->only_cr ? 0xaaaaaaaaaaaaaaaa : UINT64_MAX;
    const amount_t amount = { _mm512_set1_epi16(row->whole), _mm512_set1_epi16(row->fraction),
                              row->filter->sign < 0 ? UINT32_MAX : 0 };
    blur_t blur;
    prepare_blur(row->filter, radius, &blur);
    if (format.depth == 8) {
        for (ptrdiff_t x = 0; x < count; x += 64) {
            __builtin_prefetch(row->upcoming + x, 0, 2);
            const __m512i a =
                sharpen(_mm512_cvtepu8_epi16(hb_load(src + x)), blur_at(&blur, columns + x, radius, step), &amount);
            const __m512i b = sharpen(_mm512_cvtepu8_epi16(hb_load(src + x + 32)),
                                      blur_at(&blur, columns + x + 32, radius, step), &amount);
            _mm512_mask_storeu_epi8(dst + x, written, hb_order_packed_512(_mm512_packus_epi16(a, b)));
        }
        return;
    }
    const __m512i shift = _mm512_set1_epi16(format.shift), max = _mm512_set1_epi16((int16_t)hb_sample_max(format));
    for (ptrdiff_t x = 0; x < count; x += 32) {
        __builtin_prefetch(row->upcoming + 2 * x, 0, 2);
        const __m512i samples = _mm512_srlv_epi16(hb_load_512(src + 2 * x), shift);
        const __m512i sharp = sharpen(samples, blur_at(&blur, columns + x, radius, step), &amount);
        const __m512i clipped = _mm512_min_epi16(_mm512_max_epi16(sharp, _mm512_setzero_si512()), max);
        _mm512_mask_storeu_epi16(dst + 2 * x, (__mmask32)written, _mm512_sllv_epi16(clipped, shift));
    }
}

static void sharpen_narrow(const hb_unsharp_row_t *row, const uint16_t *columns)
{
    const int radius = row->filter->horizontal.radius;
    if (radius != HB_UNSHARP_USUAL_RADIUS)
        sharpen_row(row, columns, radius, row->step);
    else if (row->step == 1)
        sharpen_row(row, columns, HB_UNSHARP_USUAL_RADIUS, 1);
    else
        sharpen_row(row, columns, HB_UNSHARP_USUAL_RADIUS, 2);
}

void hb_unsharp_rows_avx512(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                            void *scratch)
{
    static const hb_unsharp_stages_t stages = { sum_narrow, sharpen_narrow, hb_unsharp_sum_wide_avx2,
                                                hb_unsharp_sharpen_wide_avx2 };
    hb_unsharp_rows_run(&stages, (const hb_unsharp_plan_t *)base, src, dst, (hb_span_t){ first, end }, scratch);
}
