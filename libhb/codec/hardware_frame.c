#include "libhb/codec/hardware_frame.h"

#include "kernels/sample.h"

/* libavutil pads the planes by a multiple of this, which covers what kernels read past a row. */
#define FRAME_ALIGN (2 * HB_PICTURE_ALIGN)

static AVFrame *properties_of(AVFrame *frame, enum AVPixelFormat format, const hb_shape_t *shape)
{
    /* libavcodec's own data would keep the decoder's surface taken, and only libavcodec can release it. */
    void *private_ref = frame->private_ref;
    frame->private_ref = NULL;
    AVFrame *copy = av_frame_alloc();
    const bool copied = copy && av_frame_copy_props(copy, frame) >= 0;
    frame->private_ref = private_ref;
    if (!copied) {
        av_frame_free(&copy);
        return NULL;
    }
    copy->format = format;
    copy->width = shape->width;
    copy->height = shape->height;
    copy->crop_left = copy->crop_right = copy->crop_top = copy->crop_bottom = 0;
    return copy;
}

static hb_buffer_t *fetch_whole(hb_hardware_t *hardware, hb_buffer_t *surface)
{
    AVFrame *frame = surface->frame;
    surface->frame = NULL;
    hb_buffer_t *buffer = hb_buffer_from_frame(frame), *fetched = NULL;
    hb_error_t ignored;
    if (buffer && av_frame_get_buffer(frame, FRAME_ALIGN) >= 0 &&
        hb_hardware_fetch(hardware, surface, &fetched, &ignored) == HB_OK) {
        buffer->picture = hb_picture_from_frame(frame);
        hb_copy_samples(&fetched->picture, &buffer->picture);
    } else {
        hb_buffer_close(&buffer);
    }
    hb_buffer_close(&fetched);
    return buffer;
}

hb_buffer_t *hb_buffer_from_hardware(hb_hardware_t *hardware, AVFrame *frame, enum AVPixelFormat software_format)
{
    hb_shape_t shape = {
        .width = frame->width - (int)(frame->crop_left + frame->crop_right),
        .height = frame->height - (int)(frame->crop_top + frame->crop_bottom),
    };
    hb_format_from_ffmpeg(software_format, &shape.format);
    shape = hb_hardware_shape(shape);
    hb_buffer_t *surface = hb_hardware_take(hardware, frame, &shape);
    if (surface && (surface->frame = properties_of(frame, software_format, &shape))) {
        surface->pts = frame->pts;
        return surface;
    }
    hb_buffer_close(&surface);
    hb_hardware_retire(hardware, "out of memory");
    return NULL;
}

hb_buffer_t *hb_hardware_buffer_finish(hb_hardware_t *hardware, hb_buffer_t *surface, hb_frame_choice_t to_host,
                                       AVBufferRef *origin)
{
    hb_buffer_t *buffer = NULL;
    hardware->counters->hardware_frames++;
    if (origin && hb_frame_is_chosen(to_host, hb_interlace_of_frame(surface->frame))) {
        buffer = fetch_whole(hardware, surface);
    } else if (origin) {
        FFSWAP(AVBufferRef *, surface->frame->opaque_ref, origin);
        buffer = hb_buffer_ref(surface);
    }
    av_buffer_unref(&origin);
    hb_buffer_close(&surface);
    if (!buffer)
        hb_hardware_retire(hardware, "out of memory");
    return buffer;
}
