/* A handle's queue, and the work on it. */
#include "libhb/api/global.h"
#include "libhb/api/handle/private.h"
#include "libhb/base/error.h"
#include "libhb/base/thread.h"
#include "libhb/job/job.h"

#include <math.h>
#include <stdlib.h>

#define NS_PER_MS (HB_NS_PER_SECOND / 1000)

typedef struct hb_waiting_job {
    struct hb_waiting_job *next;
    hb_job_t *job;
    int sequence_id;
    bool was_shown;
} waiting_job_t;

static void drop_job(waiting_job_t **link)
{
    waiting_job_t *waiting = *link;
    *link = waiting->next;
    hb_job_close(&waiting->job);
    free(waiting);
}

static void drop_jobs(waiting_job_t **list)
{
    while (*list)
        drop_job(list);
}

static hb_status_t read_job(const char *json, waiting_job_t **result, hb_error_t *error)
{
    hb_job_t *job;
    HB_TRY(hb_job_parse(json ? json : "", &job, error));
    if (hb_global_avoids_hardware() && job->compute.backend == HB_BACKEND_AUTO && job->compute.opencl_device < 0)
        job->compute.backend = HB_BACKEND_SIMD;
    if (hb_global_avoids_hardware() && job->compute.hw_decode == HB_HW_DECODE_AUTO)
        job->compute.hw_decode = HB_HW_DECODE_OFF;
    if (!(*result = calloc(1, sizeof **result))) {
        hb_job_close(&job);
        return hb_fail_memory(error);
    }
    (*result)->job = job;
    return HB_OK;
}

int hb_add_json(hb_handle_t *h, const char *json_job)
{
    hb_worker_t *worker = &h->worker;
    waiting_job_t *waiting = NULL;
    hb_error_t error;
    if (read_job(json_job, &waiting, &error) != HB_OK)
        hb_handle_fail(h, &error);

    int sequence_id = -1;
    pthread_mutex_lock(&h->lock);
    worker->refused_last_job = !waiting;
    if (waiting) {
        waiting_job_t **end = &worker->queue;
        while (*end)
            end = &(*end)->next;
        *end = waiting;
        sequence_id = waiting->sequence_id = ++worker->last_sequence_id;
    } else {
        worker->refusal = error;
    }
    pthread_mutex_unlock(&h->lock);
    return sequence_id;
}

int hb_count(hb_handle_t *h)
{
    int count = 0;
    pthread_mutex_lock(&h->lock);
    for (const waiting_job_t *waiting = h->worker.queue; waiting; waiting = waiting->next)
        count++;
    pthread_mutex_unlock(&h->lock);
    return count;
}

hb_job_t *hb_job(hb_handle_t *h, int i)
{
    pthread_mutex_lock(&h->lock);
    waiting_job_t *waiting = h->worker.queue;
    for (; waiting && i != 0; i--)
        waiting = waiting->next;
    if (waiting)
        waiting->was_shown = true;
    hb_job_t *job = waiting ? waiting->job : NULL;
    pthread_mutex_unlock(&h->lock);
    return job;
}

void hb_rem(hb_handle_t *h, hb_job_t *job)
{
    pthread_mutex_lock(&h->lock);
    waiting_job_t **link = &h->worker.queue;
    while (*link && (*link)->job != job)
        link = &(*link)->next;
    if (*link)
        drop_job(link);
    pthread_mutex_unlock(&h->lock);
}

/* Here and below, a function that does not take the lock is called with it held. */
static void announce_work(hb_handle_t *h, const hb_outcome_t *outcome)
{
    hb_worker_t *worker = &h->worker;
    worker->state.state = worker->is_paused ? HB_STATE_PAUSED : HB_STATE_WORKING;
    worker->state.param.working.paused = worker->paused_for_ns / NS_PER_MS;
    hb_handle_announce(h, &worker->state, outcome);
}

static void announce_next_job(hb_handle_t *h)
{
    hb_worker_t *worker = &h->worker;
    worker->paused_for_ns = 0;
    worker->state = (hb_state_t){
        .sequence_id = worker->queue ? worker->queue->sequence_id : 0,
        .param.working = { .pass = 1, .pass_count = 1, .hours = -1, .minutes = -1, .seconds = -1 },
    };
    announce_work(h, NULL);
}

static void on_progress(void *handle, const hb_progress_t *progress)
{
    hb_handle_t *h = handle;
    const bool knows_end = progress->seconds_left >= 0;
    const int64_t left = knows_end ? llround(progress->seconds_left) : 0;
    const int pass_id = progress->pass == progress->pass_count ? HB_PASS_ENCODE_2ND : HB_PASS_ENCODE_1ST;

    pthread_mutex_lock(&h->lock);
    h->worker.state.param.working = (__typeof__(h->state.param.working)){
        .pass_id = progress->pass_count == 1 ? HB_PASS_ENCODE : pass_id,
        .pass = progress->pass,
        .pass_count = progress->pass_count,
        .progress = (float)progress->fraction,
        .rate_cur = (float)progress->rate,
        .rate_avg = (float)progress->average_rate,
        .eta_seconds = left,
        .hours = knows_end ? (int)(left / 3600) : -1,
        .minutes = knows_end ? (int)(left / 60 % 60) : -1,
        .seconds = knows_end ? (int)(left % 60) : -1,
    };
    announce_work(h, NULL);
    pthread_mutex_unlock(&h->lock);
}

static void steer_run(const hb_worker_t *worker)
{
    if (worker->run && worker->is_stopping)
        hb_run_cancel(worker->run);
    else if (worker->run)
        (worker->is_paused ? hb_run_pause : hb_run_resume)(worker->run);
}

static void hand_over_run(hb_handle_t *h, hb_run_t *run)
{
    pthread_mutex_lock(&h->lock);
    h->worker.run = run;
    steer_run(&h->worker);
    pthread_mutex_unlock(&h->lock);
}

static bool is_stopping(void *handle)
{
    hb_handle_t *h = handle;
    pthread_mutex_lock(&h->lock);
    const bool stops = h->worker.is_stopping;
    pthread_mutex_unlock(&h->lock);
    return stops;
}

/* Lets go of the lock meanwhile. */
static hb_status_t run_first_job(hb_handle_t *h, hb_error_t *error)
{
    waiting_job_t *first = h->worker.queue;
    h->worker.queue = first->next;
    pthread_mutex_unlock(&h->lock);

    hb_run_t *run = NULL;
    const hb_run_params_t params = {
        .size = sizeof params, .job = first->job, .on_progress = on_progress, .is_canceled = is_stopping, .opaque = h
    };
    hb_status_t status = hb_run_start(&params, &run, error);
    if (status == HB_OK) {
        hand_over_run(h, run);
        status = hb_run_wait(run, error);
        hand_over_run(h, NULL);
    }
    hb_run_close(&run);
    if (status != HB_OK && status != HB_ERR_CANCELED)
        hb_handle_fail(h, error);

    pthread_mutex_lock(&h->lock);
    /* Were it freed, the next job to be added could get its address, and be removed in its place. */
    if (first->was_shown) {
        first->next = h->worker.shown;
        h->worker.shown = first;
    } else {
        drop_job(&first);
    }
    return status;
}

static void work_through_queue(hb_handle_t *h)
{
    hb_worker_t *worker = &h->worker;
    hb_status_t verdict = worker->refused_last_job ? HB_ERR_INVALID : HB_OK;
    hb_error_t reason = worker->refusal;
    worker->refused_last_job = false;

    while (worker->queue && !worker->is_stopping) {
        if (worker->is_paused) {
            pthread_cond_wait(&h->changed, &h->lock);
            continue;
        }
        hb_error_t error;
        announce_next_job(h);
        const hb_status_t status = run_first_job(h, &error);
        announce_work(h, &(hb_outcome_t){ (hb_error_code)status, error.message });
        if (status != HB_OK) {
            verdict = status;
            reason = error;
        }
    }
    if (worker->queue && worker->is_stopping)
        verdict = hb_fail(&reason, HB_ERR_CANCELED, "canceled");

    worker->is_working = worker->is_paused = worker->is_stopping = false;
    worker->state.state = HB_STATE_WORKDONE;
    worker->state.param.working.error = (hb_error_code)verdict;
    hb_handle_announce(h, &worker->state, &(hb_outcome_t){ (hb_error_code)verdict, reason.message });
}

static void start_work(hb_handle_t *h)
{
    hb_worker_t *worker = &h->worker;
    drop_jobs(&worker->shown);
    worker->is_working = true;
    worker->is_paused = worker->restarts_paused;
    worker->paused_at_ns = hb_clock_ns();
    worker->restarts = worker->restarts_paused = false;
    announce_next_job(h);
}

void *hb_worker_main(void *handle)
{
    hb_handle_t *h = handle;
    pthread_mutex_lock(&h->lock);
    while (!h->is_closing) {
        if (h->worker.is_working)
            work_through_queue(h);
        else if (h->worker.restarts)
            start_work(h);
        else
            pthread_cond_wait(&h->changed, &h->lock);
    }
    drop_jobs(&h->worker.queue);
    drop_jobs(&h->worker.shown);
    pthread_mutex_unlock(&h->lock);
    return NULL;
}

void hb_start(hb_handle_t *h)
{
    pthread_mutex_lock(&h->lock);
    if (!h->worker.is_working)
        start_work(h);
    else if (h->worker.is_stopping)
        h->worker.restarts = true;
    pthread_mutex_unlock(&h->lock);
}

static void set_paused(hb_handle_t *h, bool paused)
{
    hb_worker_t *worker = &h->worker;
    worker->restarts_paused = worker->restarts && paused;
    if (!worker->is_working || worker->is_stopping || worker->is_paused == paused)
        return;
    if (paused)
        worker->paused_at_ns = hb_clock_ns();
    else
        worker->paused_for_ns += hb_clock_ns() - worker->paused_at_ns;
    worker->is_paused = paused;
    steer_run(worker);
    announce_work(h, NULL);
}

void hb_pause(hb_handle_t *h)
{
    pthread_mutex_lock(&h->lock);
    set_paused(h, true);
    pthread_mutex_unlock(&h->lock);
}

void hb_resume(hb_handle_t *h)
{
    pthread_mutex_lock(&h->lock);
    set_paused(h, false);
    pthread_mutex_unlock(&h->lock);
}

void hb_stop(hb_handle_t *h)
{
    hb_worker_t *worker = &h->worker;
    pthread_mutex_lock(&h->lock);
    set_paused(h, false);
    worker->restarts = false;
    worker->is_stopping = worker->is_working;
    steer_run(worker);
    pthread_mutex_unlock(&h->lock);
}
