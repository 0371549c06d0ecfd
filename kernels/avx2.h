/* What the AVX2 variants share. */
#ifndef HB_KERNELS_AVX2_H
#define HB_KERNELS_AVX2_H

#include "kernels/vector.h"

#include <immintrin.h>

static inline __m256i hb_load(const void *at)
{
    return _mm256_loadu_si256(at);
}

static inline __m256i hb_load_lanes(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)), _mm_loadu_si128(high), 1);
}

static inline void hb_store(void *at, __m256i value)
{
    _mm256_storeu_si256(at, value);
}

/* Stores 64 bytes in order, from the low and high results of an unpack, which works lane by lane. */
static inline void hb_store_unpacked(void *at, __m256i low, __m256i high)
{
    hb_store(at, _mm256_permute2x128_si256(low, high, 0x20));
    hb_store((uint8_t *)at + 32, _mm256_permute2x128_si256(low, high, 0x31));
}

/* Puts in order the result of a pack, which works lane by lane. */
static inline __m256i hb_order_packed(__m256i packed)
{
    return _mm256_permute4x64_epi64(packed, 0xd8);
}

/* Adds the products of each pair of words to a 32-bit sum. */
static inline __m256i hb_add_products(__m256i sum, __m256i a, __m256i b)
{
    sum = _mm256_add_epi32(sum, _mm256_madd_epi16(a, b));
    __asm__("" : "+x"(sum)); /* Or GCC regroups a series of these, and runs out of registers. */
    return sum;
}

/* Signed values as the words of a format deeper than 8 bits. */
static inline __m256i hb_clip_to_words(__m256i values, hb_format_t format)
{
    const __m256i max = _mm256_set1_epi16((int16_t)hb_sample_max(format));
    const __m256i clipped = _mm256_min_epi16(_mm256_max_epi16(values, _mm256_setzero_si256()), max);
    return _mm256_sll_epi16(clipped, _mm_cvtsi32_si128(format.shift));
}

/* Sixteen samples from sample x on, as words. */
HB_SPECIALISED __m256i hb_load_samples(const uint8_t *row, ptrdiff_t x, hb_format_t format)
{
    if (format.depth == 8)
        return _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(row + x)));
    return _mm256_srl_epi16(hb_load(row + 2 * x), _mm_cvtsi32_si128(format.shift));
}

/* Clips sixteen signed values and stores them from sample x on. */
HB_SPECIALISED void hb_store_samples(uint8_t *row, ptrdiff_t x, hb_format_t format, __m256i values)
{
    if (format.depth == 8)
        _mm_storeu_si128((void *)(row + x),
                         _mm_packus_epi16(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1)));
    else
        hb_store(row + 2 * x, hb_clip_to_words(values, format));
}

#endif
