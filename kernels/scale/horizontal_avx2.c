#include "kernels/scale/stages_avx2.h"

typedef struct pass {
    const hb_scale_filter_t *filter;
    hb_scale_lines_t mid, out;
    __m256i bias, shift;
} pass_t;

/* Eight sums for each of the lines. */
typedef struct sums {
    __m256i line[HB_SCALE_LINES];
} sums_t;

static inline __m256i pack_sums(const pass_t *pass, __m256i a, __m256i b)
{
    return _mm256_packs_epi32(_mm256_srav_epi32(a, pass->shift), _mm256_srav_epi32(b, pass->shift));
}

HB_SPECIALISED sums_t sum_window(hb_scale_lines_t mid, const uint8_t *at, int lane_outputs, int steps, __m256i start)
{
    const hb_scale_window_t *window = (const hb_scale_window_t *)at;
    const __m256i shuffle = hb_load(window->shuffle);
    const int16_t *low = mid.data + window->first[0], *high = mid.data + window->first[1];
    sums_t sums = { { start, start, start, start } };
#pragma GCC unroll 4
    for (int step = 0; step < steps; step++) {
        const __m256i weights = hb_load(window->weights[step]);
#pragma GCC unroll 4
        for (int i = 0; i < HB_SCALE_LINES; i++) {
            const __m256i words = hb_load_lanes(low + i * mid.stride, high + i * mid.stride);
            const __m256i dealt = lane_outputs == 1 ? words : _mm256_shuffle_epi8(words, shuffle);
            sums.line[i] = hb_add_products(sums.line[i], dealt, weights);
        }
        low += HB_SCALE_LANE_WORDS / lane_outputs;
        high += HB_SCALE_LANE_WORDS / lane_outputs;
    }
    return sums;
}

HB_SPECIALISED sums_t add_neighbours(sums_t a, sums_t b)
{
#pragma GCC unroll 4
    for (int i = 0; i < HB_SCALE_LINES; i++)
        a.line[i] = _mm256_hadd_epi32(a.line[i], b.line[i]);
    return a;
}

HB_SPECIALISED sums_t sum_two_windows(hb_scale_lines_t mid, const uint8_t *at, int lane_outputs, int steps,
                                      __m256i start)
{
    const sums_t first = sum_window(mid, at, lane_outputs, steps, start);
    return add_neighbours(first, sum_window(mid, at + hb_scale_window_size(steps), lane_outputs, steps, start));
}

/* Where an output is spread over several sums, only one of them starts with the bias. */
HB_SPECIALISED sums_t sum_half_block(const pass_t *pass, const uint8_t *at, int lane_outputs, int steps)
{
    const __m256i zero = _mm256_setzero_si256();
    if (lane_outputs == 4)
        return sum_window(pass->mid, at, 4, steps, pass->bias);
    if (lane_outputs == 2)
        return sum_two_windows(pass->mid, at, 2, steps, _mm256_blend_epi32(zero, pass->bias, 0x55));
    const __m256i start = _mm256_blend_epi32(zero, pass->bias, 0x11);
    const sums_t first = sum_two_windows(pass->mid, at, 1, steps, start);
    return add_neighbours(first, sum_two_windows(pass->mid, at + 2 * hb_scale_window_size(steps), 1, steps, start));
}

HB_SPECIALISED void filter_blocks(pass_t pass, hb_span_t span, int lane_outputs, int steps)
{
    const size_t block_size = hb_scale_block_windows(lane_outputs) * hb_scale_window_size(steps);
    const uint8_t *at = pass.filter->windows.data + span.first / HB_SCALE_BLOCK * block_size;
    for (int x = span.first; x < span.end; x += HB_SCALE_BLOCK, at += block_size) {
        hb_scale_prefetch_output(pass.out, x / HB_SCALE_BLOCK % HB_SCALE_LINES, x);
        const sums_t a = sum_half_block(&pass, at, lane_outputs, steps);
        const sums_t b = sum_half_block(&pass, at + block_size / 2, lane_outputs, steps);
#pragma GCC unroll 4
        for (int i = 0; i < HB_SCALE_LINES; i++)
            hb_store(pass.out.data + i * pass.out.stride + x, pack_sums(&pass, a.line[i], b.line[i]));
    }
}

static void filter_any_ratio(const pass_t *pass, hb_span_t span)
{
    const int lane_outputs = pass->filter->windows.lane_outputs, steps = pass->filter->windows.steps;
    if (lane_outputs == 4 && steps == 2)
        filter_blocks(*pass, span, 4, 2);
    else if (lane_outputs == 4 && steps == 3)
        filter_blocks(*pass, span, 4, 3);
    else if (lane_outputs == 4)
        filter_blocks(*pass, span, 4, steps);
    else if (lane_outputs == 2 && steps == 3)
        filter_blocks(*pass, span, 2, 3);
    else if (lane_outputs == 2)
        filter_blocks(*pass, span, 2, steps);
    else
        filter_blocks(*pass, span, 1, steps);
}

/* At 2:1, neighbouring outputs take neighbouring pairs of words, which is how a plain load has them. */
HB_SPECIALISED void filter_halving(pass_t pass, hb_span_t span, int taps)
{
    const hb_scale_axis_t *axis = &pass.filter->horizontal;
    const int16_t *weights = axis->weights + (size_t)span.first * taps;
    for (int i = 0; i < HB_SCALE_LINES; i++) {
        const int16_t *mid = pass.mid.data + i * pass.mid.stride + axis->first[span.first];
        int16_t *out = pass.out.data + i * pass.out.stride;
        for (int x = span.first; x < span.end; x += HB_SCALE_BLOCK, mid += (ptrdiff_t)2 * HB_SCALE_BLOCK) {
            hb_scale_prefetch_output(pass.out, i, x);
            __m256i a = pass.bias, b = pass.bias;
#pragma GCC unroll 4
            for (int k = 0; k < taps; k += 2) {
                const __m256i pair = hb_scale_broadcast_pair(weights + k);
                a = hb_add_products(a, hb_load(mid + k), pair);
                b = hb_add_products(b, hb_load(mid + k + HB_SCALE_BLOCK), pair);
            }
            hb_store(out + x, hb_order_packed(pack_sums(&pass, a, b)));
        }
    }
}

/* At 1:1 only the gain and the bias are left. */
static void filter_one_to_one(pass_t pass)
{
    const hb_scale_axis_t *axis = &pass.filter->horizontal;
    const __m256i gain = _mm256_set1_epi32(axis->weights[0]);
    const int width = axis->outputs;
    for (int i = 0; i < HB_SCALE_LINES; i++) {
        const int16_t *mid = pass.mid.data + i * pass.mid.stride + axis->first[0];
        int16_t *out = pass.out.data + i * pass.out.stride;
        for (int x = 0; x < width; x += HB_SCALE_BLOCK) {
            const __m256i words = hb_load(mid + x);
            const __m256i low = hb_add_products(pass.bias, _mm256_unpacklo_epi16(words, words), gain);
            const __m256i high = hb_add_products(pass.bias, _mm256_unpackhi_epi16(words, words), gain);
            hb_store(out + x, pack_sums(&pass, low, high));
        }
    }
}

void hb_scale_lines_avx2(const hb_scale_filter_t *filter, int shift, hb_scale_lines_t mid, hb_scale_lines_t out)
{
    const pass_t pass = { filter, mid, out, _mm256_set1_epi32(filter->bias), _mm256_set1_epi32(shift) };
    const hb_scale_axis_t *axis = &filter->horizontal;
    if (filter->windows.one_to_one) {
        filter_one_to_one(pass);
        return;
    }
    const hb_span_t halving = filter->windows.halving;
    filter_any_ratio(&pass, (hb_span_t){ 0, halving.first });
    if (axis->taps == 8)
        filter_halving(pass, halving, 8);
    else
        filter_halving(pass, halving, axis->taps);
    filter_any_ratio(&pass, (hb_span_t){ halving.end, axis->outputs });
}
