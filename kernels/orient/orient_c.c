#include "kernels/orient/walk.h"

#include <string.h>

hb_orient_walk_t hb_orient_walk_for(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int plane,
                                    int first, int end)
{
    const hb_orientation_t orientation = ((const hb_orient_plan_t *)base)->orientation;
    const hb_format_t format = base->output.format;
    const hb_span_t rows = hb_band_rows(format, plane, first, end);
    const int size = hb_plane_components(format, plane) * hb_sample_bytes(format);
    const int width = hb_plane_width(&base->output, plane), height = hb_plane_height(&base->output, plane);
    const ptrdiff_t along = orientation.transpose ? (ptrdiff_t)src->stride[plane] : size;
    const ptrdiff_t down = orientation.transpose ? size : (ptrdiff_t)src->stride[plane];
    const int u = orientation.flip_x ? width - 1 : 0;
    const int v = orientation.flip_y ? height - 1 - rows.first : rows.first;
    return (hb_orient_walk_t){
        .src = src->data[plane] + u * along + v * down,
        .step_x = orientation.flip_x ? -along : along,
        .step_y = orientation.flip_y ? -down : down,
        .dst = dst->data[plane] + rows.first * dst->stride[plane],
        .dst_stride = (ptrdiff_t)dst->stride[plane],
        .width = width,
        .height = rows.end - rows.first,
        .element_size = size,
    };
}

static inline void copy_elements(uint8_t *dst, const uint8_t *src, ptrdiff_t step, int count, size_t size)
{
    for (int x = 0; x < count; x++)
        memcpy(dst + x * size, src + x * step, size);
}

void hb_orient_walk_c(const hb_orient_walk_t *walk)
{
    for (int y = 0; y < walk->height; y++) {
        const uint8_t *src = walk->src + y * walk->step_y;
        uint8_t *dst = walk->dst + y * walk->dst_stride;
        if (walk->step_x == walk->element_size)
            memcpy(dst, src, (size_t)walk->width * walk->element_size);
        else if (walk->element_size == 1)
            copy_elements(dst, src, walk->step_x, walk->width, 1);
        else if (walk->element_size == 2)
            copy_elements(dst, src, walk->step_x, walk->width, 2);
        else
            copy_elements(dst, src, walk->step_x, walk->width, 4);
    }
}

void hb_orient_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                      void *scratch)
{
    (void)scratch;
    for (int plane = 0; plane < hb_plane_count(base->output.format); plane++) {
        const hb_orient_walk_t walk = hb_orient_walk_for(base, src, dst, plane, first, end);
        hb_orient_walk_c(&walk);
    }
}
