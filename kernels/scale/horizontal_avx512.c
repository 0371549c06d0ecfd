#include "kernels/scale/stages_avx512.h"

#define BLOCK HB_SCALE_WIDE_WORDS

/* Of the windows, in constants where a loop is specialised. */
typedef struct layout {
    int outputs, steps;
    bool one_load;
} layout_t;

typedef struct pass {
    hb_scale_wide_windows_t windows;
    hb_scale_lines_t mid, out;
    __m512i bias, shift;
} pass_t;

/* Sixteen sums for each of the lines. */
typedef struct sums {
    __m512i line[HB_SCALE_LINES];
} sums_t;

static inline __m512i pack_sums(const pass_t *pass, __m512i a, __m512i b)
{
    return hb_order_packed_512(
        _mm512_packs_epi32(_mm512_srav_epi32(a, pass->shift), _mm512_srav_epi32(b, pass->shift)));
}

/* Where an output is spread over several sums, only one of them starts with the bias. */
HB_SPECIALISED sums_t sum_window(const pass_t *pass, size_t index, layout_t layout)
{
    const int outputs = layout.outputs, taps = HB_SCALE_WIDE_WORDS / outputs;
    const hb_scale_wide_window_t *window =
        (const void *)(pass->windows.data + index * hb_scale_wide_window_size(layout.steps));
    __m512i shuffle = hb_load_512(window->shuffle);
    const __m512i start = _mm512_maskz_mov_epi32(outputs == 16 ? 0xffff : outputs == 8 ? 0x5555 : 0x1111, pass->bias);
    const int16_t *words = pass->mid.data + pass->windows.first[index];
    sums_t sums = { { start, start, start, start } };
#pragma GCC unroll 4
    for (int step = 0; step < layout.steps; step++) {
        const __m512i weights = hb_load_512(window->weights[step]);
#pragma GCC unroll 4
        for (int i = 0; i < HB_SCALE_LINES; i++) {
            const __m512i dealt = _mm512_permutexvar_epi8(shuffle, hb_load_512(words + i * pass->mid.stride));
            sums.line[i] = _mm512_dpwssd_epi32(sums.line[i], dealt, weights);
        }
        if (layout.one_load)
            shuffle = _mm512_add_epi8(shuffle, _mm512_set1_epi8((char)(2 * taps)));
        else
            words += taps;
    }
    return sums;
}

HB_SPECIALISED sums_t add_neighbours(sums_t a, sums_t b)
{
    const __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const __m512i odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
#pragma GCC unroll 4
    for (int i = 0; i < HB_SCALE_LINES; i++)
        a.line[i] = _mm512_add_epi32(_mm512_permutex2var_epi32(a.line[i], even, b.line[i]),
                                     _mm512_permutex2var_epi32(a.line[i], odd, b.line[i]));
    return a;
}

HB_SPECIALISED sums_t sum_two_windows(const pass_t *pass, size_t index, layout_t layout)
{
    const sums_t first = sum_window(pass, index, layout);
    return add_neighbours(first, sum_window(pass, index + 1, layout));
}

HB_SPECIALISED sums_t sum_half_block(const pass_t *pass, size_t x, layout_t layout)
{
    if (layout.outputs == 16)
        return sum_window(pass, x / 16, layout);
    if (layout.outputs == 8)
        return sum_two_windows(pass, x / 8, layout);
    const sums_t first = sum_two_windows(pass, x / 4, layout);
    return add_neighbours(first, sum_two_windows(pass, x / 4 + 2, layout));
}

HB_SPECIALISED void filter_blocks(pass_t pass, hb_span_t span, layout_t layout)
{
    for (int x = span.first; x < span.end; x += BLOCK) {
        const sums_t a = sum_half_block(&pass, x, layout);
        const sums_t b = sum_half_block(&pass, x + BLOCK / 2, layout);
#pragma GCC unroll 4
        for (int i = 0; i < HB_SCALE_LINES; i++) {
            hb_scale_prefetch_output(pass.out, i, x);
            hb_store_512(pass.out.data + i * pass.out.stride + x, pack_sums(&pass, a.line[i], b.line[i]));
        }
    }
}

static void filter_any_ratio(const pass_t *pass, hb_span_t span)
{
    const int outputs = pass->windows.outputs, steps = pass->windows.steps;
    const bool one_load = pass->windows.one_load;
    if (outputs == 16 && steps == 2 && one_load)
        filter_blocks(*pass, span, (layout_t){ 16, 2, true });
    else if (outputs == 16 && steps == 3 && one_load)
        filter_blocks(*pass, span, (layout_t){ 16, 3, true });
    else if (outputs == 16)
        filter_blocks(*pass, span, (layout_t){ 16, steps, false });
    else if (outputs == 8 && steps == 3)
        filter_blocks(*pass, span, (layout_t){ 8, 3, false });
    else if (outputs == 8)
        filter_blocks(*pass, span, (layout_t){ 8, steps, false });
    else
        filter_blocks(*pass, span, (layout_t){ 4, steps, false });
}

#define HALVING_TAPS 8

/* At 2:1, neighbouring outputs take neighbouring pairs of words, which is how a plain load has them. */
static void filter_halving(pass_t pass, const hb_scale_axis_t *axis, hb_span_t span)
{
    __m512i weights[HALVING_TAPS / 2];
    for (int k = 0; k < HALVING_TAPS; k += 2)
        weights[k / 2] = hb_scale_broadcast_pair_512(axis->weights + (size_t)span.first * HALVING_TAPS + k);
    for (int i = 0; i < HB_SCALE_LINES; i++) {
        const int16_t *mid = pass.mid.data + i * pass.mid.stride + axis->first[span.first];
        int16_t *out = pass.out.data + i * pass.out.stride;
        for (int x = span.first; x < span.end; x += BLOCK, mid += (ptrdiff_t)2 * BLOCK) {
            hb_scale_prefetch_output(pass.out, i, x);
            __m512i a = pass.bias, b = pass.bias;
#pragma GCC unroll 4
            for (int k = 0; k < HALVING_TAPS; k += 2) {
                a = _mm512_dpwssd_epi32(a, hb_load_512(mid + k), weights[k / 2]);
                b = _mm512_dpwssd_epi32(b, hb_load_512(mid + k + BLOCK), weights[k / 2]);
            }
            hb_store_512(out + x, pack_sums(&pass, a, b));
        }
    }
}

void hb_scale_lines_avx512(const hb_scale_filter_t *filter, int shift, hb_scale_lines_t mid, hb_scale_lines_t out)
{
    if (!filter->wide_windows.data) {
        hb_scale_lines_avx2(filter, shift, mid, out);
        return;
    }
    const pass_t pass = { filter->wide_windows, mid, out, _mm512_set1_epi32(filter->bias), _mm512_set1_epi32(shift) };
    const hb_scale_axis_t *axis = &filter->horizontal;
    const hb_span_t run = filter->windows.halving;
    const hb_span_t halving = { HB_ROUND_UP(run.first, BLOCK), run.end - run.end % BLOCK };
    if (axis->taps == HALVING_TAPS && halving.first < halving.end) {
        filter_any_ratio(&pass, (hb_span_t){ 0, halving.first });
        filter_halving(pass, axis, halving);
        filter_any_ratio(&pass, (hb_span_t){ halving.end, axis->outputs });
    } else {
        filter_any_ratio(&pass, (hb_span_t){ 0, axis->outputs });
    }
}
