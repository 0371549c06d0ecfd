#include "libhb/filter/overlay.h"

#include "libhb/filter/color/graphics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OPAQUE 65535U

/* The columns that have been drawn on; none if `end` is 0. */
typedef struct span {
    int start, end;
} span_t;

struct hb_overlay {
    hb_video_format_t format;
    int width, height; /* Rounded up to whole chroma samples. */
    hb_ink_t *inks;    /* The system backs only the pages that are drawn on. */
    bool is_drawn_on;
    span_t spans[]; /* One for each pair of rows. */
};

hb_overlay_t *hb_overlay_create(const hb_video_format_t *format)
{
    const int width = HB_ROUND_UP(format->width, 2), height = HB_ROUND_UP(format->height, 2);
    hb_overlay_t *self = calloc(1, sizeof *self + height / 2 * sizeof(span_t));
    if (!self)
        return NULL;
    self->format = *format;
    self->width = width;
    self->height = height;
    self->inks = calloc((size_t)width * height, sizeof *self->inks);
    if (!self->inks)
        hb_overlay_close(&self);
    return self;
}

hb_ink_t hb_overlay_ink(const hb_overlay_t *overlay, uint32_t argb)
{
    const hb_coded_color_t coded = hb_graphics_color(&overlay->format, argb);
    const double opacity = (argb >> 24) / 255.0;
    hb_ink_t ink = { .value[HB_INK_OPACITY] = (uint16_t)lrint(opacity * OPAQUE) };
    for (int i = 0; i < HB_INK_OPACITY; i++)
        ink.value[i] = (uint16_t)lrint(coded.value[i] * opacity);
    return ink;
}

/* `value` under something of that colour and opacity. */
static inline unsigned cover(unsigned value, unsigned color, unsigned opacity)
{
    return HB_MIN(color + (value * (OPAQUE - opacity) + OPAQUE / 2) / OPAQUE, OPAQUE);
}

static inline void put(hb_overlay_t *self, int x, int y, hb_ink_t ink)
{
    if (ink.value[HB_INK_OPACITY] == 0 || x < 0 || y < 0 || x >= self->format.width || y >= self->format.height)
        return;
    uint16_t *below = self->inks[(size_t)y * self->width + x].value;
    for (int i = 0; i < HB_INK_COMPONENTS; i++)
        below[i] = cover(below[i], ink.value[i], ink.value[HB_INK_OPACITY]);

    span_t *span = &self->spans[y / 2];
    span->start = span->end ? HB_MIN(span->start, x) : x;
    span->end = HB_MAX(span->end, x + 1);
    self->is_drawn_on = true;
}

void hb_overlay_draw_mask(hb_overlay_t *overlay, hb_rectangle_t place, const uint8_t *mask, size_t stride, hb_ink_t ink)
{
    for (int y = 0; y < place.height; y++, mask += stride) {
        for (int x = 0; x < place.width; x++) {
            hb_ink_t thinned;
            for (int i = 0; i < HB_INK_COMPONENTS; i++)
                thinned.value[i] = (ink.value[i] * mask[x] + 127) / 255;
            put(overlay, place.x + x, place.y + y, thinned);
        }
    }
}

void hb_overlay_draw_planes(hb_overlay_t *overlay, hb_rectangle_t place, uint16_t *const planes[HB_INK_COMPONENTS],
                            size_t stride)
{
    for (int y = 0; y < place.height; y++) {
        for (int x = 0; x < place.width; x++) {
            hb_ink_t ink;
            for (int i = 0; i < HB_INK_COMPONENTS; i++)
                ink.value[i] = planes[i][y * stride + x];
            put(overlay, place.x + x, place.y + y, ink);
        }
    }
}

void hb_overlay_clear(hb_overlay_t *overlay)
{
    for (int y = 0; y < overlay->height; y++) {
        const span_t span = overlay->spans[y / 2];
        memset(&overlay->inks[(size_t)y * overlay->width + span.start], 0, (span.end - span.start) * sizeof(hb_ink_t));
    }
    memset(overlay->spans, 0, overlay->height / 2 * sizeof(span_t));
    overlay->is_drawn_on = false;
}

bool hb_overlay_is_clear(const hb_overlay_t *overlay)
{
    return !overlay->is_drawn_on;
}

static inline void blend_sample(const hb_picture_t *picture, int plane, int x, int y, unsigned color, unsigned opacity)
{
    const hb_format_t format = picture->shape.format;
    const int spare_bits = 16 - format.depth;
    void *row = picture->data[plane] + y * picture->stride[plane];
    uint8_t *bytes = row;
    uint16_t *words = row;

    unsigned value = format.depth > 8 ? words[x] >> format.shift : bytes[x];
    value = (cover(value << spare_bits, color, opacity) + (1U << spare_bits) / 2) >> spare_bits;
    value = HB_MIN(value, OPAQUE >> spare_bits);
    if (format.depth > 8)
        words[x] = value << format.shift;
    else
        bytes[x] = value;
}

/* The four luma samples at (2x, 2y), and their chroma. */
static inline void blend_block(const hb_overlay_t *self, const hb_picture_t *picture, int x, int y)
{
    unsigned sums[HB_INK_COMPONENTS] = { 0 };
    for (int corner = 0; corner < 4; corner++) {
        const int column = 2 * x + corner % 2, row = 2 * y + corner / 2;
        const uint16_t *ink = self->inks[(size_t)row * self->width + column].value;
        if (ink[HB_INK_OPACITY] == 0)
            continue;
        blend_sample(picture, 0, column, row, ink[0], ink[HB_INK_OPACITY]);
        for (int i = 1; i < HB_INK_COMPONENTS; i++)
            sums[i] += ink[i];
    }
    const bool interleaved = picture->shape.format.interleaved;
    for (int i = 1; i < HB_INK_OPACITY && sums[HB_INK_OPACITY] > 0; i++)
        blend_sample(picture, interleaved ? 1 : i, interleaved ? 2 * x + i - 1 : x, y, sums[i] / 4,
                     sums[HB_INK_OPACITY] / 4);
}

void hb_overlay_blend(const hb_overlay_t *overlay, const hb_picture_t *picture)
{
    for (int y = 0; y < overlay->height / 2; y++) {
        for (int x = overlay->spans[y].start / 2; 2 * x < overlay->spans[y].end; x++)
            blend_block(overlay, picture, x, y);
    }
}

void hb_overlay_close(hb_overlay_t **overlay)
{
    if (*overlay)
        free((*overlay)->inks);
    free(*overlay);
    *overlay = NULL;
}
