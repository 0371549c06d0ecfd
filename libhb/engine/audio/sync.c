#include "libhb/engine/audio/sync.h"

#include "libhb/base/log.h"
#include "libhb/base/shortage.h"
#include "libhb/codec/audio_formats.h"
#include "libhb/engine/audio/mixer.h"
#include "libhb/engine/audio/timing.h"

#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#include <math.h>

/* In seconds. Until the sound is this far from its time, its samples are left exactly as they are. */
#define MIN_DRIFT 0.003
/* The most that is made up for in a second; sound that is further out is cut or padded. */
#define MAX_DRIFT 0.02

#define SILENCE_SAMPLES 4096

/* Positions are in output samples from the start of the range. */
typedef struct audio_sync {
    hb_work_t work;
    hb_audio_source_t source;
    hb_audio_format_t format;
    hb_audio_timing_t *timing;
    hb_mixer_t mixer;

    SwrContext *resampler;
    enum SwrDitherType dither;
    int input_rate;
    bool drifting, has_input;
    int64_t position; /* Of the resampler's next output. */
    int64_t emitted, end;
} audio_sync_t;

static hb_status_t emit(audio_sync_t *self, AVFrame *frame, hb_error_t *error)
{
    if (frame)
        self->emitted += frame->nb_samples;
    return hb_work_emit(&self->work, hb_buffer_from_frame(frame), error);
}

static hb_status_t fill_with_silence(audio_sync_t *self, int64_t until, hb_error_t *error)
{
    const int64_t hour = INT64_C(3600) * self->format.sample_rate;
    if (until - self->emitted > HB_MAX_GAP_HOURS * hour)
        return hb_fail(error, HB_ERR_INVALID,
                       "%s, audio track %d: it would take %.1f hours of silence to reach its sound; the limit is %d",
                       self->source.title->path, self->source.number, (double)(until - self->emitted) / (double)hour,
                       HB_MAX_GAP_HOURS);
    while (self->emitted < until && !hb_work_is_stopped(&self->work)) {
        AVFrame *frame = hb_audio_frame_create(&self->format, (int)HB_MIN(until - self->emitted, SILENCE_SAMPLES));
        if (frame)
            av_samples_set_silence(frame->extended_data, 0, frame->nb_samples, frame->ch_layout.nb_channels,
                                   frame->format);
        HB_TRY(emit(self, frame, error));
    }
    return HB_OK;
}

/* A NULL input brings out what the resampler holds. */
static hb_status_t resample(audio_sync_t *self, const AVFrame *input, hb_error_t *error)
{
    int input_count = input ? input->nb_samples : 0;
    HB_TRY(fill_with_silence(self, HB_MIN(self->position, self->end), error));
    AVFrame *frame = hb_audio_frame_create(&self->format, HB_MAX(1, swr_get_out_samples(self->resampler, input_count)));
    if (!frame)
        return hb_fail_memory(error);

    void *planes = input ? input->extended_data : NULL;
    int count = swr_convert(self->resampler, frame->extended_data, frame->nb_samples, planes, input_count);
    if (count < 0) {
        av_frame_free(&frame);
        return hb_fail(error, HB_ERR_FAILED, "cannot resample the sound: %s", av_err2str(count));
    }

    int64_t skip = self->emitted - self->position;
    self->position += count;
    int64_t keep = HB_MIN(self->position, self->end) - self->emitted;
    if (keep <= 0 || hb_work_is_stopped(&self->work)) {
        av_frame_free(&frame);
        return HB_OK;
    }
    if (skip > 0)
        av_samples_copy(frame->extended_data, frame->extended_data, 0, (int)skip, (int)keep,
                        frame->ch_layout.nb_channels, frame->format);
    frame->nb_samples = (int)keep;
    return emit(self, frame, error);
}

static hb_status_t restart_resampler(audio_sync_t *self, int input_rate, hb_error_t *error)
{
    hb_audio_format_t *format = &self->format;
    if (self->resampler)
        HB_TRY(resample(self, NULL, error));
    swr_free(&self->resampler);
    self->input_rate = input_rate;
    self->drifting = false;

    const hb_memory_watch_t watch = hb_watch_memory();
    int code = swr_alloc_set_opts2(&self->resampler, &format->layout, format->sample_format, format->sample_rate,
                                   &format->layout, AV_SAMPLE_FMT_FLTP, input_rate, 0, NULL);
    if (code >= 0)
        code = av_opt_set_int(self->resampler, "dither_method", self->dither, 0);
    if (code >= 0)
        code = swr_init(self->resampler);
    HB_TRY(hb_memory_overrule(watch, HB_OK, error));
    return code >= 0
               ? HB_OK
               : hb_fail(error, HB_ERR_FAILED, "cannot resample sound of %d Hz: %s", input_rate, av_err2str(code));
}

/* Readies the resampler to put its next input at the piece's time, at once or over the next second. */
static hb_status_t aim_at(audio_sync_t *self, const hb_audio_piece_t *piece, hb_error_t *error)
{
    const int rate = self->format.sample_rate, input_rate = piece->buffer->frame->sample_rate;
    if (piece->after_break || input_rate != self->input_rate)
        HB_TRY(restart_resampler(self, input_rate, error));

    const double early = piece->time - (double)(self->position + swr_get_delay(self->resampler, rate)) / rate;
    if (piece->after_break || fabs(early) > MAX_DRIFT) {
        self->position += llrint(fmax(early * rate, (double)INT64_MIN / 4));
        return HB_OK;
    }

    self->drifting |= fabs(early) > MIN_DRIFT;
    int spread = rate * (int)ceil(piece->length);
    int code = self->drifting ? swr_set_compensation(self->resampler, (int)lrint(early * rate), spread) : 0;
    return code >= 0 ? HB_OK : hb_fail(error, HB_ERR_FAILED, "cannot follow the sound's clock: %s", av_err2str(code));
}

static hb_status_t place_piece(void *opaque, const hb_audio_piece_t *piece, hb_error_t *error)
{
    audio_sync_t *self = opaque;
    if (hb_work_is_stopped(&self->work))
        return HB_OK;

    AVFrame *mixed;
    HB_TRY(aim_at(self, piece, error));
    HB_TRY(hb_mixer_mix(&self->mixer, piece->buffer->frame, &mixed, error));
    hb_status_t status = resample(self, mixed, error);
    av_frame_free(&mixed);
    if (self->position >= self->end)
        hb_work_stop(&self->work);
    return status;
}

static bool is_within_limits(int channels, int rate)
{
    return channels <= HB_MAX_CHANNELS && rate >= HB_MIN_SAMPLE_RATE && rate <= HB_MAX_SAMPLE_RATE;
}

static hb_status_t take_frame(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    audio_sync_t *self = (audio_sync_t *)work;
    const AVFrame *frame = input->frame;
    if (frame->nb_samples <= 0)
        return HB_OK;
    /* The track began within the limits, so this is damage. */
    if (!is_within_limits(frame->ch_layout.nb_channels, frame->sample_rate)) {
        self->source.tally->glitches++;
        return HB_OK;
    }
    self->has_input = true;
    return hb_audio_timing_add(self->timing, input, (double)frame->nb_samples / frame->sample_rate, error);
}

static hb_status_t finish(hb_work_t *work, hb_error_t *error)
{
    audio_sync_t *self = (audio_sync_t *)work;
    HB_TRY(hb_audio_timing_flush(self->timing, error));
    if (self->resampler)
        HB_TRY(resample(self, NULL, error));
    if (self->emitted > 0 || hb_work_is_stopped(work))
        return HB_OK;

    hb_log(HB_LOG_WARNING, "audio track %d has no sound %s; the output's track is silent", self->source.number,
           self->has_input ? "in the part that was encoded" : "that can be decoded");
    /* Players stumble over a track without a packet. */
    return fill_with_silence(self, HB_MIN(SILENCE_SAMPLES, self->end), error);
}

static void close_sync(hb_work_t *work)
{
    audio_sync_t *self = (audio_sync_t *)work;
    hb_audio_timing_close(&self->timing);
    hb_mixer_close(&self->mixer);
    swr_free(&self->resampler);
}

static enum SwrDitherType choose_dither(hb_dither_t wanted, enum AVSampleFormat from, enum AVSampleFormat to)
{
    static const enum SwrDitherType methods[] = {
        [HB_DITHER_AUTO] = SWR_DITHER_TRIANGULAR,
        [HB_DITHER_NONE] = SWR_DITHER_NONE,
        [HB_DITHER_RECTANGULAR] = SWR_DITHER_RECTANGULAR,
        [HB_DITHER_TRIANGULAR] = SWR_DITHER_TRIANGULAR,
        [HB_DITHER_TRIANGULAR_HIGH_PASS] = SWR_DITHER_TRIANGULAR_HIGHPASS,
        [HB_DITHER_LIPSHITZ] = SWR_DITHER_NS_LIPSHITZ,
    };
    const bool is_needless = wanted == HB_DITHER_AUTO && av_get_bytes_per_sample(from) <= 2;
    return av_get_bytes_per_sample(to) > 2 || is_needless ? SWR_DITHER_NONE : methods[wanted];
}

hb_status_t hb_audio_sync_open(const hb_audio_source_t *source, const hb_job_audio_t *audio,
                               const hb_audio_format_t *format, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "audio sync", .work = take_frame, .flush = finish, .close = close_sync
    };

    const AVCodecParameters *codec = source->track->codec;
    if (!is_within_limits(codec->ch_layout.nb_channels, codec->sample_rate))
        return hb_fail(error, HB_ERR_INVALID, "it has %d channels at %d Hz; the limit is %d channels, at %d to %d Hz",
                       codec->ch_layout.nb_channels, codec->sample_rate, HB_MAX_CHANNELS, HB_MIN_SAMPLE_RATE,
                       HB_MAX_SAMPLE_RATE);

    audio_sync_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->source = *source;
    self->format = *format;
    self->mixer = (hb_mixer_t){
        .layout = format->layout, .mixdown = audio->mixdown, .gain_db = audio->gain_db, .loud = audio->tuning.loud_mix
    };
    self->dither = choose_dither(audio->tuning.dither, source->track->codec->format, format->sample_format);
    self->end = hb_audio_source_length(source, format->sample_rate);
    self->timing = hb_audio_timing_create(source, place_piece, self);
    return hb_work_opened(&self->work, self->timing ? HB_OK : hb_fail_memory(error), work);
}
