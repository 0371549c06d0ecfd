#include "libhb/engine/cluster/cluster.h"

#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/base/thread.h"
#include "libhb/engine/cluster/dispatch.h"
#include "libhb/engine/cluster/lease.h"
#include "libhb/engine/segment/store.h"
#include "libhb/engine/steps/planning.h"
#include "libhb/engine/transcode.h"
#include "libhb/job/json.h"

#include <stdlib.h>

/* Between looks at the tasks. Where looking is slow, it is done so much more rarely. */
#define MIN_INTERVAL_NS (HB_NS_PER_SECOND / 5)
#define MAX_INTERVAL_NS (5 * HB_NS_PER_SECOND)
#define IDLE_RATIO      20

/* A join may hand work back to the tasks. */
#define MAX_JOINS 8

typedef struct pace {
    int pass;
    double first_fraction; /* What the pass began with, */
    int64_t start_ns;      /* and when a worker was first seen in it; 0 until then. */
} pace_t;

struct hb_cluster {
    hb_run_params_t client; /* Only its callbacks last. */
    hb_job_t *job;
    hb_interrupt_t interrupt;
    hb_lease_t lease;
    const char *name;
    hb_job_plan_t *plan;

    hb_dispatch_tally_t tally;
    int task_count, resumed; /* Of the first plan. */
    pace_t pace;
    hb_progress_t progress;
    double seconds;
    json_t *join_stats;

    pthread_mutex_t lock; /* Guards changes to the rest. */
    pthread_cond_t wake;
    atomic_bool is_canceled, is_paused;
    hb_transcode_t *join;
};

static bool is_interrupted(void *opaque)
{
    hb_cluster_t *self = opaque;
    return self->is_canceled || (self->client.is_canceled && self->client.is_canceled(self->client.opaque));
}

static hb_status_t prepare(hb_cluster_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    HB_TRY(hb_plan_check_job(params->job, error));
    HB_TRY(hb_job_for_any_machine(params->job, &self->job, error));
    HB_TRY(hb_lease_take(&self->lease, self->job, params, &self->interrupt, error));
    const hb_scheduler_class_t *class = self->lease.scheduler->class;
    self->name = class->name;

    hb_job_t planned = *self->job;
    planned.cluster = (hb_job_cluster_t){ 0 };
    const hb_plan_params_t plan = {
        .job = &planned,
        .path = self->lease.workspace->plan,
        .video_tasks = self->job->cluster.tasks,
        .is_canceled = is_interrupted,
        .opaque = self,
    };
    HB_TRY(hb_transcode_plan(&plan, error));
    return hb_workspace_write_script(self->lease.workspace, class->name, class->script, error);
}

hb_status_t hb_cluster_open(const hb_run_params_t *params, hb_cluster_t **cluster, hb_error_t *error)
{
    hb_cluster_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    pthread_mutex_init(&self->lock, NULL);
    hb_cond_init(&self->wake);
    self->client = *params;
    self->interrupt = (hb_interrupt_t){ .is_canceled = is_interrupted, .opaque = self };

    const hb_status_t status = prepare(self, params, error);
    self->client.is_canceled = NULL;
    if (status != HB_OK)
        hb_cluster_close(&self);
    *cluster = self;
    return status;
}

/* The rates are averages: segments end in bursts. */
static void measure(hb_cluster_t *self, const hb_dispatch_progress_t *now)
{
    const int passes = hb_is_two_pass(self->plan->job) && self->plan->segment_count > 0 ? 2 : 1;
    const int pass = HB_MIN((int)(now->fraction * passes) + 1, passes);
    const double fraction = now->fraction * passes - (pass - 1), frames = (double)self->plan->frames;
    pace_t *pace = &self->pace;
    if (pace->pass != pass)
        *pace = (pace_t){ .pass = pass, .first_fraction = fraction };
    if (pace->start_ns == 0 && now->has_started)
        pace->start_ns = hb_clock_ns();

    hb_progress_t *progress = &self->progress;
    *progress = (hb_progress_t){ .pass = pass,
                                 .pass_count = passes,
                                 .fraction = fraction,
                                 .frames = (int64_t)(fraction * frames),
                                 .seconds_left = -1,
                                 .device = "the cluster" };
    const double seconds = pace->start_ns ? (double)(hb_clock_ns() - pace->start_ns) / HB_NS_PER_SECOND : 0;
    const double gained = fraction - pace->first_fraction;
    if (gained > 0 && seconds >= (double)MIN_INTERVAL_NS / HB_NS_PER_SECOND) {
        progress->rate = progress->average_rate = gained * frames / seconds;
        progress->seconds_left = (1 - fraction) * seconds / gained;
    }
}

static void report(hb_cluster_t *self)
{
    if (self->client.on_progress && !self->is_paused)
        self->client.on_progress(self->client.opaque, &self->progress);
}

static hb_status_t rest(hb_cluster_t *self, int64_t busy_ns, hb_error_t *error)
{
    const int64_t until_ns = hb_clock_ns() + HB_CLAMP(IDLE_RATIO * busy_ns, MIN_INTERVAL_NS, MAX_INTERVAL_NS);
    pthread_mutex_lock(&self->lock);
    while (!self->is_canceled && hb_cond_wait_until(&self->wake, &self->lock, until_ns))
        ;
    pthread_mutex_unlock(&self->lock);
    return hb_interrupt_check(&self->interrupt, error);
}

static hb_status_t follow_tasks(hb_cluster_t *self, hb_dispatch_t *dispatch, hb_error_t *error)
{
    /* The quicker of two looks is the cost of the files alone, without the scheduler's programs. */
    int64_t earlier_ns = 0;
    for (hb_dispatch_progress_t now;;) {
        const int64_t start_ns = hb_clock_ns();
        HB_TRY(hb_dispatch_step(dispatch, !self->is_paused, &now, error));
        const int64_t busy_ns = hb_clock_ns() - start_ns;
        const int64_t quickest_ns = HB_MIN(busy_ns, earlier_ns);
        earlier_ns = busy_ns;
        if (self->task_count == 0) {
            self->task_count = hb_plan_task_count(self->plan);
            self->resumed = self->task_count - now.left;
        }
        measure(self, &now);
        report(self);
        if (now.left == 0)
            return HB_OK;
        HB_TRY(rest(self, quickest_ns, error));
    }
}

/* The task of a job that is not cut publishes the output itself, so the last moment to ask is before it. */
static hb_status_t ask_ahead(hb_cluster_t *self, hb_error_t *error)
{
    if (self->plan->segment_count > 0 || !self->client.may_publish)
        return HB_OK;
    char *path = hb_path_follow_links(self->job->destination);
    if (!path)
        return hb_fail_memory(error);
    const hb_status_t status = self->client.may_publish(self->client.opaque, path)
                                   ? HB_OK
                                   : hb_fail(error, HB_ERR_CANCELED, "canceled before writing %s", path);
    free(path);
    return status;
}

static hb_status_t run_tasks(hb_cluster_t *self, hb_error_t *error)
{
    HB_TRY(ask_ahead(self, error));
    /* Held, so that no local run takes the folder over while the tasks are pending. */
    const hb_job_plan_t *plan = self->plan;
    hb_store_t *store;
    HB_TRY(hb_store_share(plan->folder, (hb_resume_record_t){ plan->key, plan->encoder_threads }, &store, error));
    hb_dispatch_t *dispatch = hb_dispatch_create(plan, self->lease.scheduler, &self->tally);
    self->pace = (pace_t){ 0 };
    const hb_status_t status = dispatch ? follow_tasks(self, dispatch, error) : hb_fail_memory(error);
    hb_dispatch_close(&dispatch);
    hb_store_close(&store, true);
    if (status == HB_OK)
        hb_lease_settle(&self->lease);
    return status;
}

/* The video is complete, and stays so for the client. */
static void report_joining(void *opaque, const hb_progress_t *joining)
{
    (void)joining;
    hb_cluster_t *self = opaque;
    self->progress.seconds_left = 0;
    report(self);
}

static bool may_publish(void *opaque, const char *path)
{
    hb_cluster_t *self = opaque;
    return !self->client.may_publish || self->client.may_publish(self->client.opaque, path);
}

static void expose_join(hb_cluster_t *self, hb_transcode_t *join)
{
    pthread_mutex_lock(&self->lock);
    self->join = join;
    if (join)
        hb_transcode_set_paused(join, self->is_paused);
    if (join && self->is_canceled)
        hb_transcode_cancel(join);
    pthread_mutex_unlock(&self->lock);
}

static hb_status_t run_join(hb_cluster_t *self, hb_error_t *error)
{
    const hb_run_params_t params = {
        .plan = self->plan,
        .task = HB_PLAN_JOIN,
        .on_progress = report_joining,
        .may_publish = may_publish,
        .is_canceled = is_interrupted,
        .opaque = self,
    };
    hb_transcode_t *join = NULL;
    HB_TRY(hb_transcode_open(&params, &join, error));
    expose_join(self, join);
    const hb_status_t status = hb_transcode_run(join, error);
    expose_join(self, NULL);
    json_decref(self->join_stats);
    self->join_stats = hb_transcode_stats(join);
    hb_transcode_close(&join);
    return status;
}

static hb_status_t open_plan(hb_cluster_t *self, hb_error_t *error)
{
    hb_plan_close(&self->plan);
    return hb_plan_open(self->lease.workspace->plan, &self->plan, error);
}

static bool has_tasks_again(hb_cluster_t *self)
{
    hb_error_t ignored;
    if (open_plan(self, &ignored) != HB_OK)
        return false;
    const int count = hb_plan_task_count(self->plan);
    hb_task_state_t *states = calloc(count, sizeof *states);
    double fraction;
    bool is_any_ready = false;
    if (states && hb_plan_poll(self->plan, states, &fraction, &ignored) == HB_OK) {
        for (int i = 0; i < count; i++)
            is_any_ready |= states[i] == HB_TASK_READY;
    }
    free(states);
    return is_any_ready;
}

static bool has_result(hb_status_t status)
{
    return status == HB_OK || status == HB_ERR_INCOMPLETE;
}

static hb_status_t run_rounds(hb_cluster_t *self, hb_error_t *error)
{
    HB_TRY(open_plan(self, error));
    for (int joins = 1;; joins++) {
        HB_TRY(run_tasks(self, error));
        const hb_status_t status = run_join(self, error);
        if (has_result(status) || status == HB_ERR_CANCELED || joins == MAX_JOINS || !has_tasks_again(self))
            return status;
        hb_log(HB_LOG_INFO, "The join has more for the cluster: %s", error->message);
    }
}

/* As a local run does, it leaves no folder without segments. */
static void tidy_store(const hb_job_t *job)
{
    hb_destination_t destination = { .path = hb_path_follow_links(job->destination) };
    hb_store_t *store;
    if (destination.path && hb_store_open(job, &destination, &store, &(hb_error_t){ 0 }) == HB_OK) {
        const bool keeps = hb_store_has_segments(store);
        if (keeps)
            hb_log(HB_LOG_INFO, "The finished segments are kept in %s; the same job will go on from them",
                   store->folder);
        hb_store_close(&store, keeps);
    }
    free(destination.path);
}

hb_status_t hb_cluster_run(hb_cluster_t *self, hb_error_t *error)
{
    const int64_t start_ns = hb_clock_ns();
    const hb_status_t status = run_rounds(self, error);
    self->seconds = (double)(hb_clock_ns() - start_ns) / HB_NS_PER_SECOND;
    hb_lease_end(&self->lease, !has_result(status));
    if (has_result(status))
        hb_log(HB_LOG_INFO, "Cluster: %d task%s and the join took %.1f s; %d from an earlier run, %d tried again",
               self->task_count, self->task_count == 1 ? "" : "s", self->seconds, self->resumed, self->tally.retries);
    else
        tidy_store(self->job);
    return status;
}

void hb_cluster_cancel(hb_cluster_t *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_canceled = true;
    if (self->join)
        hb_transcode_cancel(self->join);
    pthread_cond_signal(&self->wake);
    pthread_mutex_unlock(&self->lock);
}

void hb_cluster_set_paused(hb_cluster_t *self, bool paused)
{
    pthread_mutex_lock(&self->lock);
    self->is_paused = paused;
    if (self->join)
        hb_transcode_set_paused(self->join, paused);
    pthread_mutex_unlock(&self->lock);
}

json_t *hb_cluster_stats(const hb_cluster_t *self)
{
    json_t *stats = self->join_stats ? json_copy(self->join_stats) : json_object();
    json_object_del(stats, "Segments");
    /* Of a job that is not cut, the join sees no frames. */
    if (json_integer_value(json_object_get(stats, "Frames")) == 0)
        stats = hb_json_with(stats, "Frames", json_integer(self->progress.frames));
    stats = hb_json_with(stats, "Seconds", json_real(self->seconds));
    return hb_json_with(stats, "Cluster",
                        json_pack("{ss si si si}", "Name", self->name, "Tasks", self->task_count, "Resumed",
                                  self->resumed, "Retries", self->tally.retries));
}

void hb_cluster_close(hb_cluster_t **cluster)
{
    hb_cluster_t *self = *cluster;
    if (!self)
        return;
    hb_lease_end(&self->lease, false);
    hb_plan_close(&self->plan);
    hb_job_close(&self->job);
    json_decref(self->tally.warnings);
    json_decref(self->join_stats);
    pthread_cond_destroy(&self->wake);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *cluster = NULL;
}
