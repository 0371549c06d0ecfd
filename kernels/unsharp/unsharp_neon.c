/* Every loop takes sixteen samples at a time. */
#include "kernels/neon.h"
#include "kernels/unsharp/rows.h"

static const hb_format_t bytes = { .depth = 8 };

/* The two samples at one distance, added. */
HB_SPECIALISED uint16x8x2_t load_pairs(const hb_unsharp_row_t *row, int distance, ptrdiff_t x, hb_format_t format)
{
    const uint16x8x2_t a = hb_load_samples(row->above[distance], x, format);
    const uint16x8x2_t b = hb_load_samples(row->below[distance], x, format);
    return (uint16x8x2_t){ { vaddq_u16(a.val[0], b.val[0]), vaddq_u16(a.val[1], b.val[1]) } };
}

static inline uint32x4x4_t start_sums(int shift)
{
    const uint32x4_t half = vdupq_n_u32(1U << shift >> 1);
    return (uint32x4x4_t){ { half, half, half, half } };
}

static inline uint32x4x4_t add_products(uint32x4x4_t sums, uint16x8_t low, uint16x8_t high, uint16_t weight)
{
    return (uint32x4x4_t){
        { vmlal_n_u16(sums.val[0], vget_low_u16(low), weight), vmlal_high_n_u16(sums.val[1], low, weight),
          vmlal_n_u16(sums.val[2], vget_low_u16(high), weight), vmlal_high_n_u16(sums.val[3], high, weight) }
    };
}

HB_SPECIALISED void sum_narrow_columns(const hb_unsharp_row_t *row, hb_format_t format, int radius,
                                       uint16_t *restrict columns)
{
    for (ptrdiff_t x = 0; x < row->count; x += 16) {
        uint16x8_t low = vdupq_n_u16(0), high = low;
#pragma GCC unroll 4
        for (int k = 0; k <= radius; k++) {
            const uint16x8x2_t pairs = load_pairs(row, k, x, format);
            const uint16_t weight = hb_unsharp_pair_weight(&row->filter->vertical, k);
            low = vmlaq_n_u16(low, pairs.val[0], weight);
            high = vmlaq_n_u16(high, pairs.val[1], weight);
        }
        vst1q_u16(columns + x, low);
        vst1q_u16(columns + x + 8, high);
    }
}

static void sum_narrow(const hb_unsharp_row_t *row, uint16_t *columns)
{
    const int radius = row->filter->vertical.radius;
    if (row->format.depth == 8 && radius == HB_UNSHARP_USUAL_RADIUS)
        sum_narrow_columns(row, bytes, HB_UNSHARP_USUAL_RADIUS, columns);
    else
        sum_narrow_columns(row, row->format, radius, columns);
}

static void sum_wide(const hb_unsharp_row_t *row, uint32_t *columns)
{
    const hb_unsharp_filter_t filter = *row->filter;
    for (ptrdiff_t x = 0; x < row->count; x += 16) {
        uint32x4x4_t sums = start_sums(filter.column_shift);
        for (int k = 0; k <= filter.vertical.radius; k++) {
            const uint16x8x2_t pairs = load_pairs(row, k, x, row->format);
            sums = add_products(sums, pairs.val[0], pairs.val[1], hb_unsharp_pair_weight(&filter.vertical, k));
        }
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < 4; i++)
            vst1q_u32(columns + x + 4 * i, vshlq_u32(sums.val[i], vdupq_n_s32(-filter.column_shift)));
    }
}

/* Stores sixteen samples, given the sums that their blur comes from. */
HB_SPECIALISED void sharpen(const hb_unsharp_row_t *row, hb_format_t format, ptrdiff_t x, uint32x4x4_t sums)
{
    const uint16x8x2_t samples = hb_load_samples(row->above[0], x, format);
    const int32x4_t shift = vdupq_n_s32(-row->filter->blur_shift);
    int16x8_t sharp[2];
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < 2; i++) {
        const uint16x8_t blur = vuzp1q_u16(vreinterpretq_u16_u32(vshlq_u32(sums.val[2 * i], shift)),
                                           vreinterpretq_u16_u32(vshlq_u32(sums.val[2 * i + 1], shift)));
        const int16x8_t detail = vreinterpretq_s16_u16(vsubq_u16(samples.val[i], blur));
        const int16x8_t doubled_part = vqdmulhq_n_s16(detail, row->fraction);
        const int16x8_t change = vsraq_n_s16(vmulq_n_s16(detail, row->whole), doubled_part, 1);
        sharp[i] = vmlaq_n_s16(vreinterpretq_s16_u16(samples.val[i]), change, (int16_t)row->filter->sign);
    }
    if (row->only_cr) {
        const uint16x8_t cb = vreinterpretq_u16_u32(vdupq_n_u32(0xffff));
        const uint16x8x2_t kept = hb_load_samples(row->dst, x, format);
        sharp[0] = vbslq_s16(cb, vreinterpretq_s16_u16(kept.val[0]), sharp[0]);
        sharp[1] = vbslq_s16(cb, vreinterpretq_s16_u16(kept.val[1]), sharp[1]);
    }
    hb_store_samples(row->dst, x, format, sharp[0], sharp[1]);
}

HB_SPECIALISED void sharpen_from_narrow(const hb_unsharp_row_t *row, hb_format_t format, int radius,
                                        const uint16_t *columns)
{
    const hb_unsharp_filter_t filter = *row->filter;
    for (ptrdiff_t x = 0; x < row->count; x += 16) {
        uint32x4x4_t sums = start_sums(filter.blur_shift);
#pragma GCC unroll 7
        for (int k = -radius; k <= radius; k++) {
            const uint16_t *at = columns + x + k * row->step;
            sums = add_products(sums, vld1q_u16(at), vld1q_u16(at + 8), filter.horizontal.weights[k < 0 ? -k : k]);
        }
        sharpen(row, format, x, sums);
    }
}

static void sharpen_narrow(const hb_unsharp_row_t *row, const uint16_t *columns)
{
    const int radius = row->filter->horizontal.radius;
    if (row->format.depth == 8 && radius == HB_UNSHARP_USUAL_RADIUS)
        sharpen_from_narrow(row, bytes, HB_UNSHARP_USUAL_RADIUS, columns);
    else
        sharpen_from_narrow(row, row->format, radius, columns);
}

static void sharpen_wide(const hb_unsharp_row_t *row, const uint32_t *columns)
{
    const hb_unsharp_filter_t filter = *row->filter;
    for (ptrdiff_t x = 0; x < row->count; x += 16) {
        uint32x4x4_t sums = start_sums(filter.blur_shift);
        for (int k = 0; k <= filter.horizontal.radius; k++) {
            const uint32_t *left = columns + x - k * row->step, *right = columns + x + k * row->step;
            const uint32_t weight = hb_unsharp_pair_weight(&filter.horizontal, k);
#pragma GCC unroll 4
            for (ptrdiff_t i = 0; i < 4; i++)
                sums.val[i] =
                    vmlaq_n_u32(sums.val[i], vaddq_u32(vld1q_u32(left + 4 * i), vld1q_u32(right + 4 * i)), weight);
        }
        sharpen(row, row->format, x, sums);
    }
}

void hb_unsharp_rows_neon(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch)
{
    static const hb_unsharp_stages_t stages = { sum_narrow, sharpen_narrow, sum_wide, sharpen_wide };
    hb_unsharp_rows_run(&stages, (const hb_unsharp_plan_t *)base, src, dst, (hb_span_t){ first, end }, scratch);
}
