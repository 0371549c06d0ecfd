#include "libhb/engine/transcode.h"

#include "libhb/base/thread.h"
#include "libhb/container/muxer.h"
#include "libhb/engine/audio/pipelines.h"
#include "libhb/engine/omissions.h"
#include "libhb/engine/progress.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/engine/summary.h"
#include "libhb/engine/verdict.h"
#include "libhb/engine/video/pipeline.h"
#include "libhb/job/json.h"

#include <stdlib.h>

#define PROGRESS_INTERVAL_NS (HB_NS_PER_SECOND / 5)

struct hb_transcode {
    hb_context_t context;
    hb_destination_t *destination;
    hb_runner_t *runner;
    void (*on_progress)(void *opaque, const hb_progress_t *progress);
    void *opaque;
    double seconds;
};

static hb_status_t add_muxer(hb_transcode_t *self, const hb_outputs_t *outputs, hb_error_t *error)
{
    const hb_context_t *context = &self->context;
    const hb_muxer_params_t params = {
        .job = context->job,
        .destination = self->destination,
        .tracks = outputs->tracks,
        .track_count = outputs->count,
        .video = &context->video,
        .chapters = context->chapters.entries,
        .chapter_count = context->chapters.count,
        .length_us = context->length_us,
    };
    hb_work_t *muxer;
    HB_TRY(hb_muxer_open(&params, &muxer, error));
    HB_TRY(hb_runner_add(self->runner, muxer, error));
    for (int i = 0; i < outputs->count && outputs->ends[i]; i++)
        HB_TRY(hb_runner_link(outputs->ends[i], muxer, HB_PACKET_FIFO, error));
    return HB_OK;
}

static hb_status_t assemble(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    hb_context_t *context = &self->context;
    self->runner = hb_runner_create();
    if (!self->runner)
        return hb_fail_memory(error);

    hb_log_plan(context);
    HB_TRY(hb_add_video_pipeline(self->runner, context, context->timeline.range, outputs, error));
    HB_TRY(hb_add_audio_pipelines(self->runner, context, outputs, error));
    HB_TRY(hb_add_subtitle_pipelines(self->runner, context, context->subtitles, outputs, error));
    hb_log_omissions(context);
    return add_muxer(self, outputs, error);
}

static hb_status_t prepare(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    HB_TRY(hb_context_open(&self->context, params->job, params->title, error));
    const hb_job_t *job = self->context.job;
    HB_TRY(hb_destination_open(job->destination, job->source, &self->destination, error));
    HB_TRY(hb_context_start_compute(&self->context, error));

    hb_outputs_t outputs = { 0 };
    hb_status_t status = assemble(self, &outputs, error);
    hb_outputs_clear(&outputs);
    return status;
}

hb_status_t hb_transcode_open(const hb_run_params_t *params, hb_transcode_t **transcode, hb_error_t *error)
{
    hb_transcode_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->on_progress = params->on_progress;
    self->opaque = params->opaque;

    hb_status_t status = prepare(self, params, error);
    if (status != HB_OK)
        hb_transcode_close(&self);
    *transcode = self;
    return status;
}

static void report_progress(hb_transcode_t *self, hb_meter_t *meter, bool finished)
{
    const hb_tally_t *tally = &self->context.tally;
    hb_progress_t progress =
        hb_meter_update(meter, (hb_meter_reading_t){ hb_clock_ns(), tally->frames, tally->encoded_us });
    if (finished) {
        progress.fraction = 1;
        progress.seconds_left = 0;
        progress.rate = progress.average_rate = (double)progress.frames / self->seconds;
    }
    if (self->on_progress)
        self->on_progress(self->opaque, &progress);
}

/* An incomplete result is kept, but never under the name that stands for a complete one. */
static hb_status_t publish(hb_transcode_t *self, hb_error_t *error)
{
    hb_error_t flaw;
    hb_status_t verdict = hb_judge_completeness(&self->context, &flaw);
    if (verdict == HB_OK)
        return hb_destination_publish(self->destination, error);
    if (verdict != HB_ERR_INCOMPLETE || self->destination->direct)
        return hb_fail(error, verdict, "%s", flaw.message);

    HB_TRY(hb_destination_divert(self->destination, "incomplete", self->context.job->source, error));
    HB_TRY(hb_destination_publish(self->destination, error));
    return hb_fail(error, verdict, "%s; what could be read is in %s", flaw.message, self->destination->path);
}

hb_status_t hb_transcode_run(hb_transcode_t *self, hb_error_t *error)
{
    hb_meter_t meter = { .length_us = self->context.length_us };
    int64_t start_ns = hb_clock_ns();

    report_progress(self, &meter, false);
    hb_runner_start(self->runner);
    while (!hb_runner_ends_within(self->runner, PROGRESS_INTERVAL_NS))
        report_progress(self, &meter, false);
    hb_status_t status = hb_runner_wait(self->runner, error);
    self->seconds = (double)(hb_clock_ns() - start_ns) / HB_NS_PER_SECOND;
    HB_TRY(status);

    HB_TRY(publish(self, error));
    report_progress(self, &meter, true);
    hb_log_result(&self->context, self->seconds);
    return HB_OK;
}

void hb_transcode_cancel(hb_transcode_t *self)
{
    hb_runner_cancel(self->runner);
}

json_t *hb_transcode_stats(const hb_transcode_t *self)
{
    json_t *stages = json_array();
    const hb_stage_stats_t *stage;
    for (int i = 0; (stage = hb_runner_stats(self->runner, i)); i++)
        stages = hb_json_append(stages,
                                json_pack("{ss sI sf sf}", "Name", stage->name, "Buffers", (json_int_t)stage->buffers,
                                          "BusySeconds", (double)stage->busy_ns / HB_NS_PER_SECOND, "CpuSeconds",
                                          (double)stage->cpu_ns / HB_NS_PER_SECOND));

    const hb_tally_t *tally = &self->context.tally;
    json_t *stats =
        json_pack("{sI sf sI sI}", "Frames", (json_int_t)tally->frames, "Seconds", self->seconds, "CpuCopies",
                  (json_int_t)tally->cpu_copies, "ForeignFrames", (json_int_t)tally->foreign_frames);
    return hb_json_with(hb_json_with(stats, "Stages", stages), "Compute", hb_compute_stats(self->context.compute));
}

void hb_transcode_close(hb_transcode_t **transcode)
{
    hb_transcode_t *self = *transcode;
    if (!self)
        return;
    hb_runner_close(&self->runner);
    hb_destination_close(&self->destination);
    hb_context_close(&self->context);
    free(self);
    *transcode = NULL;
}
