#include "libhb/codec/decoder.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/buffer/format.h"
#include "libhb/codec/video_decoding.h"

#include <libavutil/opt.h>

/* Ten seconds at 100 Mbit/s. */
#define HISTORY_BYTES (128 << 20)

typedef struct decoder {
    hb_work_t work;
    const hb_title_video_t *video; /* NULL for sound. */
    hb_video_decoding_t *pictures;
    hb_decoding_t decoding; /* For video, only its count of glitches is used. */
    hb_tally_t *tally;
    bool has_output;
} decoder_t;

static hb_status_t emit(decoder_t *self, hb_buffer_t *buffer, hb_error_t *error)
{
    /* A capture or a seek may start amid frames whose references are missing; that is no damage. */
    if (!self->has_output)
        self->decoding.glitches = 0;
    self->has_output = true;
    return hb_work_emit(&self->work, buffer, error);
}

static hb_status_t emit_sound(void *opaque, AVFrame *frame, hb_error_t *error)
{
    hb_buffer_t *buffer = hb_buffer_from_frame(frame);
    if (!buffer)
        return hb_fail_memory(error);
    buffer->duration = hb_av_frame_duration(buffer->frame);
    return emit(opaque, buffer, error);
}

void hb_label_decoded_picture(hb_buffer_t *picture, const hb_title_video_t *video)
{
    picture->duration = hb_av_frame_duration(picture->frame);
    picture->color = hb_colorimetry_or(hb_colorimetry_of_frame(picture->frame), video->color);
}

static hb_status_t emit_picture(void *opaque, hb_buffer_t *buffer, hb_error_t *error)
{
    decoder_t *self = opaque;
    hb_label_decoded_picture(buffer, self->video);
    self->tally->foreign_frames += !buffer->block;
    return emit(self, buffer, error);
}

static hb_status_t feed(decoder_t *self, const AVPacket *packet, hb_error_t *error)
{
    HB_TRY(self->video ? hb_video_decoding_feed(self->pictures, packet, error)
                       : hb_decoding_feed(&self->decoding, packet, emit_sound, self, error));
    if (self->has_output || !packet) {
        self->tally->glitches += self->decoding.glitches;
        self->decoding.glitches = 0;
    }
    return HB_OK;
}

static hb_status_t decode(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    return feed((decoder_t *)work, input->packet, error);
}

static hb_status_t drain(hb_work_t *work, hb_error_t *error)
{
    return feed((decoder_t *)work, NULL, error);
}

static void close_decoder(hb_work_t *work)
{
    decoder_t *self = (decoder_t *)work;
    hb_decoding_close(&self->decoding);
    hb_video_decoding_close(&self->pictures);
}

hb_status_t hb_video_decoder_open(const hb_title_video_t *video, int threads, hb_frame_choice_t to_host,
                                  hb_compute_t *compute, hb_tally_t *tally, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "video decoder", .work = decode, .flush = drain, .close = close_decoder
    };

    decoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->video = video;
    self->tally = tally;

    const hb_video_decoding_params_t params = {
        .video = video,
        .threads = threads,
        .allocator = hb_compute_allocator(compute),
        .hardware = hb_compute_hardware(compute, video),
        .to_host = to_host,
        .history_limit = HISTORY_BYTES,
        .handler = emit_picture,
        .opaque = self,
        .glitches = &self->decoding.glitches,
    };
    return hb_work_opened(&self->work, hb_video_decoding_open(&params, &self->pictures, error), work);
}

/* Only the decoders of AC-3 and E-AC-3 have the option. */
static bool set_drc(void *drc, AVCodecContext *context)
{
    av_opt_set_double(context, "drc_scale", *(double *)drc, AV_OPT_SEARCH_CHILDREN);
    return true;
}

hb_status_t hb_audio_decoder_open(const hb_track_t *track, double drc, hb_tally_t *tally, hb_work_t **work,
                                  hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "audio decoder", .work = decode, .flush = drain, .close = close_decoder
    };

    decoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->tally = tally;

    const hb_decoding_params_t params = { .track = track, .threads = 1, .set_up = set_drc, .opaque = &drc };
    return hb_work_opened(&self->work, hb_decoding_open(&self->decoding, &params, error), work);
}
