#include "libhb/engine/steps/step.h"

#include "libhb/base/log.h"
#include "libhb/engine/audio/pipelines.h"
#include "libhb/engine/copy/copier.h"
#include "libhb/engine/segment/join.h"
#include "libhb/engine/segment/key.h"
#include "libhb/engine/steps/planning.h"
#include "libhb/engine/steps/receipt.h"
#include "libhb/engine/steps/sound.h"
#include "libhb/engine/steps/work.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/job/json.h"

#include <pthread.h>

struct hb_step {
    const hb_job_plan_t *plan;
    int number;
    hb_task_t task; /* For the join, that of all the video. */
    hb_segment_setup_t setup;
    hb_share_t share;
    int parallel;

    pthread_mutex_t lock; /* Guards the rest against hb_step_reading(). */
    hb_crew_t *crew;
    hb_crew_progress_t progress; /* From when it was closed. */
};

typedef struct chore {
    hb_work_t work;
    hb_step_t *step;
} chore_t;

static bool is_join(const hb_step_t *self)
{
    return self->number == HB_PLAN_JOIN;
}

static bool is_cut(const hb_step_t *self)
{
    return self->plan->segment_count > 0;
}

static hb_status_t check_files(hb_step_t *self, hb_error_t *error)
{
    const hb_job_plan_t *plan = self->plan;
    hb_source_stamp_t *source = &self->setup.source;
    uint64_t side_files;
    if (hb_source_stamp_take(plan->job->source, source, error) != HB_OK ||
        hb_side_files_hash(plan->job, &side_files, error) != HB_OK)
        return HB_ERR_INVALID;
    if (source->size != plan->source_size || source->hash != plan->source_hash)
        return hb_fail(error, HB_ERR_INVALID, "%s is not the source that was planned", source->path);
    if (side_files != plan->side_files_hash)
        return hb_fail(error, HB_ERR_INVALID,
                       "a subtitle file or the LUT is missing, or is not the one that was planned");
    return HB_OK;
}

/* The join's count too: it takes each track's header from its own encoders. */
static hb_status_t check_encoders(const hb_job_plan_t *plan, hb_error_t *error)
{
    hb_releases_t own;
    HB_TRY(hb_encoder_releases(plan->job, &own, error));
    if (strcmp(own.text, plan->encoders.text) != 0)
        return hb_fail(error, HB_ERR_INVALID, "this machine has another version of an encoder: %s, and the plan %s",
                       own.text, plan->encoders.text);
    return HB_OK;
}

/* A server often has no font at all, and its segments would come out without their subtitles. */
static hb_status_t check_font(const hb_step_t *self, hb_error_t *error)
{
    uint64_t own;
    HB_TRY(hb_subtitles_font_hash(self->setup.context->subtitles, &own, error));
    if (own != self->plan->font_hash)
        return hb_fail(error, HB_ERR_INVALID,
                       "this machine draws subtitles differently; give it the planning machine's fonts and libass");
    return HB_OK;
}

static hb_status_t set_up_segments(hb_step_t *self, hb_error_t *error)
{
    hb_segment_setup_t *setup = &self->setup;
    HB_TRY(hb_segment_setup_probe(setup, error));
    HB_TRY(hb_job_resume_key(setup->context, setup->codec, &setup->key, error));
    if (setup->key != self->plan->key)
        return hb_fail(error, HB_ERR_INVALID,
                       "this machine would encode other video than was planned: its libraries or its view of %s differ",
                       setup->source.path);

    hb_workload_t work = hb_video_workload(setup->context, &setup->traits);
    work.segments = HB_MAX(1, self->task.end - self->task.first);
    work.parallel = HB_MIN(setup->context->job->execution.parallel, work.segments);
    const hb_budget_t budget = hb_choose_budget(&work, hb_process_limits());
    self->parallel = is_join(self) ? 1 : budget.parallel;
    setup->decoder_threads = budget.decoder_threads;
    return hb_share_open(self->plan, setup, self->task, &self->share, error);
}

static hb_status_t prepare(hb_step_t *self, hb_context_t *context, hb_error_t *error)
{
    const hb_job_plan_t *plan = self->plan;
    const hb_resume_record_t record = { plan->key, plan->encoder_threads };
    HB_TRY(check_encoders(plan, error));
    HB_TRY(check_files(self, error));
    HB_TRY(hb_store_share(plan->folder, record, &self->setup.store, error));
    if (is_join(self) && hb_receipts_require(plan, 1, hb_plan_task_count(plan), error) != HB_OK)
        return hb_error_prefix(error, HB_ERR_STARTUP, "cannot join yet");

    context->has_range = context->has_survey = true;
    context->range = plan->range;
    context->survey = plan->survey;
    HB_TRY(hb_context_open(context, plan->job, NULL, error));
    if (is_join(self) || self->task.kind == HB_TASK_SOUND)
        hb_job_compute_avoid_gpu(&context->job->compute);
    else
        HB_TRY(check_font(self, error));
    return is_cut(self) && self->task.kind != HB_TASK_SOUND ? set_up_segments(self, error) : HB_OK;
}

hb_status_t hb_step_open(const hb_job_plan_t *plan, int task, hb_context_t *context, hb_step_t **step,
                         hb_error_t *error)
{
    if (task < 0 || task > hb_plan_task_count(plan))
        return hb_fail(error, HB_ERR_INVALID, "the plan has no task %d; its last is %d", task,
                       hb_plan_task_count(plan));
    hb_step_t *self = *step = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    pthread_mutex_init(&self->lock, NULL);
    self->plan = plan;
    self->number = task;
    self->task = is_join(self) ? (hb_task_t){ HB_TASK_FINAL_PASS, 0, plan->segment_count } : hb_plan_task(plan, task);
    self->setup = (hb_segment_setup_t){
        .context = context, .encoder_threads = plan->encoder_threads, .is_shared = true, .only_joins = is_join(self)
    };
    return prepare(self, context, error);
}

bool hb_step_writes_output(const hb_step_t *self)
{
    return is_join(self) == is_cut(self);
}

static hb_status_t start_crew(void *opaque, hb_crew_t **crew, hb_error_t *error)
{
    hb_step_t *self = opaque;
    HB_TRY(hb_crew_start(&self->setup, self->parallel, hb_share_next, &self->share, crew, error));
    pthread_mutex_lock(&self->lock);
    self->crew = *crew;
    pthread_mutex_unlock(&self->lock);
    return HB_OK;
}

static void close_crew(hb_step_t *self)
{
    pthread_mutex_lock(&self->lock);
    hb_crew_t *crew = self->crew;
    if (crew)
        self->progress = hb_crew_progress(crew);
    self->crew = NULL;
    pthread_mutex_unlock(&self->lock);
    hb_crew_close(&crew);
}

hb_status_t hb_step_add_video(hb_step_t *self, hb_runner_t *runner, hb_outputs_t *outputs, hb_error_t *error)
{
    hb_context_t *context = self->setup.context;
    if (context->copy)
        return hb_add_video_copier(runner, context, outputs, error);
    if (is_cut(self)) {
        hb_work_t *joiner;
        HB_TRY(hb_joiner_open(&self->setup, start_crew, self, &joiner, error));
        HB_TRY(hb_runner_add(runner, joiner, error));
        return hb_add_video_track(context, self->setup.codec, joiner, outputs, error);
    }
    hb_video_part_t whole = hb_whole_video(context);
    whole.encoder.threads = self->plan->encoder_threads;
    return hb_add_video_pipeline(runner, context, &whole, outputs, error);
}

hb_status_t hb_step_add_audio(hb_step_t *self, hb_runner_t *runner, hb_outputs_t *outputs, hb_error_t *error)
{
    const hb_job_plan_t *plan = self->plan;
    for (int i = 0, next = 0; i < plan->job->audio_count; i++) {
        const bool is_made = is_cut(self) && next < plan->sound_count && plan->sounds[next] == i;
        next += is_made;
        HB_TRY(is_made ? hb_sound_add_track(&self->setup, i, runner, outputs, error)
                       : hb_add_audio_pipeline(runner, self->setup.context, i, outputs, error));
    }
    return HB_OK;
}

static hb_status_t encode_share(hb_step_t *self, hb_error_t *error)
{
    hb_crew_t *crew;
    HB_TRY(start_crew(self, &crew, error));
    hb_tally_t *tally = &self->setup.context->tally;
    tally->frames = 0; /* A second pass follows a check of the first. */
    for (int i = self->task.first; i < self->task.end; i++) {
        hb_segment_task_t task;
        hb_segment_summary_t summary;
        HB_TRY(hb_crew_await(crew, i, &task, &summary, error));
        tally->frames += summary.frames;
    }
    close_crew(self);
    return HB_OK;
}

/* The encoder would take damaged statistics on trust. This makes them again. */
static hb_status_t check_first_pass(hb_step_t *self, hb_error_t *error)
{
    const hb_share_t second = self->share;
    self->share = (hb_share_t){ self->plan, .task = { HB_TASK_FIRST_PASS, self->task.first, self->task.end } };
    const hb_status_t status = encode_share(self, error);
    close_crew(self);
    self->share = second;
    return status;
}

static hb_status_t do_task(hb_step_t *self, hb_error_t *error)
{
    hb_status_t status = hb_task_settle(self->plan, &self->setup, self->number, error);
    if (status == HB_OK)
        hb_log(HB_LOG_INFO, "Task %d was done already", self->number);
    if (status != HB_ERR_INCOMPLETE)
        return status;

    if (self->share.demands)
        HB_TRY(check_first_pass(self, error));
    HB_TRY(self->task.kind == HB_TASK_SOUND ? hb_sound_encode(&self->setup, self->task.first, error)
                                            : encode_share(self, error));
    return hb_task_settle(self->plan, &self->setup, self->number, error) == HB_OK ? HB_OK : HB_ERR_FAILED;
}

static hb_status_t identify_output(const char *path, json_t **identity, hb_error_t *error)
{
    hb_source_stamp_t stamp;
    HB_TRY(hb_source_stamp_take(path, &stamp, error));
    *identity = json_pack("[II]", (json_int_t)stamp.size, (json_int_t)stamp.hash);
    return *identity ? HB_OK : hb_fail_memory(error);
}

/* A job that is one task has written its output, and this only gives the verdict. */
static hb_status_t check_output(hb_step_t *self, hb_error_t *error)
{
    json_t *facts = hb_receipt_read(self->plan, 1), *identity = NULL;
    char *path = hb_json_path_text(json_object_get(facts, "Output"));
    const char *flaw = json_string_value(json_object_get(facts, "Flaw"));
    hb_status_t status = HB_OK;
    if (!path || identify_output(path, &identity, error) != HB_OK ||
        !json_equal(identity, json_object_get(facts, "Identity"))) {
        hb_receipt_remove(self->plan, 1);
        status = hb_fail(error, HB_ERR_FAILED, "the output is missing or was changed: run task 1 first");
    } else if (flaw) {
        status = hb_fail(error, HB_ERR_INCOMPLETE, "%s", flaw);
    } else {
        hb_log(HB_LOG_INFO, "Wrote %s, in the job's one task", self->plan->job->destination);
    }
    free(path);
    json_decref(identity);
    json_decref(facts);
    return status;
}

/* The verdict on a source is the join's to give, so the task succeeds. */
static hb_status_t note_output(hb_step_t *self, hb_status_t verdict, const char *path, hb_error_t *error)
{
    json_t *identity;
    HB_TRY(identify_output(path, &identity, error));
    json_t *facts = hb_json_with(hb_json_with(json_object(), "Identity", identity), "Output", hb_json_path(path));
    if (verdict != HB_OK)
        facts = hb_json_with(facts, "Flaw", hb_json_label(error->message, strlen(error->message)));
    return hb_receipt_write(self->plan, self->number, facts, error);
}

static hb_status_t do_chore(hb_work_t *work, hb_error_t *error)
{
    hb_step_t *self = ((chore_t *)work)->step;
    HB_TRY(is_join(self) ? check_output(self, error) : do_task(self, error));
    hb_work_stop(work);
    return HB_OK;
}

hb_status_t hb_step_add_chore(hb_step_t *self, hb_runner_t *runner, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "task", .produce = do_chore };
    chore_t *chore = hb_work_create(&class, sizeof *chore);
    if (!chore)
        return hb_fail_memory(error);
    chore->step = self;
    return hb_runner_add(runner, &chore->work, error);
}

int64_t hb_step_length_us(const hb_step_t *self)
{
    const hb_context_t *context = self->setup.context;
    if (self->task.end == 0)
        return context->length_us;
    return av_rescale_q(hb_plan_time_of(self->plan, self->task.end) - hb_plan_time_of(self->plan, self->task.first),
                        context->timeline.time_base, AV_TIME_BASE_Q);
}

hb_meter_reading_t hb_step_reading(hb_step_t *self)
{
    const hb_tally_t *tally = &self->setup.context->tally;
    if (is_join(self) || self->task.end == 0)
        return (hb_meter_reading_t){ 0, 1, 1, tally->frames, is_join(self) ? tally->end_us : tally->encoded_us, 0, 0 };
    pthread_mutex_lock(&self->lock);
    const hb_crew_progress_t now = self->crew ? hb_crew_progress(self->crew) : self->progress;
    pthread_mutex_unlock(&self->lock);
    return (hb_meter_reading_t){ 0, 1, 1, now.frames, now.encoded_us, now.resumed_frames, now.resumed_us };
}

/* The join stops at the first damage, and may take it for something else. This finds all of it. */
static hb_status_t blame_tasks(hb_step_t *self, hb_status_t status, hb_error_t *error)
{
    hb_error_t finding;
    self->setup.context->interrupt = (hb_interrupt_t){ 0 }; /* It would fire, as the team has failed. */
    if (hb_tasks_audit(self->plan, &self->setup, false, &finding) == HB_OK &&
        hb_receipts_require(self->plan, 1, hb_plan_task_count(self->plan), &finding) != HB_OK)
        return hb_fail(error, HB_ERR_FAILED, "finished work is damaged or gone: %s", finding.message);
    return status;
}

hb_status_t hb_step_conclude(hb_step_t *self, hb_status_t status, const char *output, hb_error_t *error)
{
    close_crew(self);
    const bool has_result = status == HB_OK || status == HB_ERR_INCOMPLETE;
    if (!is_join(self))
        return has_result && output ? note_output(self, status, output, error) : status;
    if (has_result)
        hb_store_close(&self->setup.store, false);
    return has_result || status == HB_ERR_CANCELED || !self->setup.codec ? status : blame_tasks(self, status, error);
}

void hb_step_close(hb_step_t **step)
{
    hb_step_t *self = *step;
    if (!self)
        return;
    close_crew(self);
    hb_store_close(&self->setup.store, true);
    avcodec_parameters_free(&self->setup.codec);
    pthread_mutex_destroy(&self->lock);
    free(self->share.demands);
    free(self);
    *step = NULL;
}
