/* Each 32-bit lane is one block of four pixels. A gather fetches both of the nodes that a level lies between. */
#include "kernels/avx2.h"
#include "kernels/color/plan.h"

#define BLOCKS 8

typedef struct triangle {
    __m256i column[3];
    __m256i weight[3]; /* In both words of the lane. */
} triangle_t;

typedef struct constants {
    const int16_t *values;
    __m128i input_shift, shift;
    __m256i slope, inner_slope, half, max;
} constants_t;

static inline __m256i all(int value)
{
    return _mm256_set1_epi32(value);
}

static inline __m256i low_words(__m256i pairs)
{
    return _mm256_and_si256(pairs, all(0xffff));
}

static inline __m256i high_words(__m256i pairs)
{
    return _mm256_srli_epi32(pairs, 16);
}

static inline __m256i pair(__m256i low, __m256i high)
{
    return _mm256_or_si256(low, _mm256_slli_epi32(high, 16));
}

static inline __m256i to_codes(const constants_t *with, __m256i words)
{
    return _mm256_min_epu16(_mm256_srl_epi16(words, with->input_shift), _mm256_set1_epi16(HB_COLOR_INPUT_MAX));
}

static inline __m256i load_widened(const void *words)
{
    return _mm256_cvtepu16_epi32(_mm_loadu_si128(words));
}

static inline __m256i to_places(const constants_t *with, __m256i codes)
{
    const __m256i d = _mm256_sub_epi16(codes, _mm256_set1_epi16(HB_COLOR_GREY));
    const __m256i inner =
        _mm256_min_epi16(_mm256_max_epi16(d, _mm256_set1_epi16(-HB_COLOR_INNER)), _mm256_set1_epi16(HB_COLOR_INNER));
    const __m256i offset =
        _mm256_add_epi16(_mm256_mullo_epi16(d, with->slope), _mm256_mullo_epi16(inner, with->inner_slope));
    return _mm256_add_epi16(offset, _mm256_set1_epi16(HB_COLOR_MIDDLE));
}

/* `chroma` is pairs of places, of Cb and Cr. */
HB_SPECIALISED triangle_t triangle_at(__m256i chroma)
{
    const __m256i fractions = _mm256_and_si256(chroma, _mm256_set1_epi16(HB_COLOR_PLACE_STEP - 1));
    const __m256i b = low_words(fractions), r = high_words(fractions);
    const __m256i larger = _mm256_max_epi32(b, r), smaller = _mm256_min_epi32(b, r);
    const __m256i most = pair(larger, larger), least = pair(smaller, smaller);

    const __m256i first = _mm256_madd_epi16(_mm256_srli_epi16(chroma, HB_COLOR_PLACE_BITS),
                                            all(HB_COLOR_NEXT_CR << 16 | HB_COLOR_NEXT_CB));
    const __m256i next = _mm256_blendv_epi8(all(HB_COLOR_NEXT_CR), all(HB_COLOR_NEXT_CB), _mm256_cmpgt_epi32(b, r));
    return (triangle_t){
        { first, _mm256_add_epi32(first, next), _mm256_add_epi32(first, all(HB_COLOR_NEXT_CB + HB_COLOR_NEXT_CR)) },
        { _mm256_sub_epi16(_mm256_set1_epi16(HB_COLOR_PLACE_STEP), most), _mm256_sub_epi16(most, least), least },
    };
}

HB_SPECIALISED __m256i look_up(const constants_t *with, int component, const triangle_t *triangle, __m256i level)
{
    const void *values = with->values + component * HB_COLOR_NEXT_COMPONENT;
    const __m256i node = _mm256_srli_epi32(level, HB_COLOR_LEVEL_BITS);
    const __m256i fraction = _mm256_and_si256(level, all(HB_COLOR_LEVEL_STEP - 1));
    const __m256i along = pair(_mm256_sub_epi32(all(HB_COLOR_LEVEL_STEP), fraction), fraction);

    __m256i sum = with->half;
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        const __m256i nodes = _mm256_i32gather_epi32(values, _mm256_add_epi32(triangle->column[corner], node), 2);
        sum = hb_add_products(sum, nodes, _mm256_mullo_epi16(along, triangle->weight[corner]));
    }
    return _mm256_min_epi32(_mm256_max_epi32(_mm256_sra_epi32(sum, with->shift), _mm256_setzero_si256()), with->max);
}

/* Stores 16 words as the samples from `x` on. */
HB_SPECIALISED void store_samples(uint8_t *row, int x, __m256i words, bool deep)
{
    if (deep)
        hb_store(row + 2 * x, words);
    else
        _mm_storeu_si128((void *)(row + x),
                         _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
}

HB_SPECIALISED void map_row_pair(const constants_t *with, const hb_picture_t *src, const hb_picture_t *dst, int y,
                                 bool deep)
{
    const bool interleaved = src->shape.format.interleaved;
    const uint8_t *in_cb = src->data[1] + y * src->stride[1];
    const uint8_t *in_cr = interleaved ? in_cb : src->data[2] + y * src->stride[2];

    for (int x = 0; x < src->shape.width; x += 2 * BLOCKS) {
        const __m256i chroma =
            interleaved ? hb_load(in_cb + 2 * x) : pair(load_widened(in_cb + x), load_widened(in_cr + x));
        const triangle_t triangle = triangle_at(to_places(with, to_codes(with, chroma)));

        __m256i total = _mm256_setzero_si256();
        for (int row = 2 * y; row < 2 * y + 2; row++) {
            const __m256i luma = to_codes(with, hb_load(src->data[0] + row * src->stride[0] + 2 * x));
            const __m256i levels = _mm256_slli_epi16(luma, 2);
            const __m256i left = look_up(with, 0, &triangle, low_words(levels));
            const __m256i right = look_up(with, 0, &triangle, high_words(levels));
            store_samples(dst->data[0] + row * dst->stride[0], x, pair(left, right), deep);
            total = hb_add_products(total, luma, _mm256_set1_epi16(1));
        }

        const __m256i cb = look_up(with, 1, &triangle, total), cr = look_up(with, 2, &triangle, total);
        uint8_t *out_cb = dst->data[1] + y * dst->stride[1];
        if (deep) {
            const __m256i both = hb_order_packed(_mm256_packus_epi32(cb, cr));
            _mm_storeu_si128((void *)(out_cb + x), _mm256_castsi256_si128(both));
            _mm_storeu_si128((void *)(dst->data[2] + y * dst->stride[2] + x), _mm256_extracti128_si256(both, 1));
        } else {
            store_samples(out_cb, x, pair(cb, cr), false);
        }
    }
}

void hb_color_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch)
{
    (void)scratch;
    const hb_color_plan_t *plan = (const hb_color_plan_t *)base;
    const constants_t with = {
        .values = plan->table->data,
        .input_shift = _mm_cvtsi32_si128(src->shape.format.shift),
        .shift = _mm_cvtsi32_si128(plan->shift),
        .slope = _mm256_set1_epi16((int16_t)plan->axis.slope),
        .inner_slope = _mm256_set1_epi16((int16_t)plan->axis.inner_slope),
        .half = all(1 << (plan->shift - 1)),
        .max = all(hb_sample_max(dst->shape.format)),
    };
    for (int y = first / 2; y < end / 2; y++) {
        if (dst->shape.format.depth > 8)
            map_row_pair(&with, src, dst, y, true);
        else
            map_row_pair(&with, src, dst, y, false);
    }
}
