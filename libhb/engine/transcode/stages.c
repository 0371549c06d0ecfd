/* Putting a transcode's stages together, and watching them run. */
#include "libhb/engine/transcode/private.h"

#include "libhb/base/resources.h"
#include "libhb/base/shortage.h"
#include "libhb/base/thread.h"
#include "libhb/container/muxer.h"
#include "libhb/engine/copy/plan.h"
#include "libhb/engine/omissions.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/engine/summary.h"

#define PROGRESS_INTERVAL_NS (HB_NS_PER_SECOND / 5)

/* Segments reach the muxer minutes at a time. Sound that is slow to encode, and small, is made meanwhile. */
static int muxer_fifo_capacity(const AVCodecParameters *codec)
{
    const int minutes_of_packets = 16384, max_bit_rate = 640000;
    bool is_small_sound =
        codec->codec_type == AVMEDIA_TYPE_AUDIO && codec->bit_rate > 0 && codec->bit_rate <= max_bit_rate;
    return is_small_sound ? minutes_of_packets : HB_PACKET_FIFO;
}

static hb_status_t add_muxer(hb_transcode_t *self, const hb_outputs_t *outputs, hb_error_t *error)
{
    const hb_context_t *context = &self->context;
    const hb_muxer_params_t params = {
        .job = context->job,
        .destination = self->destination,
        .tracks = outputs->tracks,
        .track_count = outputs->count,
        .video = &context->video,
        .copied_video = hb_copy_plan_stream(context),
        .chapters = context->chapters.entries,
        .chapter_count = context->chapters.count,
        .length_us = context->length_us,
        .may_end_early = context->title->cut_short,
    };
    hb_work_t *muxer;
    HB_TRY(hb_muxer_open(&params, &muxer, error));
    HB_TRY(hb_runner_add(self->runner, muxer, error));
    for (int i = 0; i < outputs->count && outputs->ends[i]; i++)
        HB_TRY(hb_runner_link(outputs->ends[i], muxer, muxer_fifo_capacity(outputs->tracks[i].codec), error));
    return HB_OK;
}

static hb_status_t add_other_tracks_and_muxer(hb_transcode_t *self, hb_add_tracks_t *add_audio, hb_outputs_t *outputs,
                                              hb_error_t *error)
{
    hb_context_t *context = &self->context;
    HB_TRY(add_audio(self, outputs, error));
    HB_TRY(hb_add_subtitle_pipelines(self->runner, context, context->subtitles, outputs, error));
    hb_log_omissions(context);
    return add_muxer(self, outputs, error);
}

hb_status_t hb_transcode_assemble(hb_transcode_t *self, hb_add_tracks_t *add_video, hb_add_tracks_t *add_audio,
                                  hb_error_t *error)
{
    self->runner = hb_runner_create();
    if (!self->runner)
        return hb_fail_memory(error);

    hb_outputs_t outputs = { 0 };
    hb_status_t status = add_video(self, &outputs, error);
    if (status == HB_OK) {
        const hb_memory_watch_t watch = hb_watch_memory();
        status = hb_memory_overrule(watch, add_other_tracks_and_muxer(self, add_audio, &outputs, error), error);
    }
    hb_outputs_clear(&outputs);
    return status;
}

void hb_transcode_begin(hb_transcode_t *self, int64_t length_us)
{
    self->meter = (hb_meter_t){ .length_us = length_us };
    self->start_ns = hb_team_clock_ns(self->context.team);
}

static void report_progress(hb_transcode_t *self, bool finished)
{
    hb_meter_reading_t reading = self->mode->take_reading(self);
    reading.clock_ns = hb_team_clock_ns(self->context.team);
    hb_progress_t progress = hb_meter_update(&self->meter, reading);
    progress.device = hb_compute_describe(self->context.compute);
    if (finished) {
        if (progress.seconds_left < 0)
            progress.rate = progress.average_rate = (double)progress.frames / self->seconds;
        progress.fraction = 1;
        progress.seconds_left = 0;
    }
    if (self->on_progress)
        self->on_progress(self->opaque, &progress);
}

hb_status_t hb_transcode_run_stages(hb_transcode_t *self, hb_error_t *error)
{
    /* What the scan decoded. */
    hb_return_free_memory();
    report_progress(self, false);
    HB_TRY(hb_team_start(self->context.team, self->runner, error));
    while (!hb_runner_ends_within(self->runner, PROGRESS_INTERVAL_NS)) {
        /* Stopping can take longer than a client that was interrupted will wait. */
        if (self->segments && hb_team_status(self->context.team, error) != HB_OK)
            hb_segments_say_where(self->segments);
        if (!hb_team_is_paused(self->context.team))
            report_progress(self, false);
    }
    return hb_team_wait(self->context.team, self->runner, error);
}

void hb_transcode_report_success(hb_transcode_t *self)
{
    report_progress(self, true);
    if (self->destination && self->only_joins)
        hb_log_joined(&self->context, self->seconds);
    else if (self->destination && !self->destination->is_scratch)
        hb_log_result(&self->context, self->seconds);
}
