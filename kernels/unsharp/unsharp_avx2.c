#include "kernels/avx2.h"
#include "kernels/unsharp/stages_avx2.h"

HB_SPECIALISED void sum_narrow_byte_columns(const hb_unsharp_row_t *row, int radius, uint16_t *columns)
{
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    for (int k = 0; k <= radius; k++)
        weights[k] = _mm256_set1_epi8((char)hb_unsharp_pair_weight(&row->filter->vertical, k));
    for (ptrdiff_t x = 0; x < row->count; x += 32) {
        __builtin_prefetch(row->upcoming + x, 0, 2);
        __m256i low = _mm256_set1_epi16(-HB_UNSHARP_NARROW_OFFSET), high = low;
#pragma GCC unroll 4
        for (int k = 0; k <= radius; k++) {
            const __m256i a = hb_load(row->above[k] + x), b = hb_load(row->below[k] + x);
            low = _mm256_add_epi16(low, _mm256_maddubs_epi16(_mm256_unpacklo_epi8(a, b), weights[k]));
            high = _mm256_add_epi16(high, _mm256_maddubs_epi16(_mm256_unpackhi_epi8(a, b), weights[k]));
        }
        hb_store_unpacked(columns + x, low, high);
    }
}

static void spread_weights(const hb_unsharp_axis_t *axis, __m256i *weights)
{
    for (int k = 0; k <= axis->radius; k++)
        weights[k] = _mm256_set1_epi16(hb_unsharp_pair_weight(axis, k));
}

static void sum_narrow_word_columns(const hb_unsharp_row_t *row, uint16_t *columns)
{
    const hb_format_t format = row->format;
    const int radius = row->filter->vertical.radius;
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    spread_weights(&row->filter->vertical, weights);
    for (ptrdiff_t x = 0; x < row->count; x += 16) {
        __m256i sum = _mm256_set1_epi16(-HB_UNSHARP_NARROW_OFFSET);
        for (int k = 0; k <= radius; k++) {
            const __m256i a = hb_load_samples(row->above[k], x, format), b = hb_load_samples(row->below[k], x, format);
            sum = _mm256_add_epi16(sum, _mm256_mullo_epi16(_mm256_add_epi16(a, b), weights[k]));
        }
        hb_store(columns + x, sum);
    }
}

void hb_unsharp_sum_wide_avx2(const hb_unsharp_row_t *row, uint32_t *columns)
{
    const hb_format_t format = row->format;
    const int radius = row->filter->vertical.radius;
    const __m256i shift = _mm256_set1_epi32(row->filter->column_shift);
    const __m256i half = _mm256_set1_epi32(1 << row->filter->column_shift >> 1);
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    spread_weights(&row->filter->vertical, weights);
    for (ptrdiff_t x = 0; x < row->count; x += 16) {
        __m256i low = half, high = half;
        for (int k = 0; k <= radius; k++) {
            const __m256i a = hb_load_samples(row->above[k], x, format), b = hb_load_samples(row->below[k], x, format);
            low = hb_add_products(low, _mm256_unpacklo_epi16(a, b), weights[k]);
            high = hb_add_products(high, _mm256_unpackhi_epi16(a, b), weights[k]);
        }
        hb_store_unpacked(columns + x, _mm256_srlv_epi32(low, shift), _mm256_srlv_epi32(high, shift));
    }
}

/* All that the last step needs, apart from the row so that it can stay in registers. */
typedef struct finish {
    const uint8_t *src;
    uint8_t *dst;
    hb_format_t format;
    bool only_cr;
    __m256i whole, fraction, sign;
} finish_t;

static inline finish_t finish_for(const hb_unsharp_row_t *row, hb_format_t format)
{
    const finish_t finish = {
        .src = row->above[0],
        .dst = row->dst,
        .format = format,
        .only_cr = row->only_cr,
        .whole = _mm256_set1_epi16(row->whole),
        .fraction = _mm256_set1_epi16(row->fraction),
        .sign = _mm256_set1_epi16((int16_t)row->filter->sign),
    };
    return finish;
}

HB_SPECIALISED void sharpen(const finish_t *finish, ptrdiff_t x, __m256i blur)
{
    const __m256i samples = hb_load_samples(finish->src, x, finish->format);
    const __m256i detail = _mm256_sub_epi16(samples, blur);
    const __m256i change =
        _mm256_add_epi16(_mm256_mullo_epi16(detail, finish->whole), _mm256_mulhi_epi16(detail, finish->fraction));
    __m256i sharp = _mm256_add_epi16(samples, _mm256_sign_epi16(change, finish->sign));
    if (finish->only_cr)
        sharp = _mm256_blend_epi16(hb_load_samples(finish->dst, x, finish->format), sharp, 0xaa);
    hb_store_samples(finish->dst, x, finish->format, sharp);
}

HB_SPECIALISED void sharpen_from_narrow(const hb_unsharp_row_t *row, hb_format_t format, int radius,
                                        const uint16_t *columns)
{
    const finish_t finish = finish_for(row, format);
    const ptrdiff_t count = row->count, step = row->step;
    const __m256i start = _mm256_set1_epi32(hb_unsharp_narrow_start(row->filter));
    const __m256i shift = _mm256_set1_epi32(row->filter->blur_shift);
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    for (int k = 0; k <= radius; k++)
        weights[k] = _mm256_set1_epi16(hb_unsharp_pair_weight(&row->filter->horizontal, k));
    for (ptrdiff_t x = 0; x < count; x += 16) {
        __m256i low = start, high = start;
#pragma GCC unroll 4
        for (int k = 0; k <= radius; k++) {
            const __m256i a = hb_load(columns + x - k * step), b = hb_load(columns + x + k * step);
            low = hb_add_products(low, _mm256_unpacklo_epi16(a, b), weights[k]);
            high = hb_add_products(high, _mm256_unpackhi_epi16(a, b), weights[k]);
        }
        sharpen(&finish, x, _mm256_packs_epi32(_mm256_srlv_epi32(low, shift), _mm256_srlv_epi32(high, shift)));
    }
}

void hb_unsharp_sharpen_wide_avx2(const hb_unsharp_row_t *row, const uint32_t *columns)
{
    const finish_t finish = finish_for(row, row->format);
    const ptrdiff_t count = row->count, step = row->step;
    const int radius = row->filter->horizontal.radius;
    const __m256i half = _mm256_set1_epi32(1 << row->filter->blur_shift >> 1);
    const __m256i shift = _mm256_set1_epi32(row->filter->blur_shift);
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    for (int k = 0; k <= radius; k++)
        weights[k] = _mm256_set1_epi32(hb_unsharp_pair_weight(&row->filter->horizontal, k));
    for (ptrdiff_t x = 0; x < count; x += 16) {
        __m256i a = half, b = half;
        for (int k = 0; k <= radius; k++) {
            const uint32_t *left = columns + x - k * step, *right = columns + x + k * step;
            a = _mm256_add_epi32(a, _mm256_mullo_epi32(_mm256_add_epi32(hb_load(left), hb_load(right)), weights[k]));
            b = _mm256_add_epi32(
                b, _mm256_mullo_epi32(_mm256_add_epi32(hb_load(left + 8), hb_load(right + 8)), weights[k]));
        }
        sharpen(&finish, x,
                hb_order_packed(_mm256_packs_epi32(_mm256_srlv_epi32(a, shift), _mm256_srlv_epi32(b, shift))));
    }
}

void hb_unsharp_sum_narrow_avx2(const hb_unsharp_row_t *row, uint16_t *columns)
{
    const int radius = row->filter->vertical.radius;
    if (row->format.depth > 8)
        sum_narrow_word_columns(row, columns);
    else if (radius == HB_UNSHARP_USUAL_RADIUS)
        sum_narrow_byte_columns(row, HB_UNSHARP_USUAL_RADIUS, columns);
    else
        sum_narrow_byte_columns(row, radius, columns);
}

static void sharpen_narrow(const hb_unsharp_row_t *row, const uint16_t *columns)
{
    const int radius = row->filter->horizontal.radius;
    if (row->format.depth == 8 && radius == HB_UNSHARP_USUAL_RADIUS)
        sharpen_from_narrow(row, (hb_format_t){ .depth = 8 }, HB_UNSHARP_USUAL_RADIUS, columns);
    else
        sharpen_from_narrow(row, row->format, radius, columns);
}

void hb_unsharp_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch)
{
    static const hb_unsharp_stages_t stages = { hb_unsharp_sum_narrow_avx2, sharpen_narrow, hb_unsharp_sum_wide_avx2,
                                                hb_unsharp_sharpen_wide_avx2 };
    hb_unsharp_rows_run(&stages, (const hb_unsharp_plan_t *)base, src, dst, (hb_span_t){ first, end }, scratch);
}
