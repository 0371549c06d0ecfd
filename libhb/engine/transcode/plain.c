/* A whole job, done once by this process. */
#include "libhb/engine/transcode/private.h"

#include "libhb/base/shortage.h"
#include "libhb/engine/audio/pipelines.h"
#include "libhb/engine/copy/copier.h"
#include "libhb/engine/subtitle/search.h"
#include "libhb/engine/summary.h"
#include "libhb/engine/video/pipeline.h"

static hb_status_t add_video(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    if (self->context.copy)
        return hb_add_video_copier(self->runner, &self->context, outputs, error);
    HB_TRY(hb_segments_open(&self->context, self->destination, &self->segments, error));
    if (self->segments)
        return hb_segments_add_joiner(self->segments, self->runner, outputs, error);
    const hb_video_part_t whole = hb_whole_video(&self->context);
    return hb_add_video_pipeline(self->runner, &self->context, &whole, outputs, error);
}

static hb_status_t add_audio(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    return hb_add_audio_pipelines(self->runner, &self->context, outputs, error);
}

hb_status_t hb_plain_assemble(hb_transcode_t *self, hb_error_t *error)
{
    return hb_transcode_assemble(self, add_video, add_audio, error);
}

hb_status_t hb_plain_open_source(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    const hb_memory_watch_t watch = hb_watch_memory();
    HB_TRY(hb_memory_overrule(watch, hb_context_open(&self->context, params->job, params->title, error), error));
    return hb_interrupt_check(&self->context.interrupt, error);
}

hb_status_t hb_plain_start_up(hb_transcode_t *self, hb_error_t *error)
{
    hb_context_t *context = &self->context;
    HB_TRY(hb_context_start_compute(context, error));
    HB_TRY(hb_interrupt_check(&context->interrupt, error));
    hb_log_plan(context);
    return context->copy ? HB_OK : hb_video_encoder_check(&context->job->video, &context->video, error);
}

hb_status_t hb_plain_open_output(hb_transcode_t *self, hb_error_t *error)
{
    hb_job_t *job = self->context.job;
    HB_TRY(hb_destination_open(job->destination, job->source, &self->destination, error));
    if (!self->destination->direct)
        self->crash_note = hb_crash_note_open(self->destination->path, &job->compute);
    return hb_plain_start_up(self, error);
}

static hb_status_t prepare(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    HB_TRY(hb_plain_open_source(self, params, error));
    HB_TRY(hb_plain_open_output(self, error));
    /* The search decides what the stages are, and takes too long where it cannot be canceled. */
    return hb_subtitle_search_is_needed(&self->context) ? HB_OK : hb_plain_assemble(self, error);
}

hb_status_t hb_plain_search_subtitles(hb_transcode_t *self, hb_error_t *error)
{
    return hb_subtitle_search_is_needed(&self->context) ? hb_subtitle_search_run(&self->context, error) : HB_OK;
}

hb_status_t hb_plain_make_ready(hb_transcode_t *self, hb_error_t *error)
{
    if (self->runner)
        return HB_OK;
    HB_TRY(hb_plain_search_subtitles(self, error));
    return hb_plain_assemble(self, error);
}

hb_meter_reading_t hb_plain_reading(hb_transcode_t *self)
{
    const hb_tally_t *tally = &self->context.tally;
    if (!self->segments)
        return (hb_meter_reading_t){ 0, 1, 1, tally->frames, tally->encoded_us, 0, 0 };
    const hb_segments_progress_t now = hb_segments_progress(self->segments);
    return (hb_meter_reading_t){
        0, now.pass, now.pass_count, now.crew.frames, now.crew.encoded_us, now.crew.resumed_frames, now.crew.resumed_us
    };
}

hb_status_t hb_plain_conclude(hb_transcode_t *self, hb_status_t status, bool is_hopeless, hb_error_t *error)
{
    status = hb_transcode_deliver(self, status, error);
    const bool is_over = self->has_result || is_hopeless;
    if (self->segments)
        hb_segments_finish(self->segments, !is_over);
    else if (is_over)
        hb_store_discard(self->context.job, self->destination);
    if (status == HB_OK)
        hb_transcode_report_success(self);
    return status;
}

static hb_status_t run(hb_transcode_t *self, hb_error_t *error)
{
    HB_TRY(hb_plain_make_ready(self, error));
    hb_transcode_begin(self, self->context.length_us);
    return hb_plain_conclude(self, hb_transcode_run_stages(self, error), false, error);
}

const hb_transcode_mode_t hb_plain_mode = { .prepare = prepare, .run = run, .take_reading = hb_plain_reading };
