#include "libhb/filter/rearrange.h"

#include "kernels/sample.h"

#include <string.h>

static void copy_plane(const hb_picture_t *src, int top, const hb_picture_t *dst, int plane)
{
    for (int y = 0; y < hb_plane_height(&dst->shape, plane); y++)
        memcpy(dst->data[plane] + y * dst->stride[plane], src->data[plane] + (top + y) * src->stride[plane],
               hb_plane_row_bytes(&dst->shape, plane));
}

/* In interlaced 4:2:0, chroma rows alternate between the fields as luma rows do. */
static int chroma_row(const hb_samples_t *chroma, int luma_row)
{
    const int row = chroma->format.chroma_shift_y ? luma_row / 4 * 2 + luma_row % 2 : luma_row;
    return row < chroma->height ? row : row - 2;
}

void hb_copy_fields(const hb_picture_t *src, int top, const hb_picture_t *dst)
{
    copy_plane(src, top, dst, 0);
    for (int component = 1; component < HB_COMPONENTS; component++) {
        const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        for (int y = 0; y < out.height; y++) {
            const int luma_row = top + y / 2 * 4 + y % 2;
            const int upper = chroma_row(&in, luma_row), lower = chroma_row(&in, luma_row + 2);
            for (int x = 0; x < out.width; x++)
                hb_sample_put(&out, x, y, (hb_sample_get(&in, x, upper) + hb_sample_get(&in, x, lower) + 1) / 2);
        }
    }
}

void hb_copy_between_bars(const hb_picture_t *src, const hb_picture_t *dst, bool full_range)
{
    const hb_shape_t *inner = &src->shape, *outer = &dst->shape;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t out = hb_samples_of(dst, component);
        const int black = component > 0 ? 128 : full_range ? 0 : 16;
        for (int x = 0; x < out.width; x++)
            hb_sample_put(&out, x, 0, black << (out.format.depth - 8));
    }

    const int left = (outer->width - inner->width) / 4 * 2, top = (outer->height - inner->height) / 4 * 2;
    const hb_picture_t middle = hb_picture_crop(dst, left, top, inner->width, inner->height);
    for (int plane = 0; plane < hb_plane_count(outer->format); plane++) {
        for (int y = 1; y < hb_plane_height(outer, plane); y++)
            memcpy(dst->data[plane] + y * dst->stride[plane], dst->data[plane], hb_plane_row_bytes(outer, plane));
        copy_plane(src, 0, &middle, plane);
    }
}
