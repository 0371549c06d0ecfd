#include "libhb/codec/audio_encoder.h"

#include "libhb/base/ffmpeg.h"

#include <libavutil/audio_fifo.h>
#include <libavutil/opt.h>

typedef struct audio_encoder {
    hb_work_t work;
    hb_audio_format_t format;
    AVCodecContext *context;
    AVAudioFifo *samples; /* Less than one of the encoder's frames, between calls. */
    int64_t position;
    int64_t start; /* The samples before it are left out. */
} audio_encoder_t;

static hb_status_t send_frame(audio_encoder_t *self, const AVFrame *frame, hb_error_t *error)
{
    int code = avcodec_send_frame(self->context, frame);
    while (code >= 0) {
        AVPacket *packet = av_packet_alloc();
        code = packet ? avcodec_receive_packet(self->context, packet) : AVERROR(ENOMEM);
        if (code < 0) {
            av_packet_free(&packet);
            break;
        }
        packet->time_base = self->context->time_base;
        HB_TRY(hb_work_emit(&self->work, hb_buffer_from_packet(packet), error));
    }
    if (code == AVERROR(EAGAIN) || code == AVERROR_EOF)
        return HB_OK;
    return hb_fail(error, HB_ERR_FAILED, "the %s encoder failed: %s", self->context->codec->name, av_err2str(code));
}

static hb_status_t encode_samples(audio_encoder_t *self, int count, hb_error_t *error)
{
    AVFrame *frame = hb_audio_frame_create(&self->format, count);
    if (!frame)
        return hb_fail_memory(error);
    frame->pts = self->position;
    self->position += count;

    bool filled = av_audio_fifo_read(self->samples, (void **)frame->extended_data, count) == count;
    hb_status_t status = filled ? send_frame(self, frame, error) : hb_fail_memory(error);
    av_frame_free(&frame);
    return status;
}

static hb_status_t encode(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    audio_encoder_t *self = (audio_encoder_t *)work;
    if (av_audio_fifo_write(self->samples, (void **)input->frame->extended_data, input->frame->nb_samples) < 0)
        return hb_fail_memory(error);
    if (self->position < self->start) {
        int count = (int)HB_MIN(self->start - self->position, av_audio_fifo_size(self->samples));
        av_audio_fifo_drain(self->samples, count);
        self->position += count;
    }
    while (av_audio_fifo_size(self->samples) >= self->context->frame_size)
        HB_TRY(encode_samples(self, self->context->frame_size, error));
    return HB_OK;
}

static hb_status_t drain(hb_work_t *work, hb_error_t *error)
{
    audio_encoder_t *self = (audio_encoder_t *)work;
    if (av_audio_fifo_size(self->samples) > 0)
        HB_TRY(encode_samples(self, av_audio_fifo_size(self->samples), error));
    return send_frame(self, NULL, error);
}

static void close_encoder(hb_work_t *work)
{
    audio_encoder_t *self = (audio_encoder_t *)work;
    avcodec_free_context(&self->context);
    if (self->samples)
        av_audio_fifo_free(self->samples);
}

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

/* For a container in which no packet may come before time zero. */
static void start_at_zero(audio_encoder_t *self)
{
    const AVCodecContext *context = self->context;
    /* Opus states its own delay, and players take that off every timestamp. */
    if (context->codec_id == AV_CODEC_ID_OPUS)
        self->position = context->initial_padding;
    /* The delay takes the place of the first samples, unless it is exactly the one packet that the muxer drops. */
    else if (context->initial_padding != context->frame_size)
        self->start = context->initial_padding;
}

static hb_status_t start_codec(audio_encoder_t *self, const hb_audio_plan_t *plan, hb_error_t *error)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(plan->encoder);
    if (!codec)
        return hb_fail(error, HB_ERR_STARTUP, "this build of FFmpeg has no %s encoder", plan->encoder);
    AVCodecContext *context = self->context = avcodec_alloc_context3(codec);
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
    if (!plan->can_start_early)
        start_at_zero(self);
    self->samples = av_audio_fifo_alloc(context->sample_fmt, context->ch_layout.nb_channels, context->frame_size);
    return self->samples ? HB_OK : hb_fail_memory(error);
}

hb_status_t hb_audio_encoder_open(const hb_audio_plan_t *plan, AVCodecParameters *codec, hb_work_t **work,
                                  hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "audio encoder", .work = encode, .flush = drain, .close = close_encoder
    };

    audio_encoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->format = plan->format;

    hb_status_t status = start_codec(self, plan, error);
    if (status == HB_OK && avcodec_parameters_from_context(codec, self->context) < 0)
        status = hb_fail_memory(error);
    return hb_work_opened(&self->work, status, work);
}
