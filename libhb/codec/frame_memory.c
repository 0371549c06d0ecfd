#include "libhb/codec/frame_memory.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/base/limits.h"
#include "libhb/base/shortage.h"
#include "libhb/buffer/format.h"

/* Decoders' vector code reads a little past each plane. */
#define PLANE_PADDING 128

static void release_buffer(void *opaque, uint8_t *data)
{
    (void)data;
    hb_buffer_t *buffer = opaque;
    hb_buffer_close(&buffer);
}

static hb_layout_t layout_for_decoder(AVCodecContext *context, hb_shape_t shape)
{
    int stride_alignment[AV_NUM_DATA_POINTERS];
    avcodec_align_dimensions2(context, &shape.width, &shape.height, stride_alignment);
    /* Some decoders take the chroma's stride to be exactly half of the luma's. */
    shape.width = HB_ROUND_UP(shape.width, HB_PICTURE_ALIGN << shape.format.chroma_shift_x);

    hb_layout_t layout = hb_layout_for(&shape);
    for (int plane = 0; plane < hb_plane_count(shape.format); plane++) {
        layout.offset[plane] += (size_t)plane * PLANE_PADDING;
        layout.size += PLANE_PADDING;
    }
    return layout;
}

static int take_from_pool(hb_pool_t *pool, AVCodecContext *context, AVFrame *frame, int flags)
{
    if (hb_picture_is_too_large(frame->width, frame->height))
        return AVERROR(ERANGE);
    hb_shape_t shape = { .width = frame->width, .height = frame->height };
    if (!(context->codec->capabilities & AV_CODEC_CAP_DR1) || !hb_format_from_ffmpeg(frame->format, &shape.format))
        return avcodec_default_get_buffer2(context, frame, flags);

    hb_layout_t layout = layout_for_decoder(context, shape);
    hb_buffer_t *buffer;
    hb_error_t ignored;
    if (hb_pool_get(pool, layout.size, &buffer, &ignored) != HB_OK)
        return AVERROR(ENOMEM);
    frame->buf[0] = av_buffer_create(buffer->block->data, layout.size, release_buffer, buffer, 0);
    if (!frame->buf[0]) {
        hb_buffer_close(&buffer);
        return AVERROR(ENOMEM);
    }

    for (int plane = 0; plane < hb_plane_count(shape.format); plane++) {
        frame->data[plane] = buffer->block->data + layout.offset[plane];
        frame->linesize[plane] = (int)layout.stride[plane];
    }
    frame->extended_data = frame->data;
    return 0;
}

static int get_buffer(AVCodecContext *context, AVFrame *frame, int flags)
{
    hb_frame_memory_t *memory = context->opaque;
    const bool ran_out = hb_memory_just_ran_out();
    const int code = take_from_pool(memory->pool, context, frame, flags);
    if (!context->hw_device_ctx && (ran_out || code == AVERROR(ENOMEM)))
        memory->ran_out = true;
    /* The pool may have done without a device's memory, which is no failure. */
    errno = 0;
    return code;
}

void hb_frame_memory_use(AVCodecContext *context, hb_frame_memory_t *memory)
{
    context->opaque = memory;
    context->get_buffer2 = get_buffer;
    hb_av_allow_threaded_callbacks(context);
}

hb_block_t *hb_frame_memory_block(const AVCodecContext *context, const AVFrame *frame)
{
    const hb_frame_memory_t *memory = context->opaque;
    return frame->buf[0] && !frame->buf[1] ? hb_pool_find(memory->pool, frame->buf[0]->data) : NULL;
}
