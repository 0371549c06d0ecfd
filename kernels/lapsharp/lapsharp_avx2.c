/* Sixteen samples at a time, as words. Even and odd words have their own filters, which is all that interleaved chroma
 * needs. */
#include "kernels/avx2.h"
#include "kernels/lapsharp/plan.h"
#include "kernels/sample.h"

#include <string.h>

typedef struct filters {
    __m256i side, corner, far, knight, total, gain;
    __m256i even_shift, odd_shift;
    bool wide; /* Either reaches two samples away. */
} filters_t;

typedef struct row {
    const uint8_t *src;
    ptrdiff_t stride;
    ptrdiff_t step; /* Samples from one to the next of its component. */
    ptrdiff_t count;
} row_t;

static inline __m256i alternate(int even, int odd)
{
    return _mm256_set1_epi32((int32_t)(even | (uint32_t)odd << 16));
}

static filters_t filters_of(const hb_lapsharp_filter_t *even, const hb_lapsharp_filter_t *odd)
{
    return (filters_t){
        .side = alternate(even->weights.side, odd->weights.side),
        .corner = alternate(even->weights.corner, odd->weights.corner),
        .far = alternate(even->weights.far, odd->weights.far),
        .knight = alternate(even->weights.knight, odd->weights.knight),
        .total = alternate(even->total, odd->total),
        .gain = alternate(even->gain, odd->gain),
        .even_shift = _mm256_set1_epi32(even->gain_shift),
        .odd_shift = _mm256_set1_epi32(odd->gain_shift),
        .wide = even->weights.far || odd->weights.far,
    };
}

HB_SPECIALISED __m256i load_at(row_t row, hb_format_t format, ptrdiff_t x, int right, int down)
{
    return hb_load_samples(row.src + down * row.stride, x + right * row.step, format);
}

/* As in the plain C. */
HB_SPECIALISED __m256i ring(row_t row, hb_format_t format, ptrdiff_t x, int a, int b)
{
    return _mm256_add_epi16(_mm256_add_epi16(load_at(row, format, x, a, b), load_at(row, format, x, -b, a)),
                            _mm256_add_epi16(load_at(row, format, x, -a, -b), load_at(row, format, x, b, -a)));
}

static inline __m256i add_weighted(__m256i sum, __m256i samples, __m256i weights)
{
    return _mm256_add_epi16(sum, _mm256_mullo_epi16(samples, weights));
}

/* AVX2 shifts only 32-bit lanes by counts of their own. */
static inline __m256i apply_gain(const filters_t *filters, __m256i magnitude)
{
    const __m256i product = _mm256_mulhi_epu16(magnitude, filters->gain);
    const __m256i even = _mm256_srlv_epi32(_mm256_and_si256(product, _mm256_set1_epi32(0xffff)), filters->even_shift);
    return _mm256_blend_epi16(even, _mm256_srlv_epi32(product, filters->odd_shift), 0xaa);
}

HB_SPECIALISED __m256i sharpened(const filters_t *filters, row_t row, hb_format_t format, bool wide, ptrdiff_t x)
{
    __m256i around = _mm256_mullo_epi16(ring(row, format, x, 0, 1), filters->side);
    around = add_weighted(around, ring(row, format, x, 1, 1), filters->corner);
    if (wide) {
        const __m256i knights = _mm256_add_epi16(ring(row, format, x, 1, 2), ring(row, format, x, 2, 1));
        around = add_weighted(add_weighted(around, ring(row, format, x, 0, 2), filters->far), knights, filters->knight);
    }

    const __m256i samples = load_at(row, format, x, 0, 0), centre = _mm256_mullo_epi16(samples, filters->total);
    const __m256i above = _mm256_subs_epu16(centre, around), below = _mm256_subs_epu16(around, centre);
    const __m256i change = apply_gain(filters, _mm256_or_si256(above, below));
    const __m256i negative = _mm256_cmpeq_epi16(above, _mm256_setzero_si256());
    return _mm256_add_epi16(samples, _mm256_sub_epi16(_mm256_xor_si256(change, negative), negative));
}

HB_SPECIALISED void sharpen_samples(const filters_t *filters, row_t row, hb_format_t format, bool wide,
                                    uint8_t *restrict results)
{
    for (ptrdiff_t x = 0; x < row.count; x += 16)
        hb_store_samples(results, x, format, sharpened(filters, row, format, wide, x));
}

static void sharpen_row(const filters_t *filters, row_t row, hb_format_t format, uint8_t *results)
{
    const hb_format_t bytes = { .depth = 8 };
    if (format.depth > 8)
        sharpen_samples(filters, row, format, filters->wide, results);
    else if (filters->wide)
        sharpen_samples(filters, row, bytes, true, results);
    else
        sharpen_samples(filters, row, bytes, false, results);
}

static void copy_samples(const uint8_t *src, uint8_t *dst, ptrdiff_t count, hb_format_t format)
{
    for (ptrdiff_t x = 0; x < count; x += 16)
        hb_store_samples(dst, x, format, hb_load_samples(src, x, format));
}

void hb_lapsharp_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                           void *scratch)
{
    const hb_lapsharp_plan_t *plan = (const hb_lapsharp_plan_t *)base;
    const hb_format_t format = base->input.format;
    const ptrdiff_t size = hb_sample_bytes(format);

    for (int plane = 0; plane < hb_plane_count(format); plane++) {
        const ptrdiff_t step = hb_plane_components(format, plane), border = HB_LAPSHARP_BORDER * step;
        const ptrdiff_t count = step * hb_plane_width(&base->input, plane), inner = count - 2 * border;
        const filters_t filters = filters_of(&plan->component[plane], &plan->component[plane + step - 1]);
        const int inner_end = hb_plane_height(&base->input, plane) - HB_LAPSHARP_BORDER;
        const hb_span_t rows = hb_band_rows(format, plane, first, end);

        for (int y = rows.first; y < rows.end; y++) {
            const uint8_t *in = src->data[plane] + y * src->stride[plane];
            uint8_t *out = dst->data[plane] + y * dst->stride[plane];
            copy_samples(in, out, count, format);
            if (y < HB_LAPSHARP_BORDER || y >= inner_end || inner <= 0)
                continue;

            /* Vectors that start after the border may not be stored in place: the last could leave the row. */
            const row_t row = { in + border * size, (ptrdiff_t)src->stride[plane], step, inner };
            sharpen_row(&filters, row, format, scratch);
            memcpy(out + border * size, scratch, inner * size);
        }
    }
}
