#include "libhb/filter/fields/window.h"

void hb_window_shift(hb_window_t *self, hb_buffer_t *next)
{
    hb_window_frame_t spare = self->before;
    hb_buffer_close(&spare.buffer);
    if (next)
        spare.buffer = hb_buffer_ref(next);
    else
        hb_plane_clear(&spare.plane);

    self->before = self->current;
    self->current = self->after;
    self->after = spare;
    self->shifts++;
}

bool hb_window_lacks_history(const hb_window_t *self)
{
    const hb_buffer_t *before = self->before.buffer;
    const bool is_first_of_all = self->shifts == 2;
    return is_first_of_all || self->current.buffer->lacks_history || (before && before->lacks_history);
}

void hb_window_clear(hb_window_t *self)
{
    for (int i = 0; i < 3; i++)
        hb_window_shift(self, NULL);
}
