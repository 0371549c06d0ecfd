/* How a vector variant turns a plane, given a way to transpose one block and a way to reverse one vector.
 *
 * At the right and the bottom, a last block moves back to overlap its neighbour, so nothing is read out of bounds. */
#ifndef HB_KERNELS_ORIENT_BLOCKS_H
#define HB_KERNELS_ORIENT_BLOCKS_H

#include "kernels/orient/walk.h"
#include "kernels/vector.h"

#define HB_ORIENT_LANE_BYTES 16
#define HB_ORIENT_CACHE_LINE 64

/* The variant defines these two. The first writes a vector to each of HB_ORIENT_LANE_BYTES / size rows, where `size` is
 * an element's. The second copies a vector with its lanes reversed, and the bytes of each put in `order`. */
HB_SPECIALISED void transpose_block(const uint8_t *src, ptrdiff_t src_step, uint8_t *dst, ptrdiff_t dst_step, int size);
HB_SPECIALISED void reverse_vector(const uint8_t *src, uint8_t *dst, const uint8_t *order);

/* Goes in strips that use up each cache line of the source while it is at hand. */
HB_SPECIALISED void hb_orient_transpose(int vector_bytes, hb_orient_walk_t walk, int size)
{
    const int side = HB_ORIENT_LANE_BYTES / size, width = vector_bytes / size, strip = HB_ORIENT_CACHE_LINE / size;
    const bool backwards = walk.step_y < 0;
    for (int top = 0; top < walk.height; top += strip) {
        for (int left = 0; left < walk.width; left += width) {
            const ptrdiff_t x = HB_MIN(left, walk.width - width);
            for (int row = top; row < HB_MIN(top + strip, walk.height); row += side) {
                const ptrdiff_t y = HB_MIN(row, walk.height - side) + (backwards ? side - 1 : 0);
                transpose_block(walk.src + x * walk.step_x + y * walk.step_y, walk.step_x,
                                walk.dst + y * walk.dst_stride + x * size,
                                backwards ? -walk.dst_stride : walk.dst_stride, size);
            }
        }
    }
}

HB_SPECIALISED void hb_orient_mirror(int vector_bytes, hb_orient_walk_t walk)
{
    const int size = walk.element_size, bytes = walk.width * size;
    uint8_t order[HB_ORIENT_LANE_BYTES];
    for (int i = 0; i < HB_ORIENT_LANE_BYTES; i++)
        order[i] = (uint8_t)(i ^ (HB_ORIENT_LANE_BYTES - size));
    for (int y = 0; y < walk.height; y++) {
        const uint8_t *src_end = walk.src + y * walk.step_y + size;
        for (int left = 0; left < bytes; left += vector_bytes) {
            const int x = HB_MIN(left, bytes - vector_bytes);
            reverse_vector(src_end - x - vector_bytes, walk.dst + y * walk.dst_stride + x, order);
        }
    }
}

HB_SPECIALISED void hb_orient_blocks_run(int vector_bytes, const hb_plan_t *base, const hb_picture_t *src,
                                         const hb_picture_t *dst, hb_span_t rows)
{
    const hb_orientation_t orientation = ((const hb_orient_plan_t *)base)->orientation;
    for (int plane = 0; plane < hb_plane_count(base->output.format); plane++) {
        const hb_orient_walk_t walk = hb_orient_walk_for(base, src, dst, plane, rows.first, rows.end);
        const int size = walk.element_size;
        const bool wide_enough = walk.width * size >= vector_bytes;
        if (wide_enough && orientation.transpose && walk.height * size >= HB_ORIENT_LANE_BYTES) {
            if (size == 1)
                hb_orient_transpose(vector_bytes, walk, 1);
            else if (size == 2)
                hb_orient_transpose(vector_bytes, walk, 2);
            else
                hb_orient_transpose(vector_bytes, walk, 4);
        } else if (wide_enough && !orientation.transpose && orientation.flip_x) {
            hb_orient_mirror(vector_bytes, walk);
        } else {
            hb_orient_walk_c(&walk);
        }
    }
}

#endif
