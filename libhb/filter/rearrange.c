#include "libhb/filter/rearrange.h"

#include "kernels/sample.h"

#include <string.h>

/* In interlaced 4:2:0, chroma rows alternate between the fields as luma rows do. */
static int chroma_row(const hb_samples_t *chroma, int luma_row)
{
    const int row = chroma->format.chroma_shift_y ? luma_row / 4 * 2 + luma_row % 2 : luma_row;
    return row < chroma->height ? row : row - 2;
}

void hb_copy_fields(const hb_picture_t *src, int top, const hb_picture_t *dst)
{
    for (int y = 0; y < dst->shape.height; y++)
        memcpy(dst->data[0] + y * dst->stride[0], src->data[0] + (top + y) * src->stride[0],
               hb_plane_row_bytes(&dst->shape, 0));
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
