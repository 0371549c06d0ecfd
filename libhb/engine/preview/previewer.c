/* A preview is the encode's own video pipeline, cut in two after sync:
 *
 *     frame cache → source filters → sync → reel        reel → picture filter → subtitle burner → display
 *
 * The reel holds the picture and its lead-in, so a change to any later filter runs only the second half. */
#include <handbrake/preview.h>

#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/engine/preview/display.h"
#include "libhb/engine/preview/frame_cache.h"
#include "libhb/engine/preview/reel.h"
#include "libhb/engine/preview/staging.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/engine/video/filters.h"
#include "libhb/engine/video/pipeline.h"
#include "libhb/filter/hqdn3d.h"
#include "libhb/job/filter/spec.h"
#include "libhb/job/json.h"

#include <stdlib.h>
#include <string.h>

#define POLL_INTERVAL_NS (HB_NS_PER_SECOND / 200)

/* The earlier frames that hqdn3d gets in a draft. */
#define DRAFT_HISTORY 2

/* How much earlier each try starts, until the filters have had all the frames that they need. */
static const int64_t run_ups_us[] = { 0, 200000, 2000000, 30000000, HB_TIME_END };

typedef struct take {
    json_t *key; /* All that decides the reel; NULL while that is incomplete. */
    hb_reel_t reel;
    bool is_draft;
} take_t;

struct hb_previewer {
    hb_staging_t staging;
    hb_frame_cache_t *frames;
    take_t takes[2]; /* Unfiltered and filtered, as a divider asks for them in turns. */
};

hb_status_t hb_previewer_open(const hb_title_t *title, hb_previewer_t **previewer, hb_error_t *error)
{
    hb_previewer_t *self = calloc(1, sizeof *self);
    if (self) {
        self->staging.context.title = hb_title_ref(title);
        if (!(self->frames = hb_frame_cache_create(title)))
            hb_previewer_close(&self);
    }
    *previewer = self;
    return self ? HB_OK : hb_fail_memory(error);
}

static void cancel_if_asked(hb_runner_t *runner, hb_interrupt_t *interrupt)
{
    hb_error_t ignored;
    if (hb_interrupt_check(interrupt, &ignored) != HB_OK)
        hb_runner_cancel(runner);
}

/* Runs the pipeline if `assembly` is HB_OK, and closes it. */
static hb_status_t run(hb_pipeline_t *pipeline, hb_status_t assembly, hb_interrupt_t *interrupt, hb_error_t *error)
{
    hb_status_t status = assembly;
    if (status == HB_OK) {
        cancel_if_asked(pipeline->runner, interrupt);
        hb_runner_start(pipeline->runner);
        while (!hb_runner_ends_within(pipeline->runner, POLL_INTERVAL_NS))
            cancel_if_asked(pipeline->runner, interrupt);
        status = hb_runner_wait(pipeline->runner, error);
    }
    hb_runner_close(&pipeline->runner);
    return status;
}

/* Where reading starts if hqdn3d is to have only a little of its history, and the other filters all of theirs. */
static int64_t draft_start_us(const hb_context_t *context, const hb_video_sync_params_t *sync)
{
    const int frames = sync->lead_in.source_frames - HB_HQDN3D_HISTORY * (context->fields.bobs ? 2 : 1) + DRAFT_HISTORY;
    return hb_timeline_title_us(&context->timeline, sync->lead_in_start) -
           av_rescale_q(frames, av_inv_q(context->title->video.frame_rate), AV_TIME_BASE_Q);
}

static hb_status_t add_first_half(hb_pipeline_t *pipeline, hb_previewer_t *self, const hb_video_part_t *part,
                                  take_t *take, hb_error_t *error)
{
    hb_context_t *context = &self->staging.context;
    if (!pipeline->runner)
        return hb_fail_memory(error);
    int64_t start_us;
    hb_video_sync_params_t sync = hb_video_sync_for(context, part, &start_us);
    take->is_draft = take->is_draft && part->run_up_us == 0 && draft_start_us(context, &sync) > start_us;
    if (take->is_draft) {
        start_us = draft_start_us(context, &sync);
        sync.checks_run_up = false;
    }

    hb_work_t *work;
    HB_TRY(hb_frame_cache_reader_open(self->frames, start_us, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, 0, work, error));
    HB_TRY(hb_add_source_filters(pipeline, context, error));
    HB_TRY(hb_video_sync_open(&sync, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_HAND_OVER, work, error));
    HB_TRY(hb_reel_recorder_open(&take->reel, sync.lead_in.pictures + 1, &work, error));
    return hb_pipeline_append(pipeline, HB_PICTURE_FIFO, work, error);
}

/* Ends the reel with the picture that is shown at `time`, which may have begun any time before. */
static hb_status_t fill_reel(hb_previewer_t *self, int64_t time, take_t *take, const hb_preview_params_t *params,
                             hb_error_t *error)
{
    hb_context_t *context = &self->staging.context;
    const hb_timeline_t *timeline = &context->timeline;
    const hb_reel_t *reel = &take->reel;
    take->is_draft = params->allows_draft && context->job->picture.filters.hqdn3d.on;
    for (size_t i = 0; i < HB_COUNT(run_ups_us); i++) {
        const int64_t back =
            run_ups_us[i] == HB_TIME_END ? time : av_rescale_q(run_ups_us[i], AV_TIME_BASE_Q, timeline->time_base);
        const hb_video_part_t part = {
            .span = { HB_MAX(time + 1 - timeline->period - back, 0), time + 1 },
            .run_up_us = run_ups_us[i],
            .tally = &context->tally,
        };
        hb_tally_reset(part.tally);
        hb_pipeline_t pipeline = { .runner = hb_runner_create() };
        HB_TRY(run(&pipeline, add_first_half(&pipeline, self, &part, take, error), &context->interrupt, error));
        if (!part.tally->started_late && reel->count > 0 && hb_reel_last(reel)->pts >= part.span.start)
            return HB_OK;
    }
    return hb_fail(error, HB_ERR_INVALID, "%s has no picture at %.3f s", context->title->path,
                   (double)params->time_us / AV_TIME_BASE);
}

static json_t *take_key(const hb_context_t *context, int64_t time)
{
    const hb_job_t *job = context->job;
    json_t *key = json_pack("[I i b i i i]", (json_int_t)time, hb_filters_lead_in(context).pictures,
                            job->picture.deinterlace, job->video.rate_mode, job->video.rate.num, job->video.rate.den);
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec != &hb_nlmeans_spec; spec++)
        key = hb_json_append(key, hb_filter_is_on(*spec, &job->picture.filters)
                                      ? hb_filter_json(*spec, &job->picture.filters)
                                      : json_null());
    return key;
}

static int64_t output_time(const hb_context_t *context, int64_t time_us)
{
    const hb_timeline_t *timeline = &context->timeline;
    const int64_t duration_us = context->title->duration_us, last_us = duration_us > 0 ? duration_us : INT64_C(1) << 40;
    /* A frame's own time, rounded to a microsecond, is to give that frame. */
    time_us = HB_CLAMP(time_us, 0, last_us) + 1;
    const int64_t time = av_rescale_q_rnd(time_us, AV_TIME_BASE_Q, timeline->time_base, AV_ROUND_DOWN);
    return HB_MAX(time, timeline->mode == HB_RATE_CONSTANT ? hb_timeline_slot(timeline, timeline->first_frame)
                                                           : timeline->first_frame);
}

static hb_status_t update_take(hb_previewer_t *self, take_t *take, const hb_preview_params_t *params, hb_error_t *error)
{
    const hb_context_t *context = &self->staging.context;
    const int64_t time = output_time(context, params->time_us);
    json_t *key = take_key(context, time);
    hb_status_t status = key ? HB_OK : hb_fail_memory(error);
    if (key && (!json_equal(key, take->key) || (take->is_draft && !params->allows_draft)))
        status = fill_reel(self, time, take, params, error);
    json_decref(take->key);
    take->key = status == HB_OK ? json_incref(key) : NULL;
    json_decref(key);
    return status;
}

static hb_status_t add_second_half(hb_pipeline_t *pipeline, hb_context_t *context, const hb_reel_t *input,
                                   hb_reel_t *output, hb_error_t *error)
{
    if (!pipeline->runner)
        return hb_fail_memory(error);
    hb_work_t *work;
    HB_TRY(hb_reel_player_open(input, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, 0, work, error));
    HB_TRY(hb_add_picture_filters(pipeline, context, hb_reel_last(input)->pts, error));
    HB_TRY(hb_add_subtitle_burner(pipeline, context, context->subtitles, error));
    HB_TRY(hb_reel_recorder_open(output, 1, &work, error));
    return hb_pipeline_append(pipeline, HB_PICTURE_FIFO, work, error);
}

static hb_status_t display(hb_context_t *context, hb_buffer_t *picture, const hb_preview_params_t *params,
                           hb_preview_t **preview, hb_error_t *error)
{
    /* An odd side was made even for the kernels. */
    hb_video_format_t format = context->video;
    if (params->view == HB_PREVIEW_SOURCE) {
        format.width = context->source.width;
        format.height = context->source.height;
    }
    HB_TRY(hb_display_picture(context->compute, picture, &format, params, preview, error));
    (*preview)->time_us = hb_timeline_title_us(&context->timeline, picture->pts);
    (*preview)->duration_us =
        hb_timeline_title_us(&context->timeline, picture->pts + picture->duration) - (*preview)->time_us;
    return HB_OK;
}

static hb_status_t render(hb_previewer_t *self, const hb_preview_params_t *params, hb_preview_t **preview,
                          hb_error_t *error)
{
    hb_context_t *context = &self->staging.context;
    take_t *take = &self->takes[params->view == HB_PREVIEW_RESULT];
    context->interrupt = (hb_interrupt_t){ .is_canceled = params->is_canceled, .opaque = params->opaque };
    HB_TRY(hb_staging_prepare(&self->staging, params->job_json, params->view, error));
    HB_TRY(update_take(self, take, params, error));

    hb_reel_t result = { 0 };
    hb_pipeline_t pipeline = { .runner = hb_runner_create() };
    hb_status_t status =
        run(&pipeline, add_second_half(&pipeline, context, &take->reel, &result, error), &context->interrupt, error);
    if (status == HB_OK)
        status = display(context, hb_reel_last(&result), params, preview, error);
    if (status == HB_OK)
        (*preview)->is_draft = take->is_draft;
    hb_reel_clear(&result);
    return status;
}

hb_status_t hb_previewer_render(hb_previewer_t *previewer, const hb_preview_params_t *params, hb_preview_t **preview,
                                hb_error_t *error)
{
    /* The caller may have been built against a release with fewer members. */
    hb_preview_params_t known = { 0 };
    memcpy(&known, params, HB_MIN(params->size, sizeof known));
    *preview = NULL;
    if (!known.job_json)
        return hb_fail(error, HB_ERR_INVALID, "hb_previewer_render() needs the parameters' size and job to be set");
    if ((unsigned)known.view > HB_PREVIEW_SOURCE)
        return hb_fail(error, HB_ERR_INVALID, "hb_previewer_render() has no view %d", (int)known.view);

    const hb_log_scope_t callers = hb_log_enter((hb_log_scope_t){ .is_hushed = true });
    const hb_status_t status = render(previewer, &known, preview, error);
    hb_log_enter(callers);
    return status;
}

void hb_previewer_close(hb_previewer_t **previewer)
{
    hb_previewer_t *self = *previewer;
    if (!self)
        return;
    for (size_t i = 0; i < HB_COUNT(self->takes); i++) {
        json_decref(self->takes[i].key);
        hb_reel_clear(&self->takes[i].reel);
    }
    hb_frame_cache_close(&self->frames);
    hb_staging_clear(&self->staging);
    free(self);
    *previewer = NULL;
}
