#include "kernels/neon.h"
#include "kernels/orient/blocks.h"

HB_SPECIALISED uint8x16x2_t interleave(uint8x16_t a, uint8x16_t b, int size)
{
    if (size == 1)
        return vzipq_u8(a, b);
    if (size == 2) {
        const uint16x8x2_t words = vzipq_u16(vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b));
        return (uint8x16x2_t){ { vreinterpretq_u8_u16(words.val[0]), vreinterpretq_u8_u16(words.val[1]) } };
    }
    const uint32x4x2_t pairs = vzipq_u32(vreinterpretq_u32_u8(a), vreinterpretq_u32_u8(b));
    return (uint8x16x2_t){ { vreinterpretq_u8_u32(pairs.val[0]), vreinterpretq_u8_u32(pairs.val[1]) } };
}

/* log2(side) perfect shuffles of its rows transpose a square. */
HB_SPECIALISED void transpose_block(const uint8_t *src, ptrdiff_t src_step, uint8_t *dst, ptrdiff_t dst_step, int size)
{
    const ptrdiff_t side = HB_ORIENT_LANE_BYTES / size;
    uint8x16_t rows[HB_ORIENT_LANE_BYTES];
    uint8x16x2_t shuffled[HB_ORIENT_LANE_BYTES / 2];
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        rows[i] = vld1q_u8(src + i * src_step);
    const int rounds = __builtin_ctz(side);
#pragma GCC unroll 4
    for (int round = 0; round < rounds; round++) {
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < side / 2; i++)
            shuffled[i] = interleave(rows[i], rows[i + side / 2], size);
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < side; i++)
            rows[i] = shuffled[i / 2].val[i % 2];
    }
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        vst1q_u8(dst + i * dst_step, rows[i]);
}

HB_SPECIALISED void reverse_vector(const uint8_t *src, uint8_t *dst, const uint8_t *order)
{
    vst1q_u8(dst, vqtbl1q_u8(vld1q_u8(src), vld1q_u8(order)));
}

void hb_orient_rows_neon(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                         void *scratch)
{
    (void)scratch;
    hb_orient_blocks_run(sizeof(uint8x16_t), base, src, dst, (hb_span_t){ first, end });
}
