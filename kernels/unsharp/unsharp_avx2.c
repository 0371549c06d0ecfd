/* The masks are symmetric, so each pass takes the two samples at one distance together; the centre is paired with
 * itself at half its weight, which is always even. Column sums are kept in 16 bits ("narrow") where they fit. */
#include "kernels/avx2.h"
#include "kernels/unsharp/plan.h"

#include <string.h>

/* The default size, for which the loops are unrolled. */
#define USUAL_RADIUS 3

/* Narrow sums are stored less this, as the multiply-add is signed. */
#define NARROW_OFFSET 32768

typedef struct row {
    const hb_unsharp_filter_t *filter;
    hb_format_t format;
    ptrdiff_t count; /* Samples. */
    ptrdiff_t step;  /* Samples from one to the next of its component. */
    bool only_cr;    /* Keep the Cb that is already in `dst`. */
    const uint8_t *above[HB_UNSHARP_MAX_RADIUS + 1], *below[HB_UNSHARP_MAX_RADIUS + 1]; /* By distance. */
    uint8_t *dst;
} row_t;

static inline int16_t pair_weight(const hb_unsharp_axis_t *axis, int distance)
{
    return (int16_t)(distance == 0 ? axis->weights[0] / 2 : axis->weights[distance]);
}

HB_SPECIALISED __m256i load_samples(const uint8_t *row, ptrdiff_t x, hb_format_t format)
{
    if (format.depth == 8)
        return _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(row + x)));
    return _mm256_srl_epi16(hb_load(row + 2 * x), _mm_cvtsi32_si128(format.shift));
}

HB_SPECIALISED void sum_narrow_byte_columns(const row_t *row, int radius, int16_t *columns)
{
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    for (int k = 0; k <= radius; k++)
        weights[k] = _mm256_set1_epi8((char)pair_weight(&row->filter->vertical, k));
    for (ptrdiff_t x = 0; x < row->count; x += 32) {
        __m256i low = _mm256_set1_epi16(-NARROW_OFFSET), high = low;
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
        weights[k] = _mm256_set1_epi16(pair_weight(axis, k));
}

static void sum_narrow_word_columns(const row_t *row, int16_t *columns)
{
    const hb_format_t format = row->format;
    const int radius = row->filter->vertical.radius;
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    spread_weights(&row->filter->vertical, weights);
    for (ptrdiff_t x = 0; x < row->count; x += 16) {
        __m256i sum = _mm256_set1_epi16(-NARROW_OFFSET);
        for (int k = 0; k <= radius; k++) {
            const __m256i a = load_samples(row->above[k], x, format), b = load_samples(row->below[k], x, format);
            sum = _mm256_add_epi16(sum, _mm256_mullo_epi16(_mm256_add_epi16(a, b), weights[k]));
        }
        hb_store(columns + x, sum);
    }
}

static void sum_wide_columns(const row_t *row, uint32_t *columns)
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
            const __m256i a = load_samples(row->above[k], x, format), b = load_samples(row->below[k], x, format);
            low = hb_add_products(low, _mm256_unpacklo_epi16(a, b), weights[k]);
            high = hb_add_products(high, _mm256_unpackhi_epi16(a, b), weights[k]);
        }
        hb_store_unpacked(columns + x, _mm256_srlv_epi32(low, shift), _mm256_srlv_epi32(high, shift));
    }
}

HB_SPECIALISED void repeat_edges(const row_t *row, void *columns, ptrdiff_t sum_size)
{
    const ptrdiff_t size = row->step * sum_size;
    uint8_t *first = columns, *last = first + row->count * sum_size - size;
    for (int k = 1; k <= row->filter->horizontal.radius; k++) {
        for (ptrdiff_t i = 0; i < size; i += sum_size) {
            memcpy(first - k * size + i, first + i, sum_size);
            memcpy(last + k * size + i, last + i, sum_size);
        }
    }
}

/* All that the last step needs, apart from the row so that it can stay in registers. */
typedef struct finish {
    const uint8_t *src;
    uint8_t *dst;
    hb_format_t format;
    bool only_cr;
    __m256i whole, fraction; /* amount_q16 = whole * 65536 + fraction, with a signed fraction. */
} finish_t;

static inline finish_t finish_for(const row_t *row, hb_format_t format)
{
    const int amount = row->filter->amount_q16, whole = (amount + 32768) >> 16;
    const finish_t finish = {
        .src = row->above[0],
        .dst = row->dst,
        .format = format,
        .only_cr = row->only_cr,
        .whole = _mm256_set1_epi16((int16_t)whole),
        .fraction = _mm256_set1_epi16((int16_t)(amount - whole * 65536)),
    };
    return finish;
}

HB_SPECIALISED void sharpen(const finish_t *finish, ptrdiff_t x, __m256i blur)
{
    const __m256i samples = load_samples(finish->src, x, finish->format);
    const __m256i detail = _mm256_sub_epi16(samples, blur);
    __m256i sharp = _mm256_add_epi16(samples, _mm256_mullo_epi16(detail, finish->whole));
    sharp = _mm256_add_epi16(sharp, _mm256_mulhi_epi16(detail, finish->fraction));
    if (finish->only_cr)
        sharp = _mm256_blend_epi16(load_samples(finish->dst, x, finish->format), sharp, 0xaa);
    if (finish->format.depth == 8)
        _mm_storeu_si128((void *)(finish->dst + x),
                         _mm_packus_epi16(_mm256_castsi256_si128(sharp), _mm256_extracti128_si256(sharp, 1)));
    else
        hb_store(finish->dst + 2 * x, hb_clip_to_words(sharp, finish->format));
}

HB_SPECIALISED void sharpen_from_narrow(const row_t *row, hb_format_t format, int radius, const int16_t *columns)
{
    const finish_t finish = finish_for(row, format);
    const ptrdiff_t count = row->count, step = row->step;
    const uint32_t half = 1U << row->filter->blur_shift >> 1;
    const __m256i start = _mm256_set1_epi32((int)(half + ((uint32_t)NARROW_OFFSET << row->filter->horizontal.bits)));
    const __m256i shift = _mm256_set1_epi32(row->filter->blur_shift);
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    for (int k = 0; k <= radius; k++)
        weights[k] = _mm256_set1_epi16(pair_weight(&row->filter->horizontal, k));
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

static void sharpen_from_wide(const row_t *row, const uint32_t *columns)
{
    const finish_t finish = finish_for(row, row->format);
    const ptrdiff_t count = row->count, step = row->step;
    const int radius = row->filter->horizontal.radius;
    const __m256i half = _mm256_set1_epi32(1 << row->filter->blur_shift >> 1);
    const __m256i shift = _mm256_set1_epi32(row->filter->blur_shift);
    __m256i weights[HB_UNSHARP_MAX_RADIUS + 1];
    for (int k = 0; k <= radius; k++)
        weights[k] = _mm256_set1_epi32(pair_weight(&row->filter->horizontal, k));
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

static void filter_narrow(const row_t *row, int16_t *columns)
{
    const int radius_x = row->filter->horizontal.radius, radius_y = row->filter->vertical.radius;
    const bool bytes = row->format.depth == 8;
    if (!bytes)
        sum_narrow_word_columns(row, columns);
    else if (radius_y == USUAL_RADIUS)
        sum_narrow_byte_columns(row, USUAL_RADIUS, columns);
    else
        sum_narrow_byte_columns(row, radius_y, columns);

    repeat_edges(row, columns, sizeof *columns);
    if (bytes && radius_x == USUAL_RADIUS)
        sharpen_from_narrow(row, (hb_format_t){ .depth = 8 }, USUAL_RADIUS, columns);
    else
        sharpen_from_narrow(row, row->format, radius_x, columns);
}

static void filter_wide(const row_t *row, uint32_t *columns)
{
    sum_wide_columns(row, columns);
    repeat_edges(row, columns, sizeof *columns);
    sharpen_from_wide(row, columns);
}

static void filter_plane(row_t *row, const hb_picture_t *src, const hb_picture_t *dst, int plane, hb_span_t rows,
                         void *columns)
{
    const hb_unsharp_axis_t *vertical = &row->filter->vertical;
    const int last = hb_plane_height(&src->shape, plane) - 1;
    for (int y = rows.first; y < rows.end; y++) {
        row->above[0] = row->below[0] = src->data[plane] + y * src->stride[plane];
        for (int k = 1; k <= vertical->radius; k++) {
            row->above[k] = src->data[plane] + HB_MAX(y - k, 0) * src->stride[plane];
            row->below[k] = src->data[plane] + HB_MIN(y + k, last) * src->stride[plane];
        }
        row->dst = dst->data[plane] + y * dst->stride[plane];
        if (row->filter->amount_q16 == 0 && !row->only_cr && row->format.shift == 0)
            memcpy(row->dst, row->above[0], hb_plane_row_bytes(&src->shape, plane));
        else if (row->format.depth + vertical->bits <= 16)
            filter_narrow(row, columns);
        else
            filter_wide(row, columns);
    }
}

static bool same_filter(const hb_unsharp_filter_t *a, const hb_unsharp_filter_t *b)
{
    return a->amount_q16 == b->amount_q16 && a->vertical.radius == b->vertical.radius &&
           a->horizontal.radius == b->horizontal.radius;
}

void hb_unsharp_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch)
{
    const hb_unsharp_filter_t *filters = ((const hb_unsharp_plan_t *)base)->component;
    const hb_format_t format = base->input.format;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        /* Interleaved Cr is filtered along with Cb, and done again if its mask is another. */
        const int plane = HB_MIN(component, hb_plane_count(format) - 1);
        row_t row = { .filter = &filters[component], .format = format, .only_cr = component != plane };
        if (row.only_cr && same_filter(row.filter, &filters[plane]))
            break;
        row.step = hb_plane_components(format, plane);
        row.count = row.step * hb_plane_width(&base->input, plane);
        filter_plane(&row, src, dst, plane, hb_band_rows(format, plane, first, end),
                     (uint32_t *)scratch + HB_UNSHARP_MARGIN);
    }
}
