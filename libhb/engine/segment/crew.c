#include "libhb/engine/segment/crew.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"

#include <stdlib.h>

typedef struct worker {
    hb_crew_t *crew;
    pthread_t thread;
    hb_tally_t tally; /* Of the segment in hand. */
} worker_t;

typedef struct result {
    bool finished;
    hb_segment_task_t task;
    hb_segment_summary_t summary;
} result_t;

struct hb_crew {
    const hb_segment_setup_t *setup;

    /* Planning reads the source, so it has a lock of its own. */
    pthread_mutex_t source_lock;
    hb_task_source_t source;
    void *opaque;
    bool exhausted;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    result_t *results;
    int result_count, working;
    hb_crew_progress_t finished;

    int size;
    worker_t workers[];
};

static hb_status_t take_task(hb_crew_t *self, hb_segment_task_t *task, bool *taken, hb_error_t *error)
{
    pthread_mutex_lock(&self->source_lock);
    *taken = !self->exhausted;
    hb_status_t status = *taken ? self->source(self->opaque, task, error) : HB_OK;
    self->exhausted = !*taken || status != HB_OK || task->segment.is_last || task->ends_share;
    pthread_mutex_unlock(&self->source_lock);
    HB_TRY(status);
    /* A plan that was interrupted takes the source to end there. */
    return hb_team_status(self->setup->context->team, error);
}

static bool make_room(hb_crew_t *self, int index)
{
    if (index < self->result_count)
        return true;
    result_t *results = reallocarray(self->results, index + 1, sizeof *results);
    if (!results)
        return false;
    for (self->results = results; self->result_count <= index; self->result_count++)
        results[self->result_count] = (result_t){ 0 };
    return true;
}

static hb_status_t record(worker_t *worker, const result_t *result, bool resumed, hb_error_t *error)
{
    hb_crew_t *self = worker->crew;
    hb_context_t *context = self->setup->context;
    const hb_segment_summary_t *summary = &result->summary;
    int64_t length_us = av_rescale_q(summary->end - summary->start, context->timeline.time_base, AV_TIME_BASE_Q);
    if (result->task.pass != HB_PASS_FIRST)
        context->tally.foreign_frames += worker->tally.foreign_frames;

    pthread_mutex_lock(&self->lock);
    bool has_room = make_room(self, result->task.segment.index);
    if (has_room)
        self->results[result->task.segment.index] = *result;
    hb_tally_reset(&worker->tally);
    self->finished.finished++;
    self->finished.frames += summary->frames;
    self->finished.encoded_us += length_us;
    if (resumed) {
        self->finished.resumed++;
        self->finished.resumed_frames += summary->frames;
        self->finished.resumed_us += length_us;
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return has_room ? HB_OK : hb_fail_memory(error);
}

static hb_status_t work_through_tasks(worker_t *worker, hb_error_t *error)
{
    const hb_segment_setup_t *setup = worker->crew->setup;
    for (;;) {
        result_t result = { .finished = true };
        bool taken;
        HB_TRY(take_task(worker->crew, &result.task, &taken, error));
        if (!taken)
            return HB_OK;

        if (setup->only_joins) { /* The joiner checks each as it comes to it. */
            HB_TRY(record(worker, &result, true, error));
            continue;
        }
        hb_status_t status = hb_segment_verify(setup, &result.task, NULL, NULL, &result.summary, error);
        bool resumed = status == HB_OK;
        if (status == HB_ERR_INCOMPLETE)
            status = hb_segment_encode(setup, &result.task, &worker->tally, &result.summary, error);
        HB_TRY(status);
        hb_log(HB_LOG_VERBOSE, "segment %d: %d frames from %.3f s%s", result.task.segment.index,
               (int)result.summary.frames, (double)result.summary.start * av_q2d(setup->context->timeline.time_base),
               resumed ? ", kept from an earlier run" : "");
        HB_TRY(record(worker, &result, resumed, error));
    }
}

static void count_working(hb_crew_t *self, int change)
{
    pthread_mutex_lock(&self->lock);
    self->working += change;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

static void *run_worker(void *argument)
{
    worker_t *worker = argument;
    hb_error_t error;
    hb_status_t status = work_through_tasks(worker, &error);
    if (status != HB_OK)
        hb_team_fail(worker->crew->setup->context->team, status, &error);
    count_working(worker->crew, -1);
    return NULL;
}

hb_status_t hb_crew_start(const hb_segment_setup_t *setup, int size, hb_task_source_t source, void *opaque,
                          hb_crew_t **crew, hb_error_t *error)
{
    hb_crew_t *self = calloc(1, sizeof *self + size * sizeof(worker_t));
    if (!self)
        return hb_fail_memory(error);
    self->setup = setup;
    self->source = source;
    self->opaque = opaque;
    pthread_mutex_init(&self->source_lock, NULL);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);

    /* Fewer threads than planned are only slower. */
    hb_status_t status = HB_OK;
    while (self->size < size && status == HB_OK) {
        worker_t *worker = &self->workers[self->size];
        worker->crew = self;
        count_working(self, 1);
        status = hb_thread_start(&worker->thread, "segments", run_worker, worker, error);
        if (status == HB_OK)
            self->size++;
        else
            count_working(self, -1);
    }
    if (self->size == 0)
        hb_crew_close(&self);
    *crew = self;
    return self ? HB_OK : status;
}

hb_status_t hb_crew_await(hb_crew_t *self, int index, hb_segment_task_t *task, hb_segment_summary_t *summary,
                          hb_error_t *error)
{
    pthread_mutex_lock(&self->lock);
    while (self->working > 0 && !(index < self->result_count && self->results[index].finished))
        pthread_cond_wait(&self->changed, &self->lock);
    result_t result = index < self->result_count ? self->results[index] : (result_t){ 0 };
    pthread_mutex_unlock(&self->lock);

    HB_TRY(hb_team_status(self->setup->context->team, error));
    *task = result.task;
    *summary = result.summary;
    return result.finished ? HB_OK : hb_fail(error, HB_ERR_FAILED, "the job has no segment %d", index);
}

hb_crew_progress_t hb_crew_progress(hb_crew_t *self)
{
    pthread_mutex_lock(&self->lock);
    hb_crew_progress_t progress = self->finished;
    for (int i = 0; i < self->size; i++) {
        progress.frames += self->workers[i].tally.frames;
        progress.encoded_us += self->workers[i].tally.encoded_us;
    }
    pthread_mutex_unlock(&self->lock);
    return progress;
}

void hb_crew_close(hb_crew_t **crew)
{
    hb_crew_t *self = *crew;
    if (!self)
        return;
    for (int i = 0; i < self->size; i++)
        pthread_join(self->workers[i].thread, NULL);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    pthread_mutex_destroy(&self->source_lock);
    free(self->results);
    free(self);
    *crew = NULL;
}
