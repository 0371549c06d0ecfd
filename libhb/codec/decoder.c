#include "libhb/codec/decoder.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/buffer/format.h"
#include "libhb/codec/decoding.h"
#include "libhb/codec/frame_memory.h"

typedef struct decoder {
    hb_work_t work;
    hb_decoding_t decoding;
    const hb_title_video_t *video; /* NULL for sound. */
    hb_pool_t *pool;
    hb_tally_t *tally;
    bool has_output;
} decoder_t;

static hb_status_t emit_frame(void *opaque, AVFrame *frame, hb_error_t *error)
{
    decoder_t *self = opaque;
    hb_buffer_t *buffer = hb_buffer_from_frame(frame);
    if (!buffer)
        return hb_fail_memory(error);

    /* A capture or a seek may start amid frames whose references are missing; that is no damage. */
    if (!self->has_output)
        self->decoding.glitches = 0;
    if (!self->has_output && hb_interlace_of_frame(frame) != HB_PROGRESSIVE)
        self->tally->opened_interlaced = true;
    self->has_output = true;

    buffer->duration = hb_av_frame_duration(frame);
    if (self->video) {
        buffer->picture = hb_picture_from_frame(frame);
        buffer->color = hb_colorimetry_or(hb_colorimetry_of_frame(frame), self->video->color);
        buffer->block = hb_frame_memory_block(self->decoding.context, frame);
        self->tally->foreign_frames += !buffer->block;
    }
    return hb_work_emit(&self->work, buffer, error);
}

static hb_status_t feed(decoder_t *self, const AVPacket *packet, hb_error_t *error)
{
    HB_TRY(hb_decoding_feed(&self->decoding, packet, emit_frame, self, error));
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
    hb_pool_close(&self->pool);
}

hb_status_t hb_video_decoder_open(const hb_title_video_t *video, int threads, hb_allocator_t *allocator,
                                  hb_tally_t *tally, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "video decoder", .work = decode, .flush = drain, .close = close_decoder
    };

    decoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->video = video;
    self->tally = tally;
    self->pool = hb_pool_create(allocator);

    const hb_decoding_params_t params = { .track = &video->track, .threads = threads, .pool = self->pool };
    return hb_work_opened(&self->work,
                          self->pool ? hb_decoding_open(&self->decoding, &params, error) : hb_fail_memory(error), work);
}

hb_status_t hb_audio_decoder_open(const hb_track_t *track, hb_tally_t *tally, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "audio decoder", .work = decode, .flush = drain, .close = close_decoder
    };

    decoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->tally = tally;

    const hb_decoding_params_t params = { .track = track, .threads = 1 };
    return hb_work_opened(&self->work, hb_decoding_open(&self->decoding, &params, error), work);
}
