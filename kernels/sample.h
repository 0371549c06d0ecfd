/* One component of a picture, sample by sample: how the plain C kernels see every layout alike. */
#ifndef HB_KERNELS_SAMPLE_H
#define HB_KERNELS_SAMPLE_H

#include "kernels/picture.h"

#include <string.h>

#define HB_COMPONENTS 3 /* Y, Cb, Cr. */

typedef struct hb_samples {
    uint8_t *data;
    size_t stride; /* Bytes from a sample to the one below. */
    size_t step;   /* Bytes from a sample to the next. */
    int width, height;
    hb_format_t format;
} hb_samples_t;

typedef struct hb_span {
    int first, end;
} hb_span_t;

static inline bool hb_span_has(hb_span_t span, int index)
{
    return index >= span.first && index < span.end;
}

static inline hb_samples_t hb_samples_of(const hb_picture_t *picture, int component)
{
    const hb_format_t format = picture->shape.format;
    const int plane = HB_MIN(component, hb_plane_count(format) - 1);
    const size_t bytes = hb_sample_bytes(format);
    return (hb_samples_t){
        .data = picture->data[plane] + (component - plane) * bytes,
        .stride = picture->stride[plane],
        .step = hb_plane_components(format, plane) * bytes,
        .width = hb_plane_width(&picture->shape, plane),
        .height = hb_plane_height(&picture->shape, plane),
        .format = format,
    };
}

static inline int hb_sample_max(hb_format_t format)
{
    return (1 << format.depth) - 1;
}

static inline int hb_sample_get(const hb_samples_t *samples, int x, int y)
{
    const uint8_t *at = samples->data + y * samples->stride + x * samples->step;
    return samples->format.depth > 8 ? *(const uint16_t *)at >> samples->format.shift : *at;
}

static inline void hb_sample_put(const hb_samples_t *samples, int x, int y, int value)
{
    uint8_t *at = samples->data + y * samples->stride + x * samples->step;
    if (samples->format.depth > 8)
        *(uint16_t *)at = (uint16_t)(value << samples->format.shift);
    else
        *at = (uint8_t)value;
}

/* The rows of a plane, or of a component, that go with luma rows [first, end). */
static inline hb_span_t hb_band_rows(hb_format_t format, int plane, int first, int end)
{
    const int shift = plane == 0 ? 0 : format.chroma_shift_y;
    return (hb_span_t){ first >> shift, HB_DIVIDE_UP(end, 1 << shift) };
}

/* Copies `count` samples, and clears the bits below them as hb_sample_put() does. */
static inline void hb_copy_row(const uint8_t *from, uint8_t *to, int count, hb_format_t format)
{
    if (format.shift == 0)
        memcpy(to, from, (size_t)count * hb_sample_bytes(format));
    else
        for (int x = 0; x < count; x++)
            ((uint16_t *)to)[x] = (uint16_t)(((const uint16_t *)from)[x] >> format.shift << format.shift);
}

/* Between pictures that differ only in how their samples are laid out. */
static inline void hb_copy_samples(const hb_picture_t *from, const hb_picture_t *to)
{
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t in = hb_samples_of(from, component), out = hb_samples_of(to, component);
        for (int y = 0; y < out.height; y++)
            for (int x = 0; x < out.width; x++)
                hb_sample_put(&out, x, y, hb_sample_get(&in, x, y));
    }
}

#endif
