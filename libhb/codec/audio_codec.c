#include "libhb/codec/audio_codec.h"

#include "libhb/base/error.h"
#include "libhb/base/ffmpeg.h"

#include <libavutil/opt.h>

static void tune(AVCodecContext *context, const hb_audio_plan_t *plan)
{
    const int channels = plan->format.layout.nb_channels;
    /* The two-loop search takes several times as long. It pays only where bits are scarce, and with more than two
     * channels it would hold up a fast video encoder. */
    if (plan->codec == HB_AUDIO_AAC)
        av_opt_set(context->priv_data, "aac_coder",
                   channels <= 2 && !plan->tuning.by_quality && plan->bitrate_kbps < 64 * channels ? "twoloop" : "fast",
                   0);
    if (plan->codec == HB_AUDIO_OPUS && channels > 2)
        av_opt_set_int(context->priv_data, "mapping_family", 1, 0);
    if (plan->codec == HB_AUDIO_FLAC24 || plan->codec == HB_AUDIO_ALAC24)
        context->bits_per_raw_sample = 24;

    if (plan->tuning.by_quality) {
        /* libvorbis ends at -1, and LAME short of 10. */
        const double quality = HB_CLAMP(plan->tuning.quality, -1, plan->codec == HB_AUDIO_MP3 ? 9.99 : 10);
        context->flags |= AV_CODEC_FLAG_QSCALE;
        context->global_quality = (int)(quality * FF_QP2LAMBDA);
    }
    if (plan->tuning.sets_compression)
        context->compression_level = plan->tuning.compression;
}

hb_status_t hb_audio_codec_open(const hb_audio_plan_t *plan, AVCodecContext **result, hb_error_t *error)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(plan->encoder);
    if (!codec)
        return hb_fail(error, HB_ERR_STARTUP, "this build of FFmpeg has no %s encoder", plan->encoder);
    AVCodecContext *context = *result = avcodec_alloc_context3(codec);
    if (!context)
        return hb_fail_memory(error);

    context->sample_fmt = plan->format.sample_format;
    context->sample_rate = plan->format.sample_rate;
    context->ch_layout = plan->format.layout;
    context->time_base = (AVRational){ 1, context->sample_rate };
    context->bit_rate = plan->bitrate_kbps * INT64_C(1000);
    context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    tune(context, plan);

    int code = avcodec_open2(context, codec, NULL);
    if (code < 0)
        return hb_fail(error, HB_ERR_STARTUP, "cannot start the %s encoder: %s", codec->name, av_err2str(code));
    return HB_OK;
}

hb_status_t hb_audio_codec_send(AVCodecContext *context, const AVFrame *frame,
                                hb_status_t (*take)(void *opaque, AVPacket *packet, hb_error_t *error), void *opaque,
                                hb_error_t *error)
{
    int code = avcodec_send_frame(context, frame);
    while (code >= 0) {
        AVPacket *packet = av_packet_alloc();
        code = packet ? avcodec_receive_packet(context, packet) : AVERROR(ENOMEM);
        if (code < 0) {
            av_packet_free(&packet);
            break;
        }
        packet->time_base = context->time_base;
        HB_TRY(take(opaque, packet, error));
    }
    if (code == AVERROR(EAGAIN) || code == AVERROR_EOF)
        return HB_OK;
    return hb_fail(error, HB_ERR_FAILED, "the %s encoder failed: %s", context->codec->name, av_err2str(code));
}
