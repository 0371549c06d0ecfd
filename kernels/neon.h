/* What the NEON variants share. */
#ifndef HB_KERNELS_NEON_H
#define HB_KERNELS_NEON_H

#include "kernels/vector.h"

#include <arm_neon.h>

/* Sixteen samples from sample x on, as words. */
HB_SPECIALISED uint16x8x2_t hb_load_samples(const uint8_t *row, ptrdiff_t x, hb_format_t format)
{
    if (format.depth == 8) {
        const uint8x16_t bytes = vld1q_u8(row + x);
        return (uint16x8x2_t){ { vmovl_u8(vget_low_u8(bytes)), vmovl_high_u8(bytes) } };
    }
    const uint16_t *words = (const uint16_t *)row + x;
    const int16x8_t shift = vdupq_n_s16((int16_t)-format.shift);
    return (uint16x8x2_t){ { vshlq_u16(vld1q_u16(words), shift), vshlq_u16(vld1q_u16(words + 8), shift) } };
}

/* Signed values as the words of a format deeper than 8 bits. */
static inline uint16x8_t hb_clip_to_words(int16x8_t values, hb_format_t format)
{
    const int16x8_t max = vdupq_n_s16((int16_t)hb_sample_max(format));
    const int16x8_t clipped = vminq_s16(vmaxq_s16(values, vdupq_n_s16(0)), max);
    return vshlq_u16(vreinterpretq_u16_s16(clipped), vdupq_n_s16(format.shift));
}

/* Clips sixteen signed values and stores them from sample x on. */
HB_SPECIALISED void hb_store_samples(uint8_t *row, ptrdiff_t x, hb_format_t format, int16x8_t low, int16x8_t high)
{
    if (format.depth == 8) {
        vst1q_u8(row + x, vqmovun_high_s16(vqmovun_s16(low), high));
    } else {
        vst1q_u16((uint16_t *)row + x, hb_clip_to_words(low, format));
        vst1q_u16((uint16_t *)row + x + 8, hb_clip_to_words(high, format));
    }
}

/* Eight sums, shifted right to where they fit words. */
static inline int16x8_t hb_shift_to_words(int32x4_t low, int32x4_t high, int shift)
{
    const int32x4_t left = vdupq_n_s32(-shift);
    return vuzp1q_s16(vreinterpretq_s16_s32(vshlq_s32(low, left)), vreinterpretq_s16_s32(vshlq_s32(high, left)));
}

#endif
