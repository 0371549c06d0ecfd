#include "libhb/engine/audio/passthrough.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/base/log.h"
#include "libhb/base/parser.h"
#include "libhb/engine/audio/adts.h"
#include "libhb/engine/audio/timing.h"

#include <math.h>

/* In seconds. A packet this near to the end of the last one follows it exactly. */
#define MAX_ROUNDING 0.003
/* Dropping a packet is heard, so a small overlap is left to the player. */
#define MAX_OVERLAP 0.01

#define USUAL_AAC_SAMPLES 1024

/* Positions are in samples from the start of the range. */
typedef struct passthrough {
    hb_work_t work;
    hb_audio_source_t source;
    hb_audio_timing_t *timing;
    hb_adts_t adts;
    hb_parser_t parser; /* For codecs whose packets vary in length. */
    int rate;
    int64_t earliest, end;
    int delay; /* What players will take off every timestamp, and the muxer does not add. */

    bool started;
    int64_t last_start, last_end;
} passthrough_t;

static unsigned copy_flag(const AVCodecParameters *codec)
{
    switch (codec->codec_id) {
    case AV_CODEC_ID_AAC:
    case AV_CODEC_ID_AAC_LATM:
        return HB_COPY_AAC;
    case AV_CODEC_ID_AC3:
        return HB_COPY_AC3;
    case AV_CODEC_ID_EAC3:
        return HB_COPY_EAC3;
    case AV_CODEC_ID_TRUEHD:
        return HB_COPY_TRUEHD;
    case AV_CODEC_ID_DTS:
        return codec->profile >= HB_PROFILE_DTS_HD ? HB_COPY_DTSHD : HB_COPY_DTS;
    case AV_CODEC_ID_MP2:
        return HB_COPY_MP2;
    case AV_CODEC_ID_MP3:
        return HB_COPY_MP3;
    case AV_CODEC_ID_FLAC:
        return HB_COPY_FLAC;
    case AV_CODEC_ID_OPUS:
        return HB_COPY_OPUS;
    case AV_CODEC_ID_VORBIS:
        return HB_COPY_VORBIS;
    case AV_CODEC_ID_ALAC:
        return HB_COPY_ALAC;
    default:
        return codec->codec_id >= AV_CODEC_ID_PCM_S16LE && codec->codec_id < AV_CODEC_ID_ADPCM_IMA_QT ? HB_COPY_PCM : 0;
    }
}

const char *hb_audio_copy_obstacle(const AVCodecParameters *codec, unsigned copy_mask, hb_mux_t mux)
{
    const unsigned flag = copy_flag(codec);
    if (!(flag & copy_mask))
        return "is not among the kinds to be copied";
    if (codec->codec_id == AV_CODEC_ID_AAC_LATM)
        return "is packed for broadcast, in a way that files do not hold";
    /* FFmpeg would write these two, but few players would read them. */
    if (mux == HB_MUX_MP4)
        return flag & (HB_COPY_VORBIS | HB_COPY_PCM) ? "cannot be stored in MP4" : NULL;
    if (mux == HB_MUX_WEBM)
        return flag & (HB_COPY_OPUS | HB_COPY_VORBIS) ? NULL : "cannot be stored in WebM";
    return avformat_query_codec(av_guess_format("matroska", NULL, NULL), codec->codec_id, FF_COMPLIANCE_NORMAL) == 1
               ? NULL
               : "cannot be stored in Matroska";
}

/* A decoder needs the packet before the first that is heard, and for some codecs more. */
static bool is_worth_starting_with(const passthrough_t *self, const AVPacket *packet, int64_t start, int64_t length)
{
    const int64_t run_up = HB_MAX(length, self->source.track->codec->seek_preroll);
    const int64_t rounding = lrint(MAX_ROUNDING * self->rate);
    return (packet->flags & AV_PKT_FLAG_KEY) && start + rounding >= self->earliest && start + length + run_up > 0;
}

static void stop(passthrough_t *self)
{
    if (!self->started && !hb_work_is_stopped(&self->work))
        hb_log(HB_LOG_WARNING, "audio track %d has no sound to copy in the part that was encoded", self->source.number);
    hb_work_stop(&self->work);
}

static hb_status_t place_packet(void *opaque, const hb_audio_piece_t *piece, hb_error_t *error)
{
    passthrough_t *self = opaque;
    if (piece->time * self->rate >= (double)self->end)
        stop(self);
    if (hb_work_is_stopped(&self->work) || piece->time < -1)
        return HB_OK;

    AVPacket *packet = piece->buffer->packet;
    int64_t start = llrint(piece->time * self->rate), length = llrint(piece->length * self->rate);
    if (self->started) {
        const double overlap = (double)(self->last_end - start) / self->rate;
        if (overlap > fmax(piece->length / 2, MAX_OVERLAP))
            return HB_OK;
        start = HB_MAX(fabs(overlap) <= MAX_ROUNDING ? self->last_end : start, self->last_start + 1);
    } else if (is_worth_starting_with(self, packet, start, length)) {
        start = HB_MAX(start, self->earliest);
    } else {
        return HB_OK;
    }
    self->started = true;
    self->last_start = start;
    self->last_end = start + length;

    packet->pts = packet->dts = piece->buffer->pts = start + self->delay;
    packet->duration = piece->buffer->duration = length;
    packet->time_base = (AVRational){ 1, self->rate };
    packet->flags &= ~AV_PKT_FLAG_DISCARD;
    return hb_work_emit(&self->work, hb_buffer_ref(piece->buffer), error);
}

/* The codec's own figure is exact where it applies; the container's may be rounded, missing or stretched over a hole.
 */
static double packet_length(const passthrough_t *self, const AVPacket *packet)
{
    const AVCodecParserContext *found = hb_parser_read(&self->parser, packet);
    if (found && found->duration > 0)
        return (double)found->duration / self->rate;

    const hb_track_t *track = self->source.track;
    const double tick = av_q2d(track->time_base), stated = (double)packet->duration * tick;
    int samples = av_get_audio_frame_duration2(track->codec, packet->size);
    /* The scan does not come upon sound that is stored far from the start. */
    if (samples == 0 && track->codec->codec_id == AV_CODEC_ID_AAC)
        samples = USUAL_AAC_SAMPLES;
    const double usual = (double)samples / self->rate;
    return stated <= 0 || stated > 2 || fabs(stated - usual) <= tick ? usual : stated;
}

static hb_status_t take_packet(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    passthrough_t *self = (passthrough_t *)work;
    bool usable;
    hb_status_t status = hb_adts_unwrap(&self->adts, input->packet, &usable, error);
    if (status != HB_OK)
        return hb_error_prefix(error, status, "audio track %d", self->source.number);
    self->source.tally->glitches += !usable && self->started;
    return usable ? hb_audio_timing_add(self->timing, input, packet_length(self, input->packet), error) : HB_OK;
}

static hb_status_t finish(hb_work_t *work, hb_error_t *error)
{
    passthrough_t *self = (passthrough_t *)work;
    HB_TRY(hb_audio_timing_flush(self->timing, error));
    stop(self);
    return HB_OK;
}

static void close_passthrough(hb_work_t *work)
{
    passthrough_t *self = (passthrough_t *)work;
    hb_audio_timing_close(&self->timing);
    hb_adts_close(&self->adts);
    hb_parser_close(&self->parser);
}

static hb_status_t start_parser(passthrough_t *self, const AVCodecParameters *codec, hb_error_t *error)
{
    if (copy_flag(codec) & (HB_COPY_DTS | HB_COPY_DTSHD | HB_COPY_FLAC | HB_COPY_OPUS | HB_COPY_VORBIS))
        return hb_parser_open(&self->parser, codec, error);
    return HB_OK;
}

static hb_status_t describe_stream(passthrough_t *self, AVCodecParameters *codec, hb_error_t *error)
{
    if (avcodec_parameters_copy(codec, self->source.track->codec) < 0)
        return hb_fail_memory(error);
    /* These belong to the source's container. */
    codec->codec_tag = 0;
    if (copy_flag(codec) != HB_COPY_PCM)
        codec->block_align = 0;
    HB_TRY(start_parser(self, codec, error));
    return hb_adts_open(&self->adts, &self->source, codec, error);
}

hb_status_t hb_audio_passthrough_open(const hb_audio_source_t *source, hb_mux_t mux, AVCodecParameters *codec,
                                      hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "audio passthrough", .work = take_packet, .flush = finish, .close = close_passthrough
    };

    passthrough_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    const AVCodecParameters *input = source->track->codec;
    self->source = *source;
    self->rate = input->sample_rate;
    self->end = hb_audio_source_length(source, self->rate);
    if (mux != HB_MUX_MP4 && !HB_MATROSKA_KEEPS_DELAY && input->codec_id == AV_CODEC_ID_OPUS)
        self->delay = input->initial_padding;
    /* Matroska can start early only by a delay that it states. */
    self->earliest = mux == HB_MUX_MP4 ? INT64_MIN : HB_MATROSKA_KEEPS_DELAY ? -input->initial_padding : -self->delay;
    self->timing = hb_audio_timing_create(source, place_packet, self);
    return hb_work_opened(&self->work, self->timing ? describe_stream(self, codec, error) : hb_fail_memory(error),
                          work);
}
