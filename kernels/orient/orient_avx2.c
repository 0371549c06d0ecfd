/* At the right and the bottom, a last block moves back to overlap its neighbour, so nothing is read out of bounds. */
#include "kernels/avx2.h"
#include "kernels/orient/walk.h"

#define LANE_BYTES   16
#define VECTOR_BYTES 32
#define CACHE_LINE   64

HB_SPECIALISED void interleave(__m256i a, __m256i b, int size, __m256i *out)
{
    if (size == 1) {
        out[0] = _mm256_unpacklo_epi8(a, b);
        out[1] = _mm256_unpackhi_epi8(a, b);
    } else if (size == 2) {
        out[0] = _mm256_unpacklo_epi16(a, b);
        out[1] = _mm256_unpackhi_epi16(a, b);
    } else {
        out[0] = _mm256_unpacklo_epi32(a, b);
        out[1] = _mm256_unpackhi_epi32(a, b);
    }
}

/* Transposes a square in each lane: log2(side) perfect shuffles of its rows do that. */
HB_SPECIALISED void transpose_block(const uint8_t *src, ptrdiff_t src_step, uint8_t *dst, ptrdiff_t dst_step, int size)
{
    const ptrdiff_t side = LANE_BYTES / size;
    __m256i rows[LANE_BYTES], shuffled[LANE_BYTES];
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        rows[i] = hb_load_lanes(src + i * src_step, src + (i + side) * src_step);
    const int rounds = __builtin_ctz(side);
#pragma GCC unroll 4
    for (int round = 0; round < rounds; round++) {
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < side / 2; i++)
            interleave(rows[i], rows[i + side / 2], size, &shuffled[2 * i]);
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < side; i++)
            rows[i] = shuffled[i];
    }
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        hb_store(dst + i * dst_step, rows[i]);
}

/* Goes in strips that use up each cache line of the source while it is at hand. */
HB_SPECIALISED void transpose(hb_orient_walk_t walk, int size)
{
    const int side = LANE_BYTES / size, strip = CACHE_LINE / size;
    const bool backwards = walk.step_y < 0;
    for (int top = 0; top < walk.height; top += strip) {
        for (int left = 0; left < walk.width; left += 2 * side) {
            const ptrdiff_t x = HB_MIN(left, walk.width - 2 * side);
            for (int row = top; row < HB_MIN(top + strip, walk.height); row += side) {
                const ptrdiff_t y = HB_MIN(row, walk.height - side) + (backwards ? side - 1 : 0);
                transpose_block(walk.src + x * walk.step_x + y * walk.step_y, walk.step_x,
                                walk.dst + y * walk.dst_stride + x * size,
                                backwards ? -walk.dst_stride : walk.dst_stride, size);
            }
        }
    }
}

static void mirror(hb_orient_walk_t walk)
{
    const int size = walk.element_size, bytes = walk.width * size;
    uint8_t order[LANE_BYTES];
    for (int i = 0; i < LANE_BYTES; i++)
        order[i] = (uint8_t)(i ^ (LANE_BYTES - size));
    const __m256i reverse = hb_load_lanes(order, order);
    for (int y = 0; y < walk.height; y++) {
        const uint8_t *src_end = walk.src + y * walk.step_y + size;
        for (int left = 0; left < bytes; left += VECTOR_BYTES) {
            const int x = HB_MIN(left, bytes - VECTOR_BYTES);
            const __m256i lanes = hb_load_lanes(src_end - x - LANE_BYTES, src_end - x - VECTOR_BYTES);
            hb_store(walk.dst + y * walk.dst_stride + x, _mm256_shuffle_epi8(lanes, reverse));
        }
    }
}

static void copy_plane(const hb_orient_walk_t *walk, hb_orientation_t orientation)
{
    const int size = walk->element_size;
    const bool wide_enough = walk->width * size >= VECTOR_BYTES;
    if (wide_enough && orientation.transpose && walk->height * size >= LANE_BYTES) {
        if (size == 1)
            transpose(*walk, 1);
        else if (size == 2)
            transpose(*walk, 2);
        else
            transpose(*walk, 4);
    } else if (wide_enough && !orientation.transpose && orientation.flip_x) {
        mirror(*walk);
    } else {
        hb_orient_walk_c(walk);
    }
}

void hb_orient_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                         void *scratch)
{
    (void)scratch;
    for (int plane = 0; plane < hb_plane_count(base->output.format); plane++) {
        const hb_orient_walk_t walk = hb_orient_walk_for(base, src, dst, plane, first, end);
        copy_plane(&walk, ((const hb_orient_plan_t *)base)->orientation);
    }
}
