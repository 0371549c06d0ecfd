#include "kernels/neon.h"
#include "kernels/scale/lines.h"

/* Eight products, summed apart. */
static inline int32x4x2_t add_products(int32x4x2_t sums, int16x8_t a, int16x8_t b)
{
    return (
        int32x4x2_t){ { vmlal_s16(sums.val[0], vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(sums.val[1], a, b) } };
}

static inline int32x4x2_t start_sums(int32_t value)
{
    return (int32x4x2_t){ { vdupq_n_s32(value), vdupq_n_s32(value) } };
}

HB_SPECIALISED void filter_samples(hb_scale_rows_t rows, hb_format_t format, int16_t *mid)
{
    const int pair_count = HB_DIVIDE_UP(rows.taps, 2);
    for (ptrdiff_t x = 0; x < rows.count; x += 16) {
        int32x4x2_t low = start_sums(1 << (format.depth - 1)), high = low;
        for (int k = 0; k < pair_count; k++) {
#pragma GCC unroll 2
            for (int i = 0; i < 2; i++) {
                const int16x8_t weight = vld1q_dup_s16(&rows.pairs[k].weights[i]);
                const uint16x8x2_t samples = hb_load_samples(rows.pairs[k].rows[i], x, format);
                low = add_products(low, vreinterpretq_s16_u16(samples.val[0]), weight);
                high = add_products(high, vreinterpretq_s16_u16(samples.val[1]), weight);
            }
        }
        vst1q_s16(mid + x, hb_shift_to_words(low.val[0], low.val[1], format.depth));
        vst1q_s16(mid + x + 8, hb_shift_to_words(high.val[0], high.val[1], format.depth));
    }
}

static void filter_columns(const hb_scale_rows_t *rows, int16_t *mid)
{
    if (rows->format.depth == 8)
        filter_samples(*rows, (hb_format_t){ .depth = 8 }, mid);
    else
        filter_samples(*rows, rows->format, mid);
}

static void deinterleave(const int16_t *both, int width, int16_t *cb, int16_t *cr)
{
    for (ptrdiff_t x = 0; x < width; x += 8) {
        const int16x8x2_t split = vld2q_s16(both + 2 * x);
        vst1q_s16(cb + x, split.val[0]);
        vst1q_s16(cr + x, split.val[1]);
    }
}

typedef struct pass {
    hb_scale_lines_t mid, out;
    int32_t bias;
    int shift;
} pass_t;

/* Four sums for each of the lines. */
typedef struct sums {
    int32x4_t line[HB_SCALE_LINES];
} sums_t;

/* A vector is one lane of a window. */
HB_SPECIALISED sums_t sum_lane(hb_scale_lines_t mid, const uint8_t *at, int lane, int lane_outputs, int steps)
{
    const hb_scale_window_t *window = (const hb_scale_window_t *)at;
    const uint8x16_t shuffle = vld1q_u8(window->shuffle[lane]);
    const int16_t *words = mid.data + window->first[lane];
    int32x4x2_t products[HB_SCALE_LINES] = { start_sums(0), start_sums(0), start_sums(0), start_sums(0) };
    for (int step = 0; step < steps; step++, words += HB_SCALE_LANE_WORDS / lane_outputs) {
        const int16x8_t weights = vld1q_s16(window->weights[step][lane]);
#pragma GCC unroll 4
        for (int i = 0; i < HB_SCALE_LINES; i++) {
            const uint8x16_t bytes = vreinterpretq_u8_s16(vld1q_s16(words + i * mid.stride));
            const uint8x16_t dealt = lane_outputs == 1 ? bytes : vqtbl1q_u8(bytes, shuffle);
            products[i] = add_products(products[i], vreinterpretq_s16_u8(dealt), weights);
        }
    }
    sums_t sums;
#pragma GCC unroll 4
    for (int i = 0; i < HB_SCALE_LINES; i++)
        sums.line[i] = vpaddq_s32(products[i].val[0], products[i].val[1]);
    return sums;
}

HB_SPECIALISED sums_t add_neighbours(sums_t a, sums_t b)
{
#pragma GCC unroll 4
    for (int i = 0; i < HB_SCALE_LINES; i++)
        a.line[i] = vpaddq_s32(a.line[i], b.line[i]);
    return a;
}

HB_SPECIALISED sums_t sum_four_outputs(hb_scale_lines_t mid, const uint8_t *at, int lane, int lane_outputs, int steps)
{
    const size_t size = hb_scale_window_size(steps);
    sums_t sums = sum_lane(mid, at, lane, lane_outputs, steps);
    if (lane_outputs <= 2)
        sums = add_neighbours(sums, sum_lane(mid, at + size, lane, lane_outputs, steps));
    if (lane_outputs == 1) {
        const sums_t third = sum_lane(mid, at + 2 * size, lane, 1, steps);
        sums = add_neighbours(sums, add_neighbours(third, sum_lane(mid, at + 3 * size, lane, 1, steps)));
    }
    return sums;
}

HB_SPECIALISED void filter_blocks(pass_t pass, const hb_scale_windows_t *windows, hb_span_t span, int lane_outputs)
{
    const int steps = windows->steps;
    const size_t block_size = hb_scale_block_windows(lane_outputs) * hb_scale_window_size(steps);
    const int32x4_t bias = vdupq_n_s32(pass.bias);
    for (int x = span.first; x < span.end; x += HB_SCALE_BLOCK / 2) {
        const uint8_t *at = windows->data + x / HB_SCALE_BLOCK * block_size;
        const int lane = x % HB_SCALE_BLOCK != 0;
        const sums_t a = sum_four_outputs(pass.mid, at, lane, lane_outputs, steps);
        const sums_t b = sum_four_outputs(pass.mid, at + block_size / 2, lane, lane_outputs, steps);
#pragma GCC unroll 4
        for (int i = 0; i < HB_SCALE_LINES; i++)
            vst1q_s16(pass.out.data + i * pass.out.stride + x,
                      hb_shift_to_words(vaddq_s32(a.line[i], bias), vaddq_s32(b.line[i], bias), pass.shift));
    }
}

static void filter_any_ratio(pass_t pass, const hb_scale_windows_t *windows, hb_span_t span)
{
    if (windows->lane_outputs == 4)
        filter_blocks(pass, windows, span, 4);
    else if (windows->lane_outputs == 2)
        filter_blocks(pass, windows, span, 2);
    else
        filter_blocks(pass, windows, span, 1);
}

/* For outputs that share their weights and lie `ratio` words apart: 2 with an even number of taps, or 1 with one. */
HB_SPECIALISED void filter_evenly(pass_t pass, const hb_scale_axis_t *axis, hb_span_t span, ptrdiff_t ratio)
{
    const int taps = axis->taps;
    const int16_t *weights = axis->weights + (size_t)span.first * taps;
    for (int i = 0; i < HB_SCALE_LINES; i++) {
        const int16_t *mid = pass.mid.data + i * pass.mid.stride + axis->first[span.first];
        for (int x = span.first; x < span.end; x += 8, mid += 8 * ratio) {
            int32x4x2_t sums = start_sums(pass.bias);
            if (ratio == 1)
                sums = add_products(sums, vld1q_s16(mid), vld1q_dup_s16(weights));
            for (int k = 0; ratio == 2 && k < taps; k += 2) {
                const int16x8x2_t words = vld2q_s16(mid + k);
                sums = add_products(sums, words.val[0], vld1q_dup_s16(weights + k));
                sums = add_products(sums, words.val[1], vld1q_dup_s16(weights + k + 1));
            }
            vst1q_s16(pass.out.data + i * pass.out.stride + x, hb_shift_to_words(sums.val[0], sums.val[1], pass.shift));
        }
    }
}

static void filter_lines(const hb_scale_filter_t *filter, int shift, hb_scale_lines_t mid, hb_scale_lines_t out)
{
    const pass_t pass = { mid, out, filter->bias, shift };
    const hb_scale_axis_t *axis = &filter->horizontal;
    const hb_scale_windows_t *windows = &filter->windows;
    if (windows->one_to_one) {
        filter_evenly(pass, axis, (hb_span_t){ 0, axis->outputs }, 1);
        return;
    }
    filter_any_ratio(pass, windows, (hb_span_t){ 0, windows->halving.first });
    filter_evenly(pass, axis, windows->halving, 2);
    filter_any_ratio(pass, windows, (hb_span_t){ windows->halving.end, axis->outputs });
}

static void store(const int16_t *line, const int16_t *second, int width, hb_format_t format, uint8_t *row)
{
    if (second) {
        for (ptrdiff_t x = 0; x < width; x += 8) {
            const int16x8_t cb = vld1q_s16(line + x), cr = vld1q_s16(second + x);
            hb_store_samples(row, 2 * x, format, vzip1q_s16(cb, cr), vzip2q_s16(cb, cr));
        }
    } else {
        for (ptrdiff_t x = 0; x < width; x += 16)
            hb_store_samples(row, x, format, vld1q_s16(line + x), vld1q_s16(line + x + 8));
    }
}

void hb_scale_rows_neon(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch)
{
    static const hb_scale_stages_t stages = { filter_columns, deinterleave, filter_lines, store };
    hb_scale_lines_run(&stages, (const hb_scale_plan_t *)base, src, dst, (hb_span_t){ first, end }, scratch);
}
