#include "kernels/sample.h"

#include "kernels/avx2.h"
#include "kernels/stretch/plan.h"

/* A stretch_line_t in every word. Only the product's high words count, so it is made of two 16-bit products. */
typedef struct line {
    __m256i in_min, in_max, out_min, out_max;
    __m256i gain_low, gain_high, offset_high;
    __m256i carries_above; /* A low word of the product above this, both biased to signed, carries into the high. */
    __m256i middle;
} line_t;

static inline __m256i words(uint32_t value)
{
    return _mm256_set1_epi16((int16_t)value);
}

static line_t spread(stretch_line_t line, int middle)
{
    return (line_t){
        .in_min = words(line.in_min),
        .in_max = words(line.in_max),
        .out_min = words(line.out_min),
        .out_max = words(line.out_max),
        .gain_low = words(line.gain),
        .gain_high = words(line.gain >> 16),
        .offset_high = words(line.offset >> 16),
        .carries_above = words(~line.offset ^ 0x8000),
        .middle = words(middle),
    };
}

static inline __m256i map_words(const line_t *line, __m256i in)
{
    in = _mm256_max_epu16(_mm256_min_epu16(in, line->in_max), line->in_min);
    const __m256i low = _mm256_xor_si256(_mm256_mullo_epi16(in, line->gain_low), words(0x8000));
    __m256i high = _mm256_add_epi16(_mm256_mulhi_epu16(in, line->gain_low), _mm256_mullo_epi16(in, line->gain_high));
    high = _mm256_sub_epi16(_mm256_add_epi16(high, line->offset_high), _mm256_cmpgt_epi16(low, line->carries_above));
    const __m256i out = _mm256_add_epi16(_mm256_srai_epi16(high, GAIN_BITS - 16), line->middle);
    return _mm256_min_epi16(_mm256_max_epi16(out, line->out_min), line->out_max);
}

static inline __m256i map_bytes(const line_t *line, __m256i in)
{
    const __m256i even = map_words(line, _mm256_and_si256(in, words(0xff)));
    return _mm256_or_si256(even, _mm256_slli_epi16(map_words(line, _mm256_srli_epi16(in, 8)), 8));
}

void hb_stretch_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch)
{
    (void)scratch;
    const stretch_state_t *state = hb_inputs_of(src)->state;
    const hb_format_t format = base->input.format;
    const __m128i shift = _mm_cvtsi32_si128(format.shift);
    for (int plane = 0; plane < hb_plane_count(format); plane++) {
        const line_t line = spread(state->lines[plane > 0], base->tally_count / 2);
        const size_t size = hb_plane_row_bytes(&base->input, plane);
        const hb_span_t rows = hb_band_rows(format, plane, first, end);
        for (int y = rows.first; y < rows.end; y++) {
            const uint8_t *in = src->data[plane] + y * src->stride[plane];
            uint8_t *out = dst->data[plane] + y * dst->stride[plane];
            if (format.depth > 8)
                for (size_t x = 0; x < size; x += sizeof(__m256i))
                    hb_store(out + x,
                             _mm256_sll_epi16(map_words(&line, _mm256_srl_epi16(hb_load(in + x), shift)), shift));
            else
                for (size_t x = 0; x < size; x += sizeof(__m256i))
                    hb_store(out + x, map_bytes(&line, hb_load(in + x)));
        }
    }
}
