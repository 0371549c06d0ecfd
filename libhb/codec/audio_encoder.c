#include "libhb/codec/audio_encoder.h"

#include "libhb/codec/aac_pieces.h"
#include "libhb/codec/audio_codec.h"

#include <libavutil/audio_fifo.h>

typedef struct audio_encoder {
    hb_work_t work;
    hb_audio_format_t format;
    AVCodecContext *context;
    hb_aac_pieces_t *pieces; /* If set, the context only describes the stream. */
    AVAudioFifo *samples;    /* Less than one of the encoder's frames, between calls. */
    int64_t position;
    int64_t start; /* The samples before it are left out. */
} audio_encoder_t;

static hb_status_t emit_packet(void *work, AVPacket *packet, hb_error_t *error)
{
    return hb_work_emit(work, hb_buffer_from_packet(packet), error);
}

static hb_status_t send_frame(audio_encoder_t *self, const AVFrame *frame, hb_error_t *error)
{
    return self->pieces ? hb_aac_pieces_send(self->pieces, frame, error)
                        : hb_audio_codec_send(self->context, frame, emit_packet, &self->work, error);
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
    hb_aac_pieces_close(&self->pieces);
    avcodec_free_context(&self->context);
    if (self->samples)
        av_audio_fifo_free(self->samples);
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
    HB_TRY(hb_audio_codec_open(plan, &self->context, error));
    const AVCodecContext *context = self->context;
    if (plan->in_pieces && !(self->pieces = hb_aac_pieces_create(plan, &self->work)))
        return hb_fail_memory(error);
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
