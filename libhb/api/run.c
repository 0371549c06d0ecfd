/* A run is a transcode, here or on a cluster, on a thread of its own. */
#include <handbrake/run.h>

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/log.h"
#include "libhb/base/shortage.h"
#include "libhb/base/thread.h"
#include "libhb/engine/cluster/cluster.h"
#include "libhb/engine/cluster/lease.h"
#include "libhb/engine/transcode.h"
#include "libhb/job/json.h"

#include <stdlib.h>
#include <string.h>

struct hb_run {
    hb_transcode_t *transcode;
    hb_cluster_t *cluster; /* In place of that. */
    hb_log_channel_t log;
    pthread_t thread;
    pthread_mutex_t join_lock;
    bool joined;
    hb_status_t status; /* With the error, valid once the thread is joined. */
    hb_error_t error;
};

static void *run_transcode(void *argument)
{
    hb_run_t *run = argument;
    const hb_status_t status =
        run->cluster ? hb_cluster_run(run->cluster, &run->error) : hb_transcode_run(run->transcode, &run->error);
    run->status = hb_explain_shortage(status, HB_ERR_FAILED, &run->error);
    return NULL;
}

static void join(hb_run_t *run)
{
    pthread_mutex_lock(&run->join_lock);
    if (!run->joined)
        pthread_join(run->thread, NULL);
    run->joined = true;
    pthread_mutex_unlock(&run->join_lock);
}

static void free_run(hb_run_t *run)
{
    const hb_log_scope_t callers = hb_log_enter(run->log.scope);
    hb_transcode_close(&run->transcode);
    hb_cluster_close(&run->cluster);
    hb_log_enter(callers);
    hb_log_channel_close(&run->log);
    pthread_mutex_destroy(&run->join_lock);
    free(run);
}

static hb_status_t open_work(hb_run_t *run, const hb_run_params_t *params, hb_error_t *error)
{
    const bool has_cluster = !params->plan && params->job->cluster.setting;
    const bool is_estimate = !params->plan && (params->estimates || params->job->is_estimate);
    if (has_cluster && is_estimate)
        return hb_fail(error, HB_ERR_INVALID,
                       "a job with a cluster cannot be estimated: samples time only this machine");
    if (has_cluster)
        return hb_cluster_open(params, &run->cluster, error);
    if (!params->plan && !is_estimate)
        hb_lease_discard(params->job,
                         &(hb_interrupt_t){ .is_canceled = params->is_canceled, .opaque = params->opaque });
    return hb_transcode_open(params, &run->transcode, error);
}

hb_status_t hb_run_start(const hb_run_params_t *params, hb_run_t **run, hb_error_t *error)
{
    /* The caller may have been built against a release with fewer members. */
    hb_run_params_t known = { 0 };
    memcpy(&known, params, HB_MIN(params->size, sizeof known));
    if (!known.job && !known.plan)
        return hb_fail(error, HB_ERR_INVALID, "hb_run_start() needs the parameters' size and job to be set");

    hb_run_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    pthread_mutex_init(&self->join_lock, NULL);
    self->log = (hb_log_channel_t){ .callback = known.on_log, .opaque = known.opaque };
    hb_log_channel_open(&self->log);

    const hb_log_scope_t callers = hb_log_enter(self->log.scope);
    hb_status_t status = open_work(self, &known, error);
    if (status == HB_OK) {
        /* Before the thread starts, since its progress callback may want the run. */
        *run = self;
        status = hb_thread_start(&self->thread, "job", run_transcode, self, error);
    }
    hb_log_enter(callers);
    if (status != HB_OK) {
        free_run(self);
        *run = NULL;
    }
    return hb_explain_shortage(status, HB_ERR_STARTUP, error);
}

hb_status_t hb_run_wait(hb_run_t *run, hb_error_t *error)
{
    join(run);
    if (run->status != HB_OK)
        *error = run->error;
    return run->status;
}

void hb_run_cancel(hb_run_t *run)
{
    if (run->cluster)
        hb_cluster_cancel(run->cluster);
    else
        hb_transcode_cancel(run->transcode);
}

static void set_paused(hb_run_t *run, bool paused)
{
    if (run->cluster)
        hb_cluster_set_paused(run->cluster, paused);
    else
        hb_transcode_set_paused(run->transcode, paused);
}

void hb_run_pause(hb_run_t *run)
{
    set_paused(run, true);
}

void hb_run_resume(hb_run_t *run)
{
    set_paused(run, false);
}

char *hb_run_stats_json(hb_run_t *run)
{
    join(run);
    return hb_json_dump(run->cluster ? hb_cluster_stats(run->cluster) : hb_transcode_stats(run->transcode));
}

hb_status_t hb_run_estimate(hb_run_t *run, hb_estimate_t *estimate, hb_error_t *error)
{
    HB_TRY(hb_run_wait(run, error));
    const hb_estimate_t *made = run->transcode ? hb_transcode_estimate(run->transcode) : NULL;
    const uint32_t size = estimate->size;
    if (!made || size == 0)
        return hb_fail(
            error, HB_ERR_INVALID,
            "hb_run_estimate() needs a run that was started with `estimates`, and the result's size to be set");
    memcpy(estimate, made, HB_MIN(size, sizeof *made));
    estimate->size = size;
    return HB_OK;
}

void hb_run_close(hb_run_t **run)
{
    if (!*run)
        return;
    hb_run_cancel(*run);
    join(*run);
    free_run(*run);
    *run = NULL;
}

void hb_run_discard(const hb_job_t *job)
{
    if (job->is_estimate)
        return;
    hb_lease_discard(job, NULL);
    hb_transcode_discard(job);
}
