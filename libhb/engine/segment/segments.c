#include "libhb/engine/segment/segments.h"

#include "libhb/base/log.h"
#include "libhb/engine/budget.h"
#include "libhb/engine/segment/join.h"
#include "libhb/engine/segment/key.h"
#include "libhb/engine/segment/statistics.h"

#include <pthread.h>
#include <stdlib.h>

/* One pass at a bit rate starts from a guess, and takes a while to correct it. */
#define ONE_PASS_BITRATE_UNITS 6

struct hb_segments {
    hb_segment_setup_t setup;
    int parallel;
    hb_planner_t *planner;
    hb_segment_t opening; /* Planned before the start, to see what kind of job this is. */
    int tasks_given;
    bool has_said_where;

    /* For each segment, from a first pass. */
    hb_segment_t *plan;
    hb_demand_t *demands;

    pthread_mutex_t lock; /* Guards the rest against hb_segments_progress(). */
    hb_crew_t *crew;
    hb_segments_progress_t progress; /* The crew's part is from when it was last closed. */
};

static hb_status_t plan_opening(hb_segments_t *self, hb_error_t *error)
{
    hb_context_t *context = self->setup.context;
    const hb_job_t *job = context->job;
    const hb_encoder_traits_t *traits = &self->setup.traits;

    hb_cut_rules_t rules =
        hb_cut_rules(traits->keyint, traits->min_keyint, traits->finds_scenes, av_q2d(context->video.frame_rate));
    if (job->video.bitrate_kbps > 0 && !hb_is_two_pass(job))
        rules.min_units = ONE_PASS_BITRATE_UNITS;
    if (hb_has_short_segments(job))
        rules.max_units = 1;
    rules.lead_in = hb_lead_in_length(context);
    bool may_cut = job->execution.segments && traits->can_be_joined;

    HB_TRY(hb_planner_open(context, may_cut ? &rules : NULL, hb_interrupt_callback(&context->interrupt), &self->planner,
                           error));
    return hb_interrupt_overrule(&context->interrupt, hb_planner_next(self->planner, &self->opening, error), error);
}

static hb_workload_t describe_work(const hb_segments_t *self)
{
    const hb_context_t *context = self->setup.context;
    int64_t opening_us = self->opening.is_last
                             ? context->length_us
                             : av_rescale_q(self->opening.span.end, context->video.time_base, AV_TIME_BASE_Q);

    hb_workload_t work = hb_video_workload(context, &self->setup.traits);
    work.segments = (int)HB_MIN(av_rescale(context->length_us, 1, HB_MAX(1, opening_us)), INT16_MAX);
    work.parallel = self->opening.is_last ? 1 : context->job->execution.parallel;
    return work;
}

static hb_status_t claim_store(hb_segments_t *self, const hb_destination_t *destination, hb_error_t *error)
{
    hb_segment_setup_t *setup = &self->setup;
    const hb_job_t *job = setup->context->job;
    const hb_workload_t work = describe_work(self);
    const hb_limits_t limits = hb_process_limits();
    hb_budget_t budget = hb_choose_budget(&work, limits);

    HB_TRY(hb_job_resume_key(setup->context, setup->codec, &setup->key, error));
    hb_resume_record_t record = { setup->key, budget.encoder_threads };
    HB_TRY(hb_store_open(job, destination, &setup->store, error));
    HB_TRY(hb_store_claim(setup->store, job->execution.resume, &record, error));
    if (hb_store_has_segments(setup->store))
        hb_log(HB_LOG_INFO, "Resuming from the segments in %s", setup->store->folder);
    else if (setup->store->lasting) /* A run that is killed has no chance to say so. */
        hb_log(HB_LOG_INFO, "Segments: kept in %s until the job is done", setup->store->folder);

    /* An earlier run may have had more threads than this one can. */
    budget.encoder_threads = record.encoder_threads;
    budget = hb_fit_budget(&work, limits, budget);
    if (budget.parallel < work.parallel)
        hb_log(HB_LOG_INFO, "Segments: %d at once, as %s no more", budget.parallel,
               work.runs_alone ? "the encoder allows" : "the limits on memory, threads and open files allow");
    self->parallel = self->progress.parallel = budget.parallel;
    setup->encoder_threads = budget.encoder_threads;
    setup->decoder_threads = budget.decoder_threads;
    hb_log(HB_LOG_VERBOSE, "segments: %d at once, each with %d decoder and %d encoder threads", self->parallel,
           setup->decoder_threads, setup->encoder_threads);
    return HB_OK;
}

static hb_status_t prepare(hb_segments_t *self, const hb_destination_t *destination, bool *needed, hb_error_t *error)
{
    hb_segment_setup_t *setup = &self->setup;
    const hb_context_t *context = setup->context;
    HB_TRY(hb_source_stamp_take(context->title->path, &setup->source, error));
    HB_TRY(hb_segment_setup_probe(setup, error));

    *needed = hb_is_two_pass(context->job) || setup->traits.can_be_joined;
    if (*needed)
        HB_TRY(plan_opening(self, error));
    *needed = *needed && (hb_is_two_pass(context->job) || !self->opening.is_last);
    return *needed ? claim_store(self, destination, error) : HB_OK;
}

hb_status_t hb_segments_open(hb_context_t *context, const hb_destination_t *destination, hb_segments_t **segments,
                             hb_error_t *error)
{
    *segments = NULL;
    bool is_short = context->length_us <= (int64_t)HB_CUT_UNIT_SECONDS * AV_TIME_BASE;
    if (!hb_is_two_pass(context->job) && (is_short || !context->job->execution.segments))
        return HB_OK;

    hb_segments_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->setup.context = context;
    self->progress = (hb_segments_progress_t){ .pass = 1, .pass_count = hb_is_two_pass(context->job) ? 2 : 1 };
    pthread_mutex_init(&self->lock, NULL);

    bool needed = false;
    hb_status_t status = prepare(self, destination, &needed, error);
    if (status != HB_OK || !needed)
        hb_segments_close(&self);
    *segments = self;
    return status;
}

hb_status_t hb_segments_foresee(hb_context_t *context, hb_segments_outlook_t *outlook, hb_error_t *error)
{
    hb_segments_t self = { .setup.context = context, .opening.is_last = true };
    hb_status_t status = hb_segment_setup_probe(&self.setup, error);
    if (status == HB_OK && context->job->execution.segments && self.setup.traits.can_be_joined)
        status = plan_opening(&self, error);
    const hb_workload_t work = describe_work(&self);
    *outlook = (hb_segments_outlook_t){ self.setup.traits, hb_choose_budget(&work, hb_process_limits()),
                                        HB_MAX(1, work.segments) };
    outlook->budget.parallel = HB_MIN(outlook->budget.parallel, outlook->count);
    hb_planner_close(&self.planner);
    avcodec_parameters_free(&self.setup.codec);
    return status;
}

static hb_status_t plan_task(void *opaque, hb_segment_task_t *task, hb_error_t *error)
{
    hb_segments_t *self = opaque;
    *task = (hb_segment_task_t){ .segment = self->opening,
                                 .pass = hb_is_two_pass(self->setup.context->job) ? HB_PASS_FIRST : HB_PASS_ONLY };
    return self->tasks_given++ == 0 ? HB_OK : hb_planner_next(self->planner, &task->segment, error);
}

hb_status_t hb_segments_plan_next(hb_segments_t *self, hb_segment_task_t *task, hb_error_t *error)
{
    return plan_task(self, task, error);
}

hb_segment_setup_t *hb_segments_setup(hb_segments_t *self)
{
    return &self->setup;
}

static hb_status_t plan_second_pass(void *opaque, hb_segment_task_t *task, hb_error_t *error)
{
    (void)error;
    hb_segments_t *self = opaque;
    const int index = self->tasks_given++;
    *task = hb_second_pass_task(&self->plan[index], &self->demands[index]);
    return HB_OK;
}

static hb_status_t start_pass(hb_segments_t *self, int pass, hb_task_source_t source, hb_error_t *error)
{
    hb_crew_t *crew;
    self->tasks_given = 0;
    HB_TRY(hb_crew_start(&self->setup, self->parallel, source, self, &crew, error));
    pthread_mutex_lock(&self->lock);
    self->crew = crew;
    self->progress.pass = pass;
    pthread_mutex_unlock(&self->lock);
    return HB_OK;
}

static void end_pass(hb_segments_t *self)
{
    pthread_mutex_lock(&self->lock);
    hb_crew_t *crew = self->crew;
    if (crew)
        self->progress.crew = hb_crew_progress(crew);
    self->crew = NULL;
    pthread_mutex_unlock(&self->lock);
    hb_crew_close(&crew);
}

static hb_status_t collect_first_pass(hb_segments_t *self, int index, hb_error_t *error)
{
    hb_segment_t *plan = reallocarray(self->plan, index + 1, sizeof *plan);
    if (plan)
        self->plan = plan;
    hb_demand_t *demands = reallocarray(self->demands, index + 1, sizeof *demands);
    if (demands)
        self->demands = demands;
    if (!plan || !demands)
        return hb_fail_memory(error);

    hb_segment_task_t task;
    hb_segment_summary_t summary;
    HB_TRY(hb_crew_await(self->crew, index, &task, &summary, error));
    plan[index] = task.segment;
    return hb_segment_demand(&self->setup, &task, &summary, &demands[index], error);
}

static hb_status_t start_final_pass(void *opaque, hb_crew_t **crew, hb_error_t *error)
{
    hb_segments_t *self = opaque;
    HB_TRY(start_pass(self, 1, plan_task, error));
    if (hb_is_two_pass(self->setup.context->job)) {
        int count = 0;
        do
            HB_TRY(collect_first_pass(self, count, error));
        while (!self->plan[count++].is_last);
        if (self->setup.traits.states_bits)
            hb_share_bit_rate(self->demands, count, self->setup.context->job->video.bitrate_kbps,
                              self->setup.traits.vbv_kbps);
        end_pass(self);
        HB_TRY(start_pass(self, 2, plan_second_pass, error));
    }
    *crew = self->crew;
    return HB_OK;
}

hb_status_t hb_segments_add_joiner(hb_segments_t *self, hb_runner_t *runner, hb_outputs_t *outputs, hb_error_t *error)
{
    hb_work_t *joiner;
    HB_TRY(hb_joiner_open(&self->setup, start_final_pass, self, &joiner, error));
    HB_TRY(hb_runner_add(runner, joiner, error));
    return hb_add_video_track(self->setup.context, self->setup.codec, joiner, outputs, error);
}

hb_segments_progress_t hb_segments_progress(hb_segments_t *self)
{
    pthread_mutex_lock(&self->lock);
    hb_segments_progress_t progress = self->progress;
    if (self->crew)
        progress.crew = hb_crew_progress(self->crew);
    pthread_mutex_unlock(&self->lock);
    return progress;
}

static bool is_worth_keeping(const hb_store_t *store)
{
    return store && store->lasting && hb_store_has_segments(store);
}

void hb_segments_say_where(hb_segments_t *self)
{
    const hb_store_t *store = self->setup.store;
    if (self->has_said_where || !is_worth_keeping(store))
        return;
    self->has_said_where = true;
    hb_log(HB_LOG_INFO, "The finished segments are kept in %s; the same job will go on from them", store->folder);
}

void hb_segments_finish(hb_segments_t *self, bool keep)
{
    /* Both before and after the wait, which may be long, and in which the first segment may be finished. */
    if (keep)
        hb_segments_say_where(self);
    end_pass(self);
    if (keep)
        hb_segments_say_where(self);
    hb_store_close(&self->setup.store, keep && is_worth_keeping(self->setup.store));
}

void hb_segments_close(hb_segments_t **segments)
{
    hb_segments_t *self = *segments;
    if (!self)
        return;
    hb_segments_finish(self, true);
    hb_planner_close(&self->planner);
    avcodec_parameters_free(&self->setup.codec);
    pthread_mutex_destroy(&self->lock);
    free(self->plan);
    free(self->demands);
    free(self);
    *segments = NULL;
}
