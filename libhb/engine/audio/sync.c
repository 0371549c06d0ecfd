#include "libhb/engine/audio/sync.h"

#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#include <stdlib.h>

/* Timestamps that are off by less are taken for rounding or jitter, and mending them would be heard as a click. */
#define MAX_DRIFT_MS 15

#define SILENCE_SAMPLES 4096

/* Positions are in output samples from the start of the range. */
typedef struct audio_sync {
    hb_work_t work;
    hb_audio_format_t format;
    AVRational time_base;
    int64_t start_us; /* On the source's clock. */
    int64_t end;

    SwrContext *resampler;
    hb_audio_format_t input; /* What the resampler was made for. */
    bool placed;
    int64_t position; /* Of the resampler's next output. */
    int64_t emitted;
} audio_sync_t;

static AVFrame *new_frame(const audio_sync_t *self, int samples)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return NULL;
    frame->format = self->format.sample_format;
    frame->sample_rate = self->format.sample_rate;
    frame->ch_layout = self->format.layout;
    frame->nb_samples = samples;
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}

static hb_status_t emit(audio_sync_t *self, AVFrame *frame, hb_error_t *error)
{
    if (frame)
        self->emitted += frame->nb_samples;
    return hb_work_emit(&self->work, hb_buffer_from_frame(frame), error);
}

static hb_status_t fill_with_silence(audio_sync_t *self, int64_t until, hb_error_t *error)
{
    while (self->emitted < until && !hb_work_is_stopped(&self->work)) {
        AVFrame *frame = new_frame(self, (int)HB_MIN(until - self->emitted, SILENCE_SAMPLES));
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
    AVFrame *frame = new_frame(self, HB_MAX(1, swr_get_out_samples(self->resampler, input_count)));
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

static hb_status_t drain(hb_work_t *work, hb_error_t *error)
{
    audio_sync_t *self = (audio_sync_t *)work;
    return self->resampler ? resample(self, NULL, error) : HB_OK;
}

static hb_status_t prepare_resampler(audio_sync_t *self, const AVFrame *frame, hb_error_t *error)
{
    hb_audio_format_t input = { frame->format, frame->sample_rate, frame->ch_layout };
    if (input.layout.order != AV_CHANNEL_ORDER_NATIVE)
        av_channel_layout_default(&input.layout, frame->ch_layout.nb_channels);
    if (self->resampler && input.sample_format == self->input.sample_format &&
        input.sample_rate == self->input.sample_rate &&
        av_channel_layout_compare(&input.layout, &self->input.layout) == 0)
        return HB_OK;

    HB_TRY(drain(&self->work, error));
    swr_free(&self->resampler);
    self->input = input;
    int code =
        swr_alloc_set_opts2(&self->resampler, &self->format.layout, self->format.sample_format,
                            self->format.sample_rate, &input.layout, input.sample_format, input.sample_rate, 0, NULL);
    /* Scales a mixdown so that it cannot clip. */
    if (code >= 0)
        code = av_opt_set_double(self->resampler, "rematrix_maxval", 1, 0);
    if (code >= 0)
        code = swr_init(self->resampler);
    return code >= 0 ? HB_OK
                     : hb_fail(error, HB_ERR_FAILED, "cannot convert sound of %d channels at %d Hz: %s",
                               input.layout.nb_channels, input.sample_rate, av_err2str(code));
}

static hb_status_t place_sound(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    audio_sync_t *self = (audio_sync_t *)work;
    const int rate = self->format.sample_rate;
    HB_TRY(prepare_resampler(self, input->frame, error));

    if (input->pts != AV_NOPTS_VALUE) {
        int64_t time_us = av_sat_sub64(av_rescale_q(input->pts, self->time_base, AV_TIME_BASE_Q), self->start_us);
        int64_t stated = av_rescale(time_us, rate, AV_TIME_BASE) - swr_get_delay(self->resampler, rate);
        if (!self->placed || llabs(stated - self->position) > (int64_t)rate * MAX_DRIFT_MS / 1000)
            self->position = stated;
        self->placed = true;
    }

    HB_TRY(resample(self, input->frame, error));
    if (self->position >= self->end)
        hb_work_stop(work);
    return HB_OK;
}

static void close_sync(hb_work_t *work)
{
    swr_free(&((audio_sync_t *)work)->resampler);
}

hb_status_t hb_audio_sync_open(const hb_title_t *title, const hb_track_t *track, hb_time_range_t range,
                               const hb_audio_format_t *format, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "audio sync", .work = place_sound, .flush = drain, .close = close_sync
    };

    audio_sync_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->format = *format;
    self->time_base = track->time_base;
    self->start_us = title->origin_us + range.start_us;
    self->end = range.end_us == HB_TIME_END
                    ? INT64_MAX
                    : av_rescale(range.end_us - range.start_us, format->sample_rate, AV_TIME_BASE);
    *work = &self->work;
    return HB_OK;
}
