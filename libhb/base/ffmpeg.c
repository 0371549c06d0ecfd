#include "libhb/base/ffmpeg.h"

#include <string.h>

const void *hb_av_stream_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t size)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVCodecParameters *codec = stream->codecpar;
    const AVPacketSideData *side = av_packet_side_data_get(codec->coded_side_data, codec->nb_coded_side_data, type);
    return side && side->size >= size ? side->data : NULL;
#else
    size_t found = 0;
    const uint8_t *data = av_stream_get_side_data(stream, type, &found);
    return found >= size ? data : NULL;
#endif
}

int hb_av_add_stream_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data, size_t size)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    AVCodecParameters *codec = stream->codecpar;
    AVPacketSideData *side =
        av_packet_side_data_new(&codec->coded_side_data, &codec->nb_coded_side_data, type, size, 0);
    uint8_t *copy = side ? side->data : NULL;
#else
    uint8_t *copy = av_stream_new_side_data(stream, type, size);
#endif
    if (!copy)
        return AVERROR(ENOMEM);
    memcpy(copy, data, size);
    return 0;
}

int hb_av_copy_stream_side_data(AVStream *to, const AVStream *from)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVPacketSideData *side = from->codecpar->coded_side_data;
    const int count = from->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *side = from->side_data;
    const int count = from->nb_side_data;
#endif
    int code = 0;
    for (int i = 0; i < count && code >= 0; i++)
        code = hb_av_add_stream_side_data(to, side[i].type, side[i].data, side[i].size);
    return code;
}

bool hb_av_frame_is_interlaced(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
    return frame->interlaced_frame;
#endif
}

bool hb_av_frame_has_top_field_first(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_TOP_FIELD_FIRST
    return frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    return frame->top_field_first;
#endif
}

void hb_av_frame_set_fields(AVFrame *frame, bool interlaced, bool top_field_first)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    frame->flags |= (interlaced ? AV_FRAME_FLAG_INTERLACED : 0) | (top_field_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#endif
    /* Until these were removed, libavfilter set the flags from them. */
#if LIBAVUTIL_VERSION_MAJOR < 60
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    frame->interlaced_frame = interlaced;
    frame->top_field_first = top_field_first;
#pragma GCC diagnostic pop
#endif
}

int64_t hb_av_frame_duration(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return frame->duration;
#else
    return frame->pkt_duration;
#endif
}

void hb_av_heed_frame_durations(AVCodecContext *encoder)
{
#ifdef AV_CODEC_FLAG_FRAME_DURATION
    encoder->flags |= AV_CODEC_FLAG_FRAME_DURATION;
#else
    (void)encoder;
#endif
}

void hb_av_set_frame_duration(AVCodecContext *encoder, AVFrame *frame, int64_t duration)
{
#if LIBAVUTIL_VERSION_MAJOR >= 58
    (void)encoder;
    frame->duration = duration;
#else
    frame->pkt_duration = duration;
    /* This is where libvpx's wrapper looks. */
    encoder->ticks_per_frame = (int)av_clip64(duration, 1, INT_MAX);
#endif
}

bool hb_av_frame_is_key(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_KEY
    return frame->flags & AV_FRAME_FLAG_KEY;
#else
    return frame->key_frame;
#endif
}

void hb_av_carry_packet_numbers(AVCodecContext *context)
{
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
    context->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
#else
    (void)context;
#endif
}

void hb_av_number_packet(AVCodecContext *context, AVPacket *packet, int64_t number)
{
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
    (void)context;
    packet->opaque = (void *)(intptr_t)number;
#else
    (void)packet;
    context->reordered_opaque = number;
#endif
}

int64_t hb_av_frame_packet_number(const AVFrame *frame)
{
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
    return (intptr_t)frame->opaque;
#else
    return frame->reordered_opaque;
#endif
}

void hb_av_allow_threaded_callbacks(AVCodecContext *context)
{
#if LIBAVCODEC_VERSION_MAJOR >= 60
    (void)context;
#else
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    context->thread_safe_callbacks = 1;
#pragma GCC diagnostic pop
#endif
}
