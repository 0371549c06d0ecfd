#include "libhb/codec/audio_encoder.h"

#include "libhb/base/ffmpeg.h"

#include <libavutil/audio_fifo.h>

typedef struct audio_encoder {
    hb_work_t work;
    AVCodecContext *context;
    AVAudioFifo *samples; /* Less than one of the encoder's frames, between calls. */
    int64_t position;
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
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return hb_fail_memory(error);
    frame->format = self->context->sample_fmt;
    frame->ch_layout = self->context->ch_layout;
    frame->nb_samples = count;
    frame->pts = self->position;
    self->position += count;

    bool filled = av_frame_get_buffer(frame, 0) >= 0 &&
                  av_audio_fifo_read(self->samples, (void **)frame->extended_data, count) == count;
    hb_status_t status = filled ? send_frame(self, frame, error) : hb_fail_memory(error);
    av_frame_free(&frame);
    return status;
}

static hb_status_t encode(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    audio_encoder_t *self = (audio_encoder_t *)work;
    if (av_audio_fifo_write(self->samples, (void **)input->frame->extended_data, input->frame->nb_samples) < 0)
        return hb_fail_memory(error);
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

/* The lowest rate that loses nothing, or else the highest there is. */
static int nearest_sample_rate(const AVCodec *codec, int wanted)
{
    const int *rates = hb_av_sample_rates(codec);
    int best = rates ? rates[0] : wanted;
    for (; rates && *rates; rates++) {
        if (best < wanted ? *rates > best : *rates >= wanted && *rates < best)
            best = *rates;
    }
    return best;
}

static hb_status_t start_codec(audio_encoder_t *self, const hb_job_audio_t *audio, const AVCodecParameters *source,
                               hb_error_t *error)
{
    const AVCodec *codec = avcodec_find_encoder(AV_CODEC_ID_AAC);
    if (!codec)
        return hb_fail(error, HB_ERR_STARTUP, "this build of FFmpeg has no AAC encoder");
    AVCodecContext *context = self->context = avcodec_alloc_context3(codec);
    if (!context)
        return hb_fail_memory(error);

    context->sample_fmt = hb_av_sample_formats(codec)[0];
    context->sample_rate = nearest_sample_rate(codec, audio->sample_rate ? audio->sample_rate : source->sample_rate);
    av_channel_layout_default(&context->ch_layout, HB_MIN(source->ch_layout.nb_channels, audio->max_channels));
    context->time_base = (AVRational){ 1, context->sample_rate };
    context->bit_rate = audio->bitrate_kbps * INT64_C(1000);
    context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

    int code = avcodec_open2(context, codec, NULL);
    if (code < 0)
        return hb_fail(error, HB_ERR_STARTUP, "cannot start the %s encoder: %s", codec->name, av_err2str(code));
    self->samples = av_audio_fifo_alloc(context->sample_fmt, context->ch_layout.nb_channels, context->frame_size);
    return self->samples ? HB_OK : hb_fail_memory(error);
}

hb_status_t hb_audio_encoder_open(const hb_job_audio_t *audio, const AVCodecParameters *source,
                                  hb_audio_format_t *format, AVCodecParameters *codec, hb_work_t **work,
                                  hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "audio encoder", .work = encode, .flush = drain, .close = close_encoder
    };

    audio_encoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);

    hb_status_t status = start_codec(self, audio, source, error);
    if (status == HB_OK) {
        *format =
            (hb_audio_format_t){ self->context->sample_fmt, self->context->sample_rate, self->context->ch_layout };
        if (avcodec_parameters_from_context(codec, self->context) < 0)
            status = hb_fail_memory(error);
    }
    return hb_work_opened(&self->work, status, work);
}
