/* Three consecutive frames of one kind, for a filter that works on the middle one. */
#ifndef HB_FILTER_FIELDS_WINDOW_H
#define HB_FILTER_FIELDS_WINDOW_H

#include "libhb/buffer/buffer.h"
#include "libhb/filter/fields/plane.h"

typedef struct hb_window_frame {
    hb_buffer_t *buffer; /* NULL beyond an end. */
    hb_plane_t plane;    /* The filter's to read. Empty beyond an end. */
} hb_window_frame_t;

typedef struct hb_window {
    hb_window_frame_t before, current, after;
    int64_t shifts;
} hb_window_t;

/* Moves on by a frame. Takes a reference to `next`, which is NULL past the end of a run. */
void hb_window_shift(hb_window_t *self, hb_buffer_t *next);

/* Whether a result for the current frame may differ from that of a pipeline that started earlier. */
bool hb_window_lacks_history(const hb_window_t *self);

void hb_window_clear(hb_window_t *self);

#endif
