/* What the AVX-512 variants share. They leave their rarer loops to AVX2. */
#ifndef HB_KERNELS_AVX512_H
#define HB_KERNELS_AVX512_H

#include "kernels/avx2.h"

static inline __m512i hb_load_512(const void *at)
{
    return _mm512_loadu_si512(at);
}

static inline void hb_store_512(void *at, __m512i value)
{
    _mm512_storeu_si512(at, value);
}

/* Stores 128 bytes in order, from the low and high results of an unpack, which works lane by lane. */
static inline void hb_store_unpacked_512(void *at, __m512i low, __m512i high)
{
    hb_store_512(at, _mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), high));
    hb_store_512((uint8_t *)at + 64,
                 _mm512_permutex2var_epi64(low, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), high));
}

/* Puts in order the result of a pack, which works lane by lane. */
static inline __m512i hb_order_packed_512(__m512i packed)
{
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
}

/* Every 32 bits hold `first` and then `second`. */
static inline __m512i hb_word_pairs_512(int first, int second)
{
    return _mm512_set1_epi32((int32_t)((uint16_t)first | (uint32_t)second << 16));
}

#endif
