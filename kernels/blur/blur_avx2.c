/* Both passes add the two samples that share a weight, and then take two such weights in one multiply-add. */
#include "kernels/avx2.h"
#include "kernels/blur/plan.h"

#include <string.h>

#define BLOCK 32 /* Samples that a loop takes at once. */

typedef struct row {
    const hb_blur_filter_t *filter;
    hb_format_t format;
    int step;        /* Components in the plane. */
    hb_span_t reach; /* The samples of mid that the region needs, from a whole block on. */
    int16_t *mid;
    int y;
    /* By distance; rows beyond the plane's edges are zeros. */
    const uint8_t *above[HB_BLUR_MAX_RADIUS + 2], *below[HB_BLUR_MAX_RADIUS + 2];
} row_t;

/* The sums of 16 samples, as an unpack orders them. */
typedef struct sums {
    __m256i low, high;
} sums_t;

static inline __m256i broadcast_pair(const int16_t *weights)
{
    int32_t pair;
    memcpy(&pair, weights, sizeof pair);
    return _mm256_set1_epi32(pair);
}

static inline void add_taps(sums_t *sums, __m256i near, __m256i far, __m256i weights)
{
    sums->low = hb_add_products(sums->low, _mm256_unpacklo_epi16(near, far), weights);
    sums->high = hb_add_products(sums->high, _mm256_unpackhi_epi16(near, far), weights);
}

static inline __m256i renormalise(sums_t sums, int shift, __m256i boosts)
{
    const __m256i values = _mm256_packs_epi32(_mm256_srai_epi32(sums.low, shift), _mm256_srai_epi32(sums.high, shift));
    return _mm256_add_epi16(values, _mm256_mulhrs_epi16(values, boosts));
}

/* The block at x of the two rows at distance k, added. Bytes come as an unpack orders them. */
HB_SPECIALISED void load_rows(const row_t *row, bool bytes, int k, ptrdiff_t x, __m256i both[2])
{
    if (bytes) {
        const __m256i a = hb_load(row->above[k] + x), b = hb_load(row->below[k] + x), ones = _mm256_set1_epi8(1);
        both[0] = _mm256_maddubs_epi16(_mm256_unpacklo_epi8(a, b), ones);
        both[1] = _mm256_maddubs_epi16(_mm256_unpackhi_epi8(a, b), ones);
        return;
    }
    const __m128i shift = _mm_cvtsi32_si128(row->format.shift);
    for (ptrdiff_t i = 0; i < 2; i++)
        both[i] = _mm256_add_epi16(_mm256_srl_epi16(hb_load(row->above[k] + 2 * x + 32 * i), shift),
                                   _mm256_srl_epi16(hb_load(row->below[k] + 2 * x + 32 * i), shift));
}

HB_SPECIALISED void filter_columns(const row_t *row, bool bytes)
{
    const hb_blur_axis_t axis = row->filter->vertical;
    const int depth = bytes ? 8 : row->format.depth;
    const __m256i half = _mm256_set1_epi32(1 << (depth - 1)), boost = _mm256_set1_epi16(axis.boosts[row->y]);
    for (ptrdiff_t x = row->reach.first; x < row->reach.end; x += BLOCK) {
        sums_t first = { half, half }, second = first;
        for (int k = 0; k <= axis.radius; k += 2) {
            const __m256i weights = broadcast_pair(axis.weights + k);
            __m256i near[2], far[2];
            load_rows(row, bytes, k, x, near);
            load_rows(row, bytes, k + 1, x, far);
            add_taps(&first, near[0], far[0], weights);
            add_taps(&second, near[1], far[1], weights);
        }
        if (bytes) {
            hb_store_unpacked(row->mid + x, renormalise(first, depth, boost), renormalise(second, depth, boost));
        } else {
            hb_store(row->mid + x, renormalise(first, depth, boost));
            hb_store(row->mid + x + 16, renormalise(second, depth, boost));
        }
    }
}

static inline __m256i load_around(const int16_t *centre, ptrdiff_t distance)
{
    return _mm256_add_epi16(hb_load(centre - distance), hb_load(centre + distance));
}

HB_SPECIALISED void filter_row(const row_t *row, bool bytes, uint8_t *out)
{
    const hb_blur_axis_t axis = row->filter->horizontal;
    const ptrdiff_t step = row->step;
    const __m256i half = _mm256_set1_epi32(1 << (HB_BLUR_WEIGHT_BITS - 1));
    const __m256i to_depth = _mm256_set1_epi16((int16_t)(1 << (15 - HB_BLUR_MID_BITS + row->format.depth)));
    const __m128i shift = _mm_cvtsi32_si128(row->format.shift);
    for (ptrdiff_t x = axis.region.first & -BLOCK; x < axis.region.end; x += BLOCK) {
        const int16_t *left = row->mid + x, *right = left + 16;
        sums_t first = { half, half }, second = first;
        add_taps(&first, hb_load(left), load_around(left, step), broadcast_pair(axis.weights));
        add_taps(&second, hb_load(right), load_around(right, step), broadcast_pair(axis.weights));
        for (ptrdiff_t k = 2; k <= axis.radius; k += 2) {
            const __m256i weights = broadcast_pair(axis.weights + k);
            add_taps(&first, load_around(left, k * step), load_around(left, (k + 1) * step), weights);
            add_taps(&second, load_around(right, k * step), load_around(right, (k + 1) * step), weights);
        }
        const __m256i a =
            _mm256_mulhrs_epi16(renormalise(first, HB_BLUR_WEIGHT_BITS, hb_load(axis.boosts + x)), to_depth);
        const __m256i b =
            _mm256_mulhrs_epi16(renormalise(second, HB_BLUR_WEIGHT_BITS, hb_load(axis.boosts + x + 16)), to_depth);
        if (bytes) {
            hb_store(out + x, hb_order_packed(_mm256_packus_epi16(a, b)));
        } else {
            hb_store(out + 2 * x, _mm256_sll_epi16(a, shift));
            hb_store(out + 2 * x + 32, _mm256_sll_epi16(b, shift));
        }
    }
}

HB_SPECIALISED void blur_row(const row_t *row, bool bytes, uint8_t *out)
{
    filter_columns(row, bytes);
    memset(row->mid + row->reach.end, 0, BLOCK * sizeof *row->mid); /* The last block's overshoot. */
    filter_row(row, bytes, out);
}

static void move_to(row_t *row, const hb_picture_t *src, int plane, int y, const uint8_t *zeros)
{
    const int height = hb_plane_height(&src->shape, plane);
    row->y = y;
    for (int k = 0; k <= (row->filter->vertical.radius | 1); k++) {
        row->above[k] = y - k >= 0 ? src->data[plane] + (y - k) * src->stride[plane] : zeros;
        row->below[k] = y + k < height && k > 0 ? src->data[plane] + (y + k) * src->stride[plane] : zeros;
    }
}

static void blur_plane(const hb_blur_plan_t *plan, const hb_picture_t *src, const hb_picture_t *dst, int plane,
                       hb_span_t rows, void *scratch)
{
    const hb_format_t format = src->shape.format;
    const hb_blur_filter_t *filter = plane == 0 ? &plan->luma : &plan->chroma;
    const hb_span_t across = filter->horizontal.region, down = filter->vertical.region;
    const int step = hb_plane_components(format, plane), count = hb_plane_width(&src->shape, plane) * step;
    const int halo = filter->horizontal.radius * step;
    row_t row = {
        .filter = filter,
        .format = format,
        .step = step,
        .reach = { HB_MAX(across.first - halo, 0) & -BLOCK, HB_MIN(across.end + halo, count) },
        .mid = (int16_t *)scratch + HB_BLUR_LINE_MARGIN,
    };
    const uint8_t *zeros = (const uint8_t *)(row.mid + HB_ROUND_UP(count, BLOCK) + HB_BLUR_LINE_MARGIN);
    memset(scratch, 0, plan->base.scratch_size);

    for (int y = rows.first; y < rows.end; y++) {
        const uint8_t *in = src->data[plane] + y * src->stride[plane];
        uint8_t *out = dst->data[plane] + y * dst->stride[plane];
        if (!hb_span_has(down, y)) {
            hb_copy_row(in, out, count, format);
            continue;
        }
        move_to(&row, src, plane, y, zeros);
        if (format.depth == 8)
            blur_row(&row, true, out);
        else
            blur_row(&row, false, out);

        const size_t end = (size_t)across.end * hb_sample_bytes(format);
        hb_copy_row(in, out, across.first, format);
        hb_copy_row(in + end, out + end, count - across.end, format);
    }
}

void hb_blur_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch)
{
    const hb_format_t format = base->input.format;
    for (int plane = 0; plane < hb_plane_count(format); plane++)
        blur_plane((const hb_blur_plan_t *)base, src, dst, plane, hb_band_rows(format, plane, first, end), scratch);
}
