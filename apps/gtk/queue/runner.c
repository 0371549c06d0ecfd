#include "apps/gtk/queue/runner.h"

#include "apps/gtk/queue/log.h"
#include "apps/gtk/queue/stamp.h"

struct DsRunner {
    DsRunnerClient client;
    GThread *thread;

    /* The other threads' until the end. */
    json_t *json;
    gboolean estimates;
    char *destination;
    GPtrArray *replaceable;
    DsOutcome outcome;

    GMutex lock;   /* For the rest. */
    hb_run_t *run; /* NULL until it has started, and again before it is closed. */
    gboolean paused, canceled;
    DsProgress progress;
    guint progress_source;
};

static gboolean deliver_progress(gpointer data)
{
    DsRunner *self = data;
    g_mutex_lock(&self->lock);
    const DsProgress progress = self->progress;
    self->progress_source = 0;
    g_mutex_unlock(&self->lock);
    self->client.on_progress(self->client.data, &progress);
    return G_SOURCE_REMOVE;
}

static void on_progress(void *opaque, const hb_progress_t *progress)
{
    DsRunner *self = opaque;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->progress = (DsProgress){
        .fraction = (MAX(progress->pass, 1) - 1 + progress->fraction) / MAX(progress->pass_count, 1),
        .rate = progress->rate,
        .seconds_left = progress->seconds_left,
        .pass = progress->pass,
        .pass_count = progress->pass_count,
    };
    g_strlcpy(self->progress.device, progress->device, sizeof self->progress.device);
    if (!self->progress_source)
        self->progress_source = g_idle_add(deliver_progress, self);
}

static bool may_publish(void *opaque, const char *path)
{
    DsRunner *self = opaque;
    g_free(self->outcome.result);
    self->outcome.result = g_strdup(path);
    g_autofree char *stamp = ds_stamp_file(path);
    if (stamp && !g_ptr_array_find_with_equal_func(self->replaceable, stamp, g_str_equal, NULL))
        self->outcome.held_by = g_steal_pointer(&stamp);
    return !self->outcome.held_by;
}

static bool is_canceled(void *opaque)
{
    DsRunner *self = opaque;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    return self->canceled;
}

/* With the lock. What is asked for while the run is starting has to wait until there is one. */
static void apply_requests(DsRunner *self)
{
    if (!self->run)
        return;
    if (self->canceled)
        hb_run_cancel(self->run);
    else if (self->paused)
        hb_run_pause(self->run);
    else
        hb_run_resume(self->run);
}

static void share_run(DsRunner *self, hb_run_t *run)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->run = run;
    apply_requests(self);
}

static hb_status_t transcode(DsRunner *self, const hb_job_t *job, hb_error_t *error)
{
    /* Asked again at the end; this saves encoding first. */
    if (!self->estimates && !may_publish(self, self->destination))
        return HB_ERR_CANCELED;

    const hb_run_params_t params = {
        .size = sizeof params,
        .job = job,
        .on_progress = on_progress,
        .may_publish = may_publish,
        .is_canceled = is_canceled,
        .opaque = self,
        .estimates = self->estimates,
    };
    hb_run_t *run;
    hb_status_t status = hb_run_start(&params, &run, error);
    if (status != HB_OK)
        return status;
    share_run(self, run);
    self->outcome.estimate.size = sizeof self->outcome.estimate;
    status = self->estimates ? hb_run_estimate(run, &self->outcome.estimate, error) : hb_run_wait(run, error);
    share_run(self, NULL);

    g_autofree char *text = hb_run_stats_json(run);
    json_t *stats = text ? json_loads(text, 0, NULL) : NULL;
    self->outcome.seconds = json_number_value(json_object_get(stats, "Seconds"));
    json_decref(stats);
    hb_run_close(&run);
    return status;
}

static gboolean deliver_end(gpointer data)
{
    DsRunner *self = data;
    g_thread_join(self->thread);
    g_clear_handle_id(&self->progress_source, g_source_remove);
    self->client.on_end(self->client.data, &self->outcome);

    g_free(self->outcome.result);
    g_free(self->outcome.held_by);
    g_free(self->outcome.message);
    g_free(self->outcome.warnings);
    json_decref(self->json);
    g_free(self->destination);
    g_ptr_array_unref(self->replaceable);
    g_mutex_clear(&self->lock);
    g_free(self);
    return G_SOURCE_REMOVE;
}

static gpointer work(gpointer data)
{
    DsRunner *self = data;
    hb_job_t *job = NULL;
    hb_error_t error;
    g_free(ds_log_take_warnings());
    hb_status_t status = ds_job_parse(self->json, &job, &error);
    if (status == HB_OK)
        status = transcode(self, job, &error);
    hb_job_close(&job);

    DsOutcome *outcome = &self->outcome;
    /* A canceled estimate may end after the next job has begun. */
    outcome->warnings = self->estimates ? NULL : ds_log_take_warnings();
    if (status == HB_OK) {
        outcome->state = DS_JOB_DONE;
    } else if (status == HB_ERR_CANCELED) {
        outcome->state = outcome->held_by ? DS_JOB_HELD : DS_JOB_CANCELED;
    } else {
        outcome->state = status == HB_ERR_INCOMPLETE ? DS_JOB_INCOMPLETE : DS_JOB_FAILED;
        outcome->message = g_strdup(error.message);
    }
    if (outcome->state == DS_JOB_CANCELED || outcome->state == DS_JOB_FAILED)
        g_clear_pointer(&outcome->result, g_free);
    g_idle_add(deliver_end, self);
    return NULL;
}

static DsRunner *start(DsJob *job, gboolean estimates, DsRunnerClient client)
{
    DsRunner *self = g_new0(DsRunner, 1);
    self->client = client;
    self->estimates = estimates;
    self->json = json_incref(job->json);
    self->destination = g_strdup(job->destination);
    self->replaceable = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < job->replaceable->len; i++)
        g_ptr_array_add(self->replaceable, g_strdup(job->replaceable->pdata[i]));
    g_mutex_init(&self->lock);
    self->thread = g_thread_new("queue", work, self);
    return self;
}

DsRunner *ds_runner_start(DsJob *job, DsRunnerClient client)
{
    return start(job, FALSE, client);
}

DsRunner *ds_runner_estimate(DsJob *job, DsRunnerClient client)
{
    return start(job, TRUE, client);
}

void ds_runner_set_paused(DsRunner *self, gboolean paused)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->paused = paused;
    apply_requests(self);
}

void ds_runner_cancel(DsRunner *self)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->canceled = TRUE;
    apply_requests(self);
}
