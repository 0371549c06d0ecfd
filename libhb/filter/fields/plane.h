/* One component of a frame of any format, cut to 8 bits: what the measures of fields look at. */
#ifndef HB_FILTER_FIELDS_PLANE_H
#define HB_FILTER_FIELDS_PLANE_H

#include "libhb/job/title.h"

/* Rows are filled with zeros to a multiple of this, so that loops have a fixed length and compilers vectorise them. */
#define HB_PLANE_CHUNK 16

typedef struct hb_plane {
    uint8_t *samples;
    int width, height; /* The width includes the filling. */
} hb_plane_t;

/* Replaces what `self` holds; it starts as zeros. `margins` are in the component's samples, and even at the top; a pair
 * that leaves nothing is ignored. A frame without that component gives its first. */
hb_status_t hb_plane_read(hb_plane_t *self, const AVFrame *frame, int component, hb_crop_t margins, hb_error_t *error);

void hb_plane_clear(hb_plane_t *self);

static inline const uint8_t *hb_plane_at(const hb_plane_t *self, int x, int y)
{
    return self->samples + (size_t)y * self->width + x;
}

/* False if either is empty. */
static inline bool hb_planes_match(const hb_plane_t *a, const hb_plane_t *b)
{
    return a->samples && b->samples && a->width == b->width && a->height == b->height;
}

#endif
