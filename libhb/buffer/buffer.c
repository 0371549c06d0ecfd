#include "libhb/buffer/buffer.h"

#include <libavcodec/packet.h>
#include <libavutil/frame.h>

#include <stdlib.h>

static hb_buffer_t *new_buffer(void)
{
    hb_buffer_t *buffer = calloc(1, sizeof *buffer);
    if (buffer)
        atomic_init(&buffer->references, 1);
    return buffer;
}

hb_buffer_t *hb_buffer_from_packet(AVPacket *packet)
{
    hb_buffer_t *buffer = packet ? new_buffer() : NULL;
    if (!buffer) {
        av_packet_free(&packet);
        return NULL;
    }
    buffer->packet = packet;
    buffer->pts = packet->pts;
    buffer->duration = packet->duration;
    return buffer;
}

hb_buffer_t *hb_buffer_from_frame(AVFrame *frame)
{
    hb_buffer_t *buffer = frame ? new_buffer() : NULL;
    if (!buffer) {
        av_frame_free(&frame);
        return NULL;
    }
    buffer->frame = frame;
    buffer->pts = frame->pts;
    return buffer;
}

hb_buffer_t *hb_buffer_view(hb_buffer_t *parent)
{
    hb_buffer_t *view = new_buffer();
    if (!view)
        return NULL;
    hb_buffer_copy_properties(view, parent);
    view->picture = parent->picture;
    view->block = parent->block;
    view->parent = hb_buffer_ref(parent);
    return view;
}

const AVFrame *hb_buffer_frame(const hb_buffer_t *buffer)
{
    while (!buffer->frame && buffer->parent)
        buffer = buffer->parent;
    return buffer->frame;
}

void hb_buffer_copy_properties(hb_buffer_t *to, const hb_buffer_t *from)
{
    to->pts = from->pts;
    to->duration = from->duration;
    to->force_keyframe = from->force_keyframe;
    to->lacks_history = from->lacks_history;
    to->color = from->color;
}

hb_buffer_t *hb_buffer_ref(hb_buffer_t *buffer)
{
    atomic_fetch_add_explicit(&buffer->references, 1, memory_order_relaxed);
    return buffer;
}

void hb_buffer_close(hb_buffer_t **buffer)
{
    hb_buffer_t *self = *buffer;
    *buffer = NULL;
    while (self && atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) == 1) {
        hb_buffer_t *parent = self->parent;
        av_frame_free(&self->frame);
        av_packet_free(&self->packet);
        if (self->recycle)
            self->recycle(self);
        else
            free(self);
        self = parent;
    }
}
