#include "libhb/engine/subtitle/feeder.h"

#include "libhb/base/shortage.h"
#include "libhb/buffer/bytes.h"
#include "libhb/codec/display_set.h"
#include "libhb/codec/subtitle_text.h"
#include "libhb/engine/subtitle/loading.h"

#include <string.h>

/* MP4 has 32 bits for how long a sample lasts, and 16 for its text; a screen holds far less. */
#define MAX_SAMPLE_MS    600000
#define MAX_SAMPLE_BYTES 8192

typedef struct feeder {
    hb_work_t work;
    hb_subtitles_t *subtitles;
    const hb_subtitle_track_t *track;
    AVCodecContext *encoder; /* NULL for a copy. */
    hb_cue_sweep_t sweep;
} feeder_t;

/* Consumes the packet. */
static hb_status_t emit(feeder_t *self, AVPacket *packet, int64_t start_ms, int64_t end_ms, hb_error_t *error)
{
    packet->time_base = (AVRational){ 1, 1000 };
    packet->pts = packet->dts = start_ms;
    packet->duration = end_ms - start_ms;
    packet->flags |= AV_PKT_FLAG_KEY;
    return hb_work_emit(&self->work, hb_buffer_from_packet(packet), error);
}

static hb_status_t emit_text(feeder_t *self, const char *plain, int64_t start_ms, int64_t end_ms, hb_error_t *error)
{
    AVPacket *packet;
    HB_TRY(hb_subtitle_encode(self->encoder, plain, &packet, error));
    return emit(self, packet, start_ms, end_ms, error);
}

static hb_status_t emit_cues(feeder_t *self, hb_error_t *error)
{
    const hb_cues_t *cues = &self->track->cues;
    for (int i = 0; i < cues->count && !hb_work_is_stopped(&self->work); i++) {
        const hb_cue_t *cue = &cues->list[i];
        AVPacket *content;
        HB_TRY(hb_cues_read(cues, cue, &content, error));
        if (hb_subtitle_codec(self->track) == AV_CODEC_ID_DVD_SUBTITLE)
            hb_vobsub_skip(content, cue->start_ms - cue->whole_start_ms);
        if (!self->encoder) {
            HB_TRY(emit(self, content, cue->start_ms, cue->end_ms, error));
            continue;
        }
        hb_status_t status = emit_text(self, (const char *)content->data, cue->start_ms, cue->end_ms, error);
        av_packet_free(&content);
        HB_TRY(status);
    }
    return HB_OK;
}

/* Scripts draw a sign in several layers, each with the same words. */
static bool has_cue(const AVBPrint *joined, const char *separator, const char *text)
{
    for (const char *at = joined->str; (at = strstr(at, text)); at++) {
        const char *after = at + strlen(text);
        const size_t length = strlen(separator);
        if ((at == joined->str ||
             ((size_t)(at - joined->str) >= length && strncmp(at - length, separator, length) == 0)) &&
            (!*after || strncmp(after, separator, length) == 0))
            return true;
    }
    return false;
}

static hb_status_t join_showing(const hb_cue_sweep_t *sweep, AVBPrint *joined, hb_error_t *error)
{
    static const char separator[] = "{\\r}\\N";
    for (int i = 0; i < sweep->count && joined->len < MAX_SAMPLE_BYTES; i++) {
        AVPacket *content;
        HB_TRY(hb_cues_read(sweep->cues, &sweep->showing[i], &content, error));
        const char *text = (const char *)content->data;
        if (!has_cue(joined, separator, text))
            av_bprintf(joined, "%s%.*s", joined->len > 0 ? separator : "", MAX_SAMPLE_BYTES, text);
        av_packet_free(&content);
    }
    return av_bprint_is_complete(joined) ? HB_OK : hb_fail_memory(error);
}

/* In MP4 each sample lasts until the next: it holds all that is showing, and an empty one fills each gap. */
static hb_status_t emit_screens(feeder_t *self, hb_error_t *error)
{
    for (int64_t start_ms = 0, end_ms; !hb_work_is_stopped(&self->work); start_ms = end_ms) {
        HB_TRY(hb_cue_sweep_to(&self->sweep, start_ms, error));
        if (self->sweep.until_ms == HB_CUE_OPEN)
            break;
        end_ms = HB_MIN(self->sweep.until_ms, start_ms + MAX_SAMPLE_MS);

        AVBPrint joined;
        av_bprint_init(&joined, 0, AV_BPRINT_SIZE_UNLIMITED);
        hb_status_t status = join_showing(&self->sweep, &joined, error);
        if (status == HB_OK)
            status = emit_text(self, joined.str, start_ms, end_ms, error);
        av_bprint_finalize(&joined, NULL);
        HB_TRY(status);
    }
    return HB_OK;
}

static bool is_timed_text(const feeder_t *self)
{
    return self->encoder && self->encoder->codec_id == AV_CODEC_ID_MOV_TEXT;
}

static hb_status_t feed(hb_work_t *work, hb_error_t *error)
{
    feeder_t *self = (feeder_t *)work;
    const hb_memory_watch_t watch = hb_watch_memory();
    hb_status_t status = hb_subtitles_load(self->subtitles, work, error);
    if (status == HB_OK && !hb_work_is_stopped(work))
        status = is_timed_text(self) ? emit_screens(self, error) : emit_cues(self, error);
    HB_TRY(hb_memory_overrule(watch, status, error));
    hb_work_stop(work);
    return HB_OK;
}

static void close_feeder(hb_work_t *work)
{
    feeder_t *self = (feeder_t *)work;
    avcodec_free_context(&self->encoder);
    av_free(self->sweep.showing);
}

/* A DVD's own streams do not say how large their screen is, and players of other containers have to be told. */
static hb_status_t complete_vobsub(const AVCodecParameters *video, AVCodecParameters *codec, hb_error_t *error)
{
    if (codec->width <= 0 || codec->height <= 0) {
        codec->width = video->width;
        codec->height = video->height;
    }
    if (codec->extradata_size > 0)
        return HB_OK;
    char header[32];
    const int size = snprintf(header, sizeof header, "size: %dx%d\n", codec->width, codec->height);
    return hb_set_extradata(codec, header, size, error);
}

static hb_status_t describe_output(feeder_t *self, hb_track_t *output, hb_error_t *error)
{
    const hb_context_t *context = self->subtitles->context;
    AVCodecParameters *codec = output->codec;
    if (self->track->fate == HB_SUBTITLE_CONVERTED)
        HB_TRY(hb_subtitle_encoder_open(hb_subtitle_text_codec(context->job->mux), &self->encoder, error));
    if ((self->encoder ? avcodec_parameters_from_context(codec, self->encoder)
                       : avcodec_parameters_copy(codec, self->track->source.codec)) < 0)
        return hb_fail_memory(error);
    codec->codec_tag = 0;
    /* libavformat compares a timed text track's clock with the other tracks' tick for tick, and puts in samples of no
     * length where it seems behind; so it gets the finest. */
    output->time_base = is_timed_text(self) ? AV_TIME_BASE_Q : (AVRational){ 1, 1000 };
    return codec->codec_id == AV_CODEC_ID_DVD_SUBTITLE
               ? complete_vobsub(context->title->video.track.codec, codec, error)
               : HB_OK;
}

hb_status_t hb_subtitle_feeder_open(hb_subtitles_t *subtitles, const hb_subtitle_track_t *track, hb_track_t *output,
                                    hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "subtitle feeder", .produce = feed, .close = close_feeder };

    feeder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->subtitles = subtitles;
    self->track = track;
    self->sweep.cues = &track->cues;
    return hb_work_opened(&self->work, describe_output(self, output, error), work);
}
