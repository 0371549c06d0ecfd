#include "libhb/codec/decoding.h"

#include "libhb/base/error.h"
#include "libhb/base/ffmpeg.h"
#include "libhb/base/isolation.h"
#include "libhb/base/limits.h"
#include "libhb/base/shortage.h"

#include <libavutil/opt.h>

/* A decoder that is being drained may fail once for each frame that it holds, but must not fail for ever. */
#define MAX_ERRORS_IN_A_ROW 64

/* Older releases show AV1's pre-roll, since libdav1d's frames lose their packets' flags. They keep the duration. */
#define PRE_ROLL_DURATION (-2)

/* One header may be damaged; this many in a row mean what they say. */
#define MAX_OVERSIZE_PICTURES 3

/* libavcodec's own max_pixels would forget the size that it refused. */
static int get_bounded_buffer(AVCodecContext *context, AVFrame *frame, int flags)
{
    return hb_picture_is_too_large(frame->width, frame->height) ? AVERROR(ERANGE)
                                                                : avcodec_default_get_buffer2(context, frame, flags);
}

static void bound_pictures(AVCodecContext *context)
{
    if (!(context->codec->capabilities & AV_CODEC_CAP_DR1))
        context->max_pixels = HB_MAX_PIXELS;
    context->get_buffer2 = get_bounded_buffer;
    hb_av_allow_threaded_callbacks(context);
}

hb_status_t hb_decoding_open(hb_decoding_t *self, const hb_decoding_params_t *params, hb_error_t *error)
{
    const AVCodecParameters *parameters = params->track->codec;
    const char *kind = av_get_media_type_string(parameters->codec_type), *name = avcodec_get_name(parameters->codec_id);

    *self = (hb_decoding_t){ .path = params->track->path };
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    if (!codec)
        return hb_fail(error, HB_ERR_INVALID, "there is no decoder for its %s (%s)", kind, name);
    AVCodecContext *context = self->context = avcodec_alloc_context3(codec);
    if (!context || avcodec_parameters_to_context(context, parameters) < 0)
        return hb_fail_memory(error);

    context->pkt_timebase = params->track->time_base;
    context->flags |= AV_CODEC_FLAG_UNALIGNED; /* Or part of a left crop in the stream is left out. */
    context->thread_count = params->threads;
    context->thread_type = params->threads > 0 ? FF_THREAD_FRAME | FF_THREAD_SLICE : FF_THREAD_SLICE;
    /* Old releases of x264 had faults that the decoder has to mirror, wherever it starts. */
    if (params->track->x264_build > 0)
        av_opt_set_int(context, "x264_build", params->track->x264_build, AV_OPT_SEARCH_CHILDREN);
    if (parameters->codec_type == AVMEDIA_TYPE_VIDEO)
        bound_pictures(context);
    self->memory.pool = params->pool;
    if (params->pool)
        hb_frame_memory_use(context, &self->memory);
    if (params->reorder_depth > context->has_b_frames)
        context->has_b_frames = params->reorder_depth;

    const hb_memory_watch_t watch = hb_watch_memory();
    const hb_isolation_t host = hb_isolation_begin();
    int code = !params->set_up || params->set_up(params->opaque, context) ? avcodec_open2(context, codec, NULL)
                                                                          : AVERROR_EXTERNAL;
    hb_isolation_end(&host);
    if (code == AVERROR(ENOMEM) || (!context->hw_device_ctx && hb_memory_ran_out(watch)))
        return hb_fail_memory(error);
    return code >= 0 ? HB_OK
                     : hb_fail(error, HB_ERR_INVALID, "cannot decode its %s (%s): %s", kind, name, av_err2str(code));
}

static void note_error(hb_decoding_t *self, int code)
{
    self->glitches++;
    if (!self->first_error)
        self->first_error = code;
    /* libdav1d tells only by its code. */
    const AVCodecContext *context = self->context;
    self->oversize_count += hb_picture_is_too_large(context->width, context->height) ||
                            (code == AVERROR(ERANGE) && context->codec_id == AV_CODEC_ID_AV1);
}

static hb_status_t check_size(const hb_decoding_t *self, bool has_ended, hb_error_t *error)
{
    if (self->oversize_count < (has_ended && !self->has_decoded ? 1 : MAX_OVERSIZE_PICTURES))
        return HB_OK;
    HB_TRY(hb_check_picture_size(self->path, self->context->width, self->context->height, error));
    return hb_fail(error, HB_ERR_INVALID, "%s has a picture that is too large; the limit is %d pixels", self->path,
                   HB_MAX_PIXELS);
}

static hb_status_t receive_frames(hb_decoding_t *self, hb_frame_handler_t handler, void *opaque, hb_error_t *error)
{
    for (int errors = 0; errors < MAX_ERRORS_IN_A_ROW;) {
        AVFrame *frame = av_frame_alloc();
        int code = frame ? avcodec_receive_frame(self->context, frame) : AVERROR(ENOMEM);
        if (code >= 0 && hb_av_frame_duration(frame) == PRE_ROLL_DURATION) {
            av_frame_free(&frame);
            continue;
        }
        if (code >= 0 && hb_picture_is_too_large(frame->width, frame->height))
            code = AVERROR(ERANGE);
        if (code >= 0) {
            errors = self->oversize_count = 0;
            self->has_decoded = true;
            self->glitches += frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT);
            frame->pts = frame->best_effort_timestamp;
            HB_TRY(handler(opaque, frame, error));
            continue;
        }

        av_frame_free(&frame);
        if (code == AVERROR(ENOMEM))
            return hb_fail_memory(error);
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF)
            break;
        errors++;
        note_error(self, code);
    }
    return HB_OK;
}

static int send_packet(AVCodecContext *context, const AVPacket *packet)
{
    if (!packet || !(packet->flags & AV_PKT_FLAG_DISCARD) || context->codec_id != AV_CODEC_ID_AV1)
        return avcodec_send_packet(context, packet);

    AVPacket *marked = av_packet_clone(packet);
    if (!marked)
        return AVERROR(ENOMEM);
    marked->flags &= ~AV_PKT_FLAG_DISCARD;
    marked->duration = PRE_ROLL_DURATION;
    const int code = avcodec_send_packet(context, marked);
    av_packet_free(&marked);
    return code;
}

static hb_status_t decode_packet(hb_decoding_t *self, const AVPacket *packet, hb_frame_handler_t handler, void *opaque,
                                 hb_error_t *error)
{
    int code = send_packet(self->context, packet);
    if (code == AVERROR(EAGAIN)) {
        HB_TRY(receive_frames(self, handler, opaque, error));
        code = send_packet(self->context, packet);
    }
    if (code == AVERROR(ENOMEM))
        return hb_fail_memory(error);
    if (code < 0 || (packet && (packet->flags & AV_PKT_FLAG_CORRUPT)))
        note_error(self, code < 0 ? code : AVERROR_INVALIDDATA);

    HB_TRY(receive_frames(self, handler, opaque, error));
    HB_TRY(check_size(self, !packet, error));
    if (!packet)
        avcodec_flush_buffers(self->context);
    return HB_OK;
}

hb_status_t hb_decoding_feed(hb_decoding_t *self, const AVPacket *packet, hb_frame_handler_t handler, void *opaque,
                             hb_error_t *error)
{
    const hb_memory_watch_t watch = hb_watch_memory();
    const int64_t glitches = self->glitches;
    HB_TRY(decode_packet(self, packet, handler, opaque, error));
    if (self->memory.ran_out)
        return hb_fail_memory(error);
    /* Only damage is suspect, since the handler may have called on a device. */
    return self->glitches > glitches && !self->context->hw_device_ctx ? hb_memory_overrule(watch, HB_OK, error) : HB_OK;
}

void hb_decoding_close(hb_decoding_t *self)
{
    avcodec_free_context(&self->context);
}
