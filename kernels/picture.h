/* Y'CbCr pictures as the kernels see them. */
#ifndef HB_KERNELS_PICTURE_H
#define HB_KERNELS_PICTURE_H

#include "kernels/common.h"

#define HB_MAX_PLANES 3

/* Strides, and the planes of a picture that a kernel writes, are multiples of this many bytes. A kernel may write to
 * the end of a row's last such block. A source's planes may start at any sample, as cropping moves them. */
#define HB_PICTURE_ALIGN 64

/* A kernel may read, and must ignore, this many bytes after the last sample of a row. It never reads before a row. */
#define HB_PICTURE_OVERREAD 64

typedef struct hb_format {
    uint8_t depth;          /* Bits a sample: 8 in bytes, or 10 or 12 in 16-bit words. */
    uint8_t shift;          /* Zero bits below the sample in its word: 6 in P010, otherwise 0. */
    uint8_t chroma_shift_x; /* 1 where chroma has half the luma's width, otherwise 0. */
    uint8_t chroma_shift_y;
    bool interleaved; /* Cb and Cr alternate in plane 1, as in NV12. */
} hb_format_t;

typedef struct hb_shape {
    hb_format_t format;
    int width, height; /* Of the luma; chroma sizes round up. */
} hb_shape_t;

/* A view of memory that something else owns. */
typedef struct hb_picture {
    hb_shape_t shape;
    uint8_t *data[HB_MAX_PLANES];
    size_t stride[HB_MAX_PLANES]; /* In bytes. */
} hb_picture_t;

/* Where the planes lie in one block of memory, on the host or on a device. */
typedef struct hb_layout {
    size_t offset[HB_MAX_PLANES];
    size_t stride[HB_MAX_PLANES];
    size_t size; /* Of the block, HB_PICTURE_OVERREAD included. */
} hb_layout_t;

static inline int hb_sample_bytes(hb_format_t format)
{
    return format.depth > 8 ? 2 : 1;
}

static inline int hb_plane_count(hb_format_t format)
{
    return format.interleaved ? 2 : 3;
}

/* Samples that each position of a plane holds. */
static inline int hb_plane_components(hb_format_t format, int plane)
{
    return plane > 0 && format.interleaved ? 2 : 1;
}

static inline int hb_plane_width(const hb_shape_t *shape, int plane)
{
    return plane == 0 ? shape->width : HB_DIVIDE_UP(shape->width, 1 << shape->format.chroma_shift_x);
}

static inline int hb_plane_height(const hb_shape_t *shape, int plane)
{
    return plane == 0 ? shape->height : HB_DIVIDE_UP(shape->height, 1 << shape->format.chroma_shift_y);
}

static inline size_t hb_plane_row_bytes(const hb_shape_t *shape, int plane)
{
    return (size_t)hb_plane_width(shape, plane) * hb_plane_components(shape->format, plane) *
           hb_sample_bytes(shape->format);
}

bool hb_format_equal(hb_format_t a, hb_format_t b);
bool hb_shape_equal(const hb_shape_t *a, const hb_shape_t *b);

/* Whether they have one shape and the same samples. */
bool hb_picture_equal(const hb_picture_t *a, const hb_picture_t *b);

/* The tightest layout that keeps the rules above. */
hb_layout_t hb_layout_for(const hb_shape_t *shape);

hb_picture_t hb_picture_at(const hb_shape_t *shape, const hb_layout_t *layout, uint8_t *block);

/* The view of a rectangle. Subsampled chroma starts at the sample that covers the corner, so an odd corner is half a
 * chroma sample off: the scale kernel, which takes the rectangle itself, corrects that. */
hb_picture_t hb_picture_crop(const hb_picture_t *picture, int x, int y, int width, int height);

#endif
