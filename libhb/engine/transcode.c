#include "libhb/engine/transcode.h"

#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/base/resources.h"
#include "libhb/base/shortage.h"
#include "libhb/base/thread.h"
#include "libhb/compute/crash_note.h"
#include "libhb/container/muxer.h"
#include "libhb/engine/audio/pipelines.h"
#include "libhb/engine/copy/copier.h"
#include "libhb/engine/copy/plan.h"
#include "libhb/engine/omissions.h"
#include "libhb/engine/progress.h"
#include "libhb/engine/segment/segments.h"
#include "libhb/engine/size/target.h"
#include "libhb/engine/steps/planning.h"
#include "libhb/engine/steps/step.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/engine/subtitle/search.h"
#include "libhb/engine/summary.h"
#include "libhb/engine/verdict.h"
#include "libhb/engine/video/pipeline.h"
#include "libhb/job/json.h"

#include <stdlib.h>

#define PROGRESS_INTERVAL_NS (HB_NS_PER_SECOND / 5)

struct hb_transcode {
    hb_context_t context;
    hb_destination_t *destination;
    hb_segments_t *segments; /* NULL if the video is one pass of one piece. */
    hb_step_t *step;         /* NULL unless it is a task of a plan, or its join. */
    hb_runner_t *runner;
    hb_size_search_t size; /* Zeros without a target size. */
    int corrections;
    hb_crash_note_t *crash_note;
    atomic_bool has_result;
    void (*on_progress)(void *opaque, const hb_progress_t *progress);
    bool (*may_publish)(void *opaque, const char *path);
    bool (*is_canceled)(void *opaque); /* NULL once it is open. */
    void *opaque;
    double seconds;
};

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

static hb_status_t add_video(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    if (self->context.copy)
        return hb_add_video_copier(self->runner, &self->context, outputs, error);
    if (self->step)
        return hb_step_add_video(self->step, self->runner, outputs, error);
    HB_TRY(hb_segments_open(&self->context, self->destination, &self->segments, error));
    if (self->segments)
        return hb_segments_add_joiner(self->segments, self->runner, outputs, error);
    const hb_video_part_t whole = hb_whole_video(&self->context);
    return hb_add_video_pipeline(self->runner, &self->context, &whole, outputs, error);
}

static hb_status_t add_other_tracks_and_muxer(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    hb_context_t *context = &self->context;
    HB_TRY(self->step ? hb_step_add_audio(self->step, self->runner, outputs, error)
                      : hb_add_audio_pipelines(self->runner, context, outputs, error));
    HB_TRY(hb_add_subtitle_pipelines(self->runner, context, context->subtitles, outputs, error));
    hb_log_omissions(context);
    return add_muxer(self, outputs, error);
}

static hb_status_t add_stages(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    self->runner = hb_runner_create();
    if (!self->runner)
        return hb_fail_memory(error);
    if (!self->destination)
        return hb_step_add_chore(self->step, self->runner, error);

    HB_TRY(add_video(self, outputs, error));
    const hb_memory_watch_t watch = hb_watch_memory();
    return hb_memory_overrule(watch, add_other_tracks_and_muxer(self, outputs, error), error);
}

static hb_status_t assemble(hb_transcode_t *self, hb_error_t *error)
{
    hb_outputs_t outputs = { 0 };
    hb_status_t status = add_stages(self, &outputs, error);
    hb_outputs_clear(&outputs);
    return status;
}

static bool is_interrupted(void *opaque)
{
    hb_transcode_t *self = opaque;
    return self->is_canceled ? self->is_canceled(self->opaque) : !hb_team_goes_on(self->context.team);
}

/* All was checked and searched when it was planned. There is no crash note, as other machines would heed it. */
static hb_status_t prepare_step(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    HB_TRY(hb_step_open(params->plan, params->task, &self->context, &self->step, error));
    const hb_job_t *job = self->context.job;
    if (hb_step_writes_output(self->step))
        HB_TRY(hb_destination_open(job->destination, job->source, &self->destination, error));
    HB_TRY(hb_context_start_compute(&self->context, error));
    HB_TRY(hb_interrupt_check(&self->context.interrupt, error));
    return assemble(self, error);
}

static hb_status_t prepare(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    const hb_memory_watch_t watch = hb_watch_memory();
    HB_TRY(hb_memory_overrule(watch, hb_context_open(&self->context, params->job, params->title, error), error));
    const hb_job_t *job = self->context.job;
    HB_TRY(hb_interrupt_check(&self->context.interrupt, error));
    if (job->video.target_bytes)
        HB_TRY(hb_target_open(&self->context, &self->size, error));
    HB_TRY(hb_destination_open(job->destination, job->source, &self->destination, error));
    if (!self->destination->direct)
        self->crash_note = hb_crash_note_open(self->destination->path, &self->context.job->compute);
    HB_TRY(hb_context_start_compute(&self->context, error));
    HB_TRY(hb_interrupt_check(&self->context.interrupt, error));
    hb_log_plan(&self->context);
    if (!self->context.copy)
        HB_TRY(hb_video_encoder_check(&job->video, &self->context.video, error));

    /* The search and a target size decide what the stages are, and take too long where they cannot be canceled. */
    return hb_subtitle_search_is_needed(&self->context) || self->size.target ? HB_OK : assemble(self, error);
}

hb_status_t hb_transcode_open(const hb_run_params_t *params, hb_transcode_t **transcode, hb_error_t *error)
{
    hb_transcode_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->on_progress = params->on_progress;
    self->may_publish = params->may_publish;
    self->is_canceled = params->is_canceled;
    self->opaque = params->opaque;
    self->context.interrupt = (hb_interrupt_t){ .is_canceled = is_interrupted, .opaque = self };

    hb_status_t status = hb_interrupt_overrule(&self->context.interrupt,
                                               (params->plan ? prepare_step : prepare)(self, params, error), error);
    self->is_canceled = NULL;
    if (status != HB_OK)
        hb_transcode_close(&self);
    *transcode = self;
    return status;
}

static hb_meter_reading_t take_reading(hb_transcode_t *self)
{
    const hb_tally_t *tally = &self->context.tally;
    const int64_t clock_ns = hb_team_clock_ns(self->context.team);
    if (self->step) {
        hb_meter_reading_t reading = hb_step_reading(self->step);
        reading.clock_ns = clock_ns;
        return reading;
    }
    if (!self->segments)
        return (hb_meter_reading_t){ clock_ns, 1, 1, tally->frames, tally->encoded_us, 0, 0 };
    hb_segments_progress_t now = hb_segments_progress(self->segments);
    return (hb_meter_reading_t){
        clock_ns,           now.pass, now.pass_count, now.crew.frames, now.crew.encoded_us, now.crew.resumed_frames,
        now.crew.resumed_us
    };
}

/* Each correction is one more pass, which has not begun while the first is being found again. */
static hb_meter_reading_t count_corrections(hb_meter_reading_t reading, int corrections)
{
    if (corrections == 0)
        return reading;
    if (reading.pass < reading.pass_count)
        reading = (hb_meter_reading_t){ .clock_ns = reading.clock_ns, .pass_count = reading.pass_count };
    reading.pass = reading.pass_count += corrections;
    return reading;
}

static void report_progress(hb_transcode_t *self, hb_meter_t *meter, bool finished)
{
    hb_progress_t progress = hb_meter_update(meter, count_corrections(take_reading(self), self->corrections));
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

static hb_status_t publish_if_allowed(hb_transcode_t *self, hb_error_t *error)
{
    hb_destination_t *destination = self->destination;
    if (self->may_publish && !destination->direct && !self->may_publish(self->opaque, destination->path))
        return hb_fail(error, HB_ERR_CANCELED, "canceled before writing %s", destination->path);
    return hb_destination_publish(destination, error);
}

/* An incomplete result is kept, but never under the name that stands for a complete one. */
static hb_status_t publish(hb_transcode_t *self, hb_error_t *error)
{
    /* First, while the destination still has the name that the note goes by. */
    if (!self->destination->direct)
        hb_crash_note_discard(self->destination->path);
    hb_error_t flaw;
    hb_status_t verdict = hb_judge_completeness(&self->context, &flaw);
    if (verdict == HB_OK)
        return publish_if_allowed(self, error);
    if (verdict != HB_ERR_INCOMPLETE || self->destination->direct)
        return hb_fail(error, verdict, "%s", flaw.message);

    HB_TRY(hb_destination_divert(self->destination, "incomplete", self->context.job->source, error));
    HB_TRY(publish_if_allowed(self, error));
    return hb_fail(error, verdict, "%s; what could be read is in %s", flaw.message, self->destination->path);
}

static hb_status_t run_stages(hb_transcode_t *self, hb_meter_t *meter, hb_error_t *error)
{
    /* What the scan decoded. */
    hb_return_free_memory();
    report_progress(self, meter, false);
    HB_TRY(hb_team_start(self->context.team, self->runner, error));
    while (!hb_runner_ends_within(self->runner, PROGRESS_INTERVAL_NS)) {
        /* Stopping can take longer than a client that was interrupted will wait. */
        if (self->segments && hb_team_status(self->context.team, error) != HB_OK)
            hb_segments_say_where(self->segments);
        if (!hb_team_is_paused(self->context.team))
            report_progress(self, meter, false);
    }
    return hb_team_wait(self->context.team, self->runner, error);
}

static hb_status_t assemble_correction(hb_transcode_t *self, hb_error_t *error)
{
    /* All that this would say has been said. */
    const hb_log_scope_t scope = hb_log_enter((hb_log_scope_t){ hb_log_current_scope().channel, .is_hushed = true });
    hb_runner_close(&self->runner);
    hb_segments_close(&self->segments);
    hb_status_t status = hb_target_correct(&self->context, self->destination, &self->size, error);
    if (status == HB_OK)
        status = assemble(self, error);
    hb_log_enter(scope);
    self->corrections = self->size.count;
    return status;
}

/* Sets *is_hopeless if another run would end the same way. */
static hb_status_t run_until_it_fits(hb_transcode_t *self, hb_meter_t *meter, bool *is_hopeless, hb_error_t *error)
{
    for (;;) {
        HB_TRY(run_stages(self, meter, error));
        bool again = false;
        const hb_status_t status =
            self->size.target ? hb_target_judge(self->destination, &self->size, &again, error) : HB_OK;
        *is_hopeless = status == HB_ERR_INVALID;
        if (!again)
            return status;
        HB_TRY(assemble_correction(self, error));
    }
}

hb_status_t hb_transcode_run(hb_transcode_t *self, hb_error_t *error)
{
    if (!self->runner) {
        if (hb_subtitle_search_is_needed(&self->context))
            HB_TRY(hb_subtitle_search_run(&self->context, error));
        if (self->size.target)
            HB_TRY(hb_target_plan(&self->context, self->destination, &self->size, error));
        self->corrections = self->size.count;
        HB_TRY(assemble(self, error));
    }

    hb_meter_t meter = { .length_us = self->step ? hb_step_length_us(self->step) : self->context.length_us };
    int64_t start_ns = hb_team_clock_ns(self->context.team);
    bool is_hopeless = false;
    hb_status_t status = run_until_it_fits(self, &meter, &is_hopeless, error);
    self->seconds = (double)(hb_team_clock_ns(self->context.team) - start_ns) / HB_NS_PER_SECOND;
    if (status == HB_OK && self->destination)
        status = publish(self, error);
    else if (status == HB_ERR_INVALID && self->context.tally.frames == 0 && self->context.title->cut_short)
        hb_error_add_prefix(error, "the source is truncated");

    bool has_result = status == HB_OK || status == HB_ERR_INCOMPLETE;
    self->has_result = has_result;
    if (self->step)
        status = hb_step_conclude(self->step, status, self->destination ? self->destination->path : NULL, error);
    else if (self->segments)
        hb_segments_finish(self->segments, !has_result && !is_hopeless);
    else if (has_result || is_hopeless)
        hb_store_discard(self->context.job, self->destination);
    HB_TRY(status);

    report_progress(self, &meter, true);
    if (self->destination)
        hb_log_result(&self->context, self->seconds);
    return HB_OK;
}

int hb_transcode_output_fd(const hb_transcode_t *self)
{
    return self->destination->fd;
}

static hb_status_t draw_up_plan(hb_transcode_t *self, const hb_plan_params_t *params, hb_error_t *error)
{
    self->is_canceled = params->is_canceled;
    if (!self->runner) {
        HB_TRY(hb_subtitle_search_run(&self->context, error));
        HB_TRY(assemble(self, error));
    }
    return hb_plan_draw_up(&self->context, self->destination, self->segments, params, error);
}

hb_status_t hb_transcode_plan(const hb_plan_params_t *params, hb_error_t *error)
{
    if (params->job->video.target_bytes)
        return hb_fail(error, HB_ERR_INVALID,
                       "a job with a target size cannot be planned, as it may need passes that no plan foresees; "
                       "give a bit rate and two passes");
    hb_job_t *job;
    HB_TRY(hb_job_for_any_machine(params->job, &job, error));

    /* Planning itself needs no GPU. */
    hb_job_t own = *job;
    hb_job_compute_avoid_gpu(&own.compute);
    const hb_run_params_t run = { .job = &own, .is_canceled = params->is_canceled, .opaque = params->opaque };
    hb_plan_params_t settled = *params;
    settled.job = job;

    hb_transcode_t *self = NULL;
    hb_status_t status = hb_transcode_open(&run, &self, error);
    if (status == HB_OK)
        status = draw_up_plan(self, &settled, error);
    hb_transcode_close(&self);
    hb_job_close(&job);
    return status;
}

void hb_transcode_discard(const hb_job_t *job)
{
    /* Opening it would fail on a full disk, and block on a pipe. */
    hb_destination_t destination = { .name = job->destination, .path = hb_path_follow_links(job->destination) };
    if (destination.path) {
        hb_store_discard(job, &destination);
        hb_crash_note_discard(destination.path);
    }
    free(destination.path);
}

void hb_transcode_cancel(hb_transcode_t *self)
{
    hb_team_fail(self->context.team, HB_ERR_CANCELED, &(hb_error_t){ "canceled" });
    if (!self->has_result)
        hb_compute_hurry(self->context.compute);
}

void hb_transcode_set_paused(hb_transcode_t *self, bool paused)
{
    hb_team_set_paused(self->context.team, paused);
}

json_t *hb_transcode_stats(const hb_transcode_t *self)
{
    json_t *stages = json_array();
    hb_stage_stats_t stage;
    for (int i = 0; hb_team_stats(self->context.team, i, &stage); i++)
        stages =
            hb_json_append(stages, json_pack("{ss sI sf sf}", "Name", stage.name, "Buffers", (json_int_t)stage.buffers,
                                             "BusySeconds", (double)stage.busy_ns / HB_NS_PER_SECOND, "CpuSeconds",
                                             (double)stage.cpu_ns / HB_NS_PER_SECOND));

    const hb_tally_t *tally = &self->context.tally;
    json_t *stats =
        json_pack("{sI sf sI sI}", "Frames", (json_int_t)tally->frames, "Seconds", self->seconds, "CpuCopies",
                  (json_int_t)tally->cpu_copies, "ForeignFrames", (json_int_t)tally->foreign_frames);
    hb_segments_progress_t segments = { .parallel = 1, .crew.finished = 1 };
    if (self->segments)
        segments = hb_segments_progress(self->segments);
    stats = hb_json_with(stats, "Segments",
                         json_pack("{si si si}", "Count", segments.crew.finished, "Resumed", segments.crew.resumed,
                                   "Parallel", segments.parallel));
    if (self->size.target)
        stats = hb_json_with(
            stats, "TargetSize",
            json_pack("{si si}", "Bitrate", self->context.job->video.bitrate_kbps, "Corrections", self->corrections));
    return hb_json_with(hb_json_with(stats, "Stages", stages), "Compute", hb_compute_stats(self->context.compute));
}

void hb_transcode_close(hb_transcode_t **transcode)
{
    hb_transcode_t *self = *transcode;
    if (!self)
        return;
    hb_runner_close(&self->runner);
    hb_segments_close(&self->segments);
    hb_step_close(&self->step);
    hb_destination_close(&self->destination);
    hb_context_close(&self->context);
    hb_crash_note_close(&self->crash_note);
    free(self);
    *transcode = NULL;
}
