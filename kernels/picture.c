#include "kernels/picture.h"

#include <string.h>

bool hb_format_equal(hb_format_t a, hb_format_t b)
{
    return a.depth == b.depth && a.shift == b.shift && a.chroma_shift_x == b.chroma_shift_x &&
           a.chroma_shift_y == b.chroma_shift_y && a.interleaved == b.interleaved;
}

bool hb_shape_equal(const hb_shape_t *a, const hb_shape_t *b)
{
    return hb_format_equal(a->format, b->format) && a->width == b->width && a->height == b->height;
}

bool hb_picture_equal(const hb_picture_t *a, const hb_picture_t *b)
{
    if (!hb_shape_equal(&a->shape, &b->shape))
        return false;
    for (int plane = 0; plane < hb_plane_count(a->shape.format); plane++)
        for (int y = 0; y < hb_plane_height(&a->shape, plane); y++)
            if (memcmp(a->data[plane] + y * a->stride[plane], b->data[plane] + y * b->stride[plane],
                       hb_plane_row_bytes(&a->shape, plane)) != 0)
                return false;
    return true;
}

hb_layout_t hb_layout_for(const hb_shape_t *shape)
{
    hb_layout_t layout = { 0 };
    for (int plane = 0; plane < hb_plane_count(shape->format); plane++) {
        layout.offset[plane] = layout.size;
        layout.stride[plane] = HB_ROUND_UP(hb_plane_row_bytes(shape, plane), HB_PICTURE_ALIGN);
        layout.size += layout.stride[plane] * hb_plane_height(shape, plane);
    }
    layout.size += HB_PICTURE_OVERREAD;
    return layout;
}

hb_picture_t hb_picture_at(const hb_shape_t *shape, const hb_layout_t *layout, uint8_t *block)
{
    hb_picture_t picture = { .shape = *shape };
    for (int plane = 0; plane < hb_plane_count(shape->format); plane++) {
        picture.data[plane] = block + layout->offset[plane];
        picture.stride[plane] = layout->stride[plane];
    }
    return picture;
}

hb_picture_t hb_picture_crop(const hb_picture_t *picture, int x, int y, int width, int height)
{
    const hb_format_t format = picture->shape.format;
    hb_picture_t view = *picture;
    view.shape.width = width;
    view.shape.height = height;
    for (int plane = 0; plane < hb_plane_count(format); plane++) {
        size_t column = plane == 0 ? x : x >> format.chroma_shift_x;
        size_t row = plane == 0 ? y : y >> format.chroma_shift_y;
        view.data[plane] +=
            row * picture->stride[plane] + column * hb_plane_components(format, plane) * hb_sample_bytes(format);
    }
    return view;
}
