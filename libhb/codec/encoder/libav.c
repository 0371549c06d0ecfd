#include "libhb/codec/encoder/libav.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/buffer/bytes.h"
#include "libhb/codec/encoder/libav_context.h"

#include <libavutil/fifo.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct timing {
    int64_t pts, duration;
} timing_t;

typedef struct libav_encoder {
    hb_work_t work;
    const hb_libav_encoder_t *encoder;
    hb_encoder_part_t part;
    hb_encoder_request_t request;
    hb_tally_t *tally;
    hb_libav_context_t av;
    bool is_fed; /* It holds pictures, and has not been told of their end. */

    /* libavcodec loses durations, and x265 invents decoding times for a very short stream. So the pictures' times wait
     * here, in order, until they have served as decoding times. */
    AVFifo *timings;
    int packets; /* Counted up to the reorder depth. */
} libav_encoder_t;

static hb_status_t fail(const libav_encoder_t *self, int code, hb_error_t *error)
{
    if (code == AVERROR(ENOMEM))
        return hb_fail_memory(error);
    return hb_fail(error, HB_ERR_FAILED, "%s failed: %s", self->request.video->encoder->name, av_err2str(code));
}

static bool only_measures(const libav_encoder_t *self)
{
    return self->av.context->flags & AV_CODEC_FLAG_PASS1;
}

/* False if no picture has the packet's time. */
static bool set_times(libav_encoder_t *self, AVPacket *packet)
{
    timing_t timing;
    size_t index = 0;
    do {
        if (av_fifo_peek(self->timings, &timing, 1, index++) < 0)
            return false;
    } while (timing.pts != packet->pts);
    packet->duration = timing.duration;

    const int early = self->encoder->reorder_depth - self->packets;
    av_fifo_peek(self->timings, &timing, 1, 0);
    packet->dts = timing.pts - early * HB_MAX(timing.duration, 1);
    if (early > 0)
        self->packets++;
    else
        av_fifo_drain2(self->timings, 1);
    return true;
}

/* Consumes the packet. */
static hb_status_t emit(libav_encoder_t *self, AVPacket *packet, hb_error_t *error)
{
    packet->time_base = self->request.format->time_base;
    hb_count_picture(self->tally, packet->pts, packet->duration, packet->time_base);
    return hb_work_emit(&self->work, hb_buffer_from_packet(packet), error);
}

/* A first pass that only measures gives no packets, so a blank one accounts for each picture. */
static hb_status_t emit_placeholder(libav_encoder_t *self, const hb_buffer_t *input, hb_error_t *error)
{
    AVPacket *packet = hb_packet_holding("", 1);
    if (!packet)
        return hb_fail_memory(error);
    packet->pts = packet->dts = input->pts;
    packet->duration = input->duration;
    return emit(self, packet, error);
}

static hb_status_t emit_packets(libav_encoder_t *self, hb_error_t *error)
{
    while (!hb_work_is_stopped(&self->work)) {
        AVPacket *packet = av_packet_alloc();
        int code = packet ? avcodec_receive_packet(self->av.context, packet) : AVERROR(ENOMEM);
        if (code >= 0 && !set_times(self, packet))
            code = AVERROR_EXTERNAL;
        if (code < 0) {
            av_packet_free(&packet);
            self->is_fed &= code != AVERROR_EOF;
            return code == AVERROR(EAGAIN) || code == AVERROR_EOF ? HB_OK : fail(self, code, error);
        }
        HB_TRY(emit(self, packet, error));
    }
    return HB_OK;
}

static hb_status_t send_frame(libav_encoder_t *self, const AVFrame *frame, hb_error_t *error)
{
    const int code = avcodec_send_frame(self->av.context, frame);
    self->is_fed = true;
    self->av.awaits_picture &= code < 0;
    return code < 0 ? fail(self, code, error) : emit_packets(self, error);
}

static void release_picture(void *opaque, uint8_t *data)
{
    (void)data;
    hb_buffer_t *buffer = opaque;
    hb_buffer_close(&buffer);
}

/* With a reference to count, libavcodec does not copy the samples. NULL if memory ran out. */
static AVFrame *frame_around(AVCodecContext *context, hb_buffer_t *input)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame || !(frame->buf[0] =
                        av_buffer_create(input->picture.data[0], 1, release_picture, input, AV_BUFFER_FLAG_READONLY))) {
        av_frame_free(&frame);
        return NULL;
    }
    hb_buffer_ref(input);
    for (int plane = 0; plane < hb_plane_count(input->picture.shape.format); plane++) {
        frame->data[plane] = input->picture.data[plane];
        frame->linesize[plane] = (int)input->picture.stride[plane];
    }
    frame->format = context->pix_fmt;
    frame->width = context->width;
    frame->height = context->height;
    frame->color_range = context->color_range;
    frame->pts = input->pts;
    hb_av_set_frame_duration(context, frame, input->duration);
    frame->pict_type = input->force_keyframe ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    return frame;
}

static hb_status_t start_afresh(libav_encoder_t *self, hb_error_t *error)
{
    HB_TRY(send_frame(self, NULL, error));
    if (hb_work_is_stopped(&self->work))
        return HB_OK;
    hb_libav_context_close(&self->av);
    return hb_libav_context_open(&self->av, &self->request, HB_LOG_DEBUG, error);
}

static hb_status_t encode(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    libav_encoder_t *self = (libav_encoder_t *)work;
    if (input->force_keyframe && self->is_fed && self->encoder->ignores_picture_type)
        HB_TRY(start_afresh(self, error));
    if (hb_work_is_stopped(work))
        return HB_OK;

    if (only_measures(self))
        HB_TRY(emit_placeholder(self, input, error));
    else if (av_fifo_write(self->timings, &(timing_t){ input->pts, input->duration }, 1) < 0)
        return hb_fail_memory(error);
    AVFrame *frame = frame_around(self->av.context, input);
    const hb_status_t status = frame ? send_frame(self, frame, error) : hb_fail_memory(error);
    av_frame_free(&frame);
    return status;
}

static hb_status_t write_statistics(const char *path, const char *text, hb_error_t *error)
{
    FILE *file = fopen(path, "we");
    const bool written = file && fputs(text ? text : "", file) >= 0;
    if (file && fclose(file) == 0 && written)
        return HB_OK;
    return hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static hb_status_t drain(hb_work_t *work, hb_error_t *error)
{
    libav_encoder_t *self = (libav_encoder_t *)work;
    if (self->is_fed)
        HB_TRY(send_frame(self, NULL, error));
    return only_measures(self) ? write_statistics(self->part.statistics, self->av.context->stats_out, error) : HB_OK;
}

static void close_encoder(hb_work_t *work)
{
    libav_encoder_t *self = (libav_encoder_t *)work;
    hb_libav_context_close(&self->av);
    av_fifo_freep2(&self->timings);
}

static hb_status_t start(libav_encoder_t *self, AVCodecParameters *codec, hb_error_t *error)
{
    if (!(self->timings = av_fifo_alloc2(64, sizeof(timing_t), AV_FIFO_FLAG_AUTO_GROW)))
        return hb_fail_memory(error);
    HB_TRY(hb_libav_context_open(&self->av, &self->request, HB_LOG_DEBUG, error));

    const AVCodecContext *context = self->av.context;
    codec->codec_id = context->codec_id;
    codec->profile = context->profile;
    return hb_set_extradata(codec, context->extradata, context->extradata_size, error);
}

hb_status_t hb_libav_open(const hb_encoder_request_t *request, hb_tally_t *tally, AVCodecParameters *codec,
                          hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "video encoder", .work = encode, .flush = drain, .close = close_encoder
    };

    libav_encoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->encoder = request->library->libav;
    self->part = *request->part;
    self->request = *request;
    self->request.part = &self->part;
    self->tally = tally;
    return hb_work_opened(&self->work, start(self, codec, error), work);
}

hb_status_t hb_libav_check(const hb_encoder_request_t *request, hb_error_t *error)
{
    /* Opening one is not cheap, and only the job's options can draw a warning. */
    if (!request->video->options)
        return HB_OK;
    hb_libav_context_t trial = { 0 };
    const hb_status_t status = hb_libav_context_open(&trial, request, HB_LOG_WARNING, error);
    hb_libav_context_close(&trial);
    return status;
}

/* In frames, or in seconds where it ends with an s. One that is not positive means never. */
static int keyint_of(const libav_encoder_t *self)
{
    const AVDictionaryEntry *entry = av_dict_get(self->av.settings, self->encoder->keyint_setting, NULL, 0);
    if (!entry)
        return self->av.context->gop_size;
    char *unit;
    const long count = strtol(entry->value, &unit, 10), longest = 1 << 20;
    const int frames_each = *unit == 's' ? hb_min_keyint(self->request.format) : 1;
    return (int)(count > 0 && count < longest / frames_each ? count * frames_each : longest);
}

hb_encoder_traits_t hb_libav_traits(const hb_work_t *work)
{
    const libav_encoder_t *self = (const libav_encoder_t *)work;
    hb_encoder_traits_t traits = self->encoder->traits;
    traits.keyint = keyint_of(self);
    traits.min_keyint = HB_MIN(hb_min_keyint(self->request.format), traits.keyint / 2 + 1);

    /* Nothing carries the state of their rate control across a join. */
    traits.can_be_joined = self->request.video->bitrate_kbps == 0;
    for (const char *const *start = self->encoder->whole_stream_settings; *start; start++)
        traits.can_be_joined &= !av_dict_get(self->av.settings, *start, NULL, AV_DICT_IGNORE_SUFFIX);
    return traits;
}
