#include "apps/gtk/queue/queue.h"

#include "apps/gtk/queue/file.h"
#include "apps/gtk/queue/format.h"
#include "apps/gtk/queue/log.h"
#include "apps/gtk/queue/runner.h"
#include "apps/gtk/queue/stamp.h"

#include <handbrake/run.h>

#define JOB_LOG_BYTES ((gsize)32 * 1024)

struct _DsQueue {
    GObject parent;
    GPtrArray *jobs;
    gboolean started, paused, closing;
    guint ended;  /* Runs since it was started. */
    guint chores; /* Work on other threads that the next run has to wait for. */

    DsJob *current; /* No longer DS_JOB_RUNNING once the user has canceled or removed it. */
    DsRunner *runner;
    guint64 log_start, log_end;

    DsQueueFile *file;
    gboolean loaded, unsaved, saving;
    char *notice; /* The loading thread's. */
    char *save_error;
};

enum {
    PROP_BUSY = 1,
    PROP_PAUSED,
    PROP_PENDING,
    PROP_FRACTION,
    PROP_SAVE_ERROR,
    PROP_COUNT
};

static GParamSpec *properties[PROP_COUNT];
static guint changed_signal, loaded_signal, job_ended_signal, drained_signal;

static void list_model_init(GListModelInterface *interface);
static void settle(DsQueue *self);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsQueue, ds_queue, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void in_thread(DsQueue *self, GTaskThreadFunc work, gpointer data, GDestroyNotify free_data,
                      GAsyncReadyCallback then)
{
    g_autoptr(GTask) task = g_task_new(self, NULL, then, NULL);
    g_task_set_task_data(task, data, free_data);
    g_task_run_in_thread(task, work);
}

static void insert_jobs(DsQueue *self, guint position, gpointer *jobs, guint count)
{
    for (guint i = 0; i < count; i++)
        g_ptr_array_insert(self->jobs, (int)(position + i), g_object_ref(jobs[i]));
    g_list_model_items_changed(G_LIST_MODEL(self), position, 0, count);
}

static void remove_job_at(DsQueue *self, guint position)
{
    g_ptr_array_remove_index(self->jobs, position);
    g_list_model_items_changed(G_LIST_MODEL(self), position, 1, 0);
}

/* Follows every change to what is stored. */
static void commit(DsQueue *self)
{
    self->unsaved = TRUE;
    settle(self);
}

/* The file. */

static void load(GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
    DsQueue *self = object;
    g_task_return_pointer(task, ds_queue_file_load(self->file, &self->notice), (GDestroyNotify)g_ptr_array_unref);
}

static void on_loaded(GObject *object, GAsyncResult *result, gpointer data)
{
    DsQueue *self = DS_QUEUE(object);
    g_autoptr(GPtrArray) jobs = g_task_propagate_pointer(G_TASK(result), NULL);
    g_autofree char *notice = g_steal_pointer(&self->notice);
    if (notice)
        ds_log_add("%s", notice);
    insert_jobs(self, 0, jobs->pdata, jobs->len);
    self->loaded = TRUE;
    self->chores--;
    settle(self);
    if (!self->closing)
        g_signal_emit(self, loaded_signal, 0, notice);
}

static void save(GTask *task, gpointer object, gpointer root, GCancellable *cancellable)
{
    GError *error = NULL;
    if (ds_queue_file_save(DS_QUEUE(object)->file, root, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_saved(GObject *object, GAsyncResult *result, gpointer data)
{
    DsQueue *self = DS_QUEUE(object);
    g_autoptr(GError) error = NULL;
    const char *reason = g_task_propagate_boolean(G_TASK(result), &error) ? NULL : error->message;
    if (g_strcmp0(reason, self->save_error) != 0) {
        g_free(self->save_error);
        self->save_error = g_strdup(reason);
        ds_log_add("%s", reason ? reason : "The queue is being saved again");
        g_object_notify_by_pspec(object, properties[PROP_SAVE_ERROR]);
    }
    self->saving = FALSE;
    settle(self);
}

static void release_json(gpointer json)
{
    json_decref(json);
}

/* Chores. */

static void discard(GTask *task, gpointer object, gpointer json, GCancellable *cancellable)
{
    hb_job_t *job = NULL;
    hb_error_t error;
    if (ds_job_parse(json, &job, &error) == HB_OK)
        hb_run_discard(job);
    hb_job_close(&job);
    g_task_return_boolean(task, TRUE);
}

static void on_discarded(GObject *object, GAsyncResult *result, gpointer data)
{
    DS_QUEUE(object)->chores--;
    settle(DS_QUEUE(object));
}

static gboolean is_finished(DsJob *job)
{
    return job->state == DS_JOB_DONE || job->state == DS_JOB_CANCELED;
}

/* The folder goes by the destination's name, so it stays while any job may still resume from it. */
static void discard_segments(DsQueue *self, DsJob *job)
{
    for (guint i = 0; i < self->jobs->len; i++) {
        DsJob *other = self->jobs->pdata[i];
        if (!is_finished(other) && g_str_equal(other->destination, job->destination))
            return;
    }
    self->chores++;
    in_thread(self, discard, json_incref(job->json), release_json, on_discarded);
}

static void stamp_destination(GTask *task, gpointer object, gpointer job, GCancellable *cancellable)
{
    g_task_return_pointer(task, ds_stamp_file(DS_JOB(job)->destination), g_free);
}

static void on_stamped(GObject *object, GAsyncResult *result, gpointer data)
{
    DsJob *job = g_task_get_task_data(G_TASK(result));
    char *stamp = g_task_propagate_pointer(G_TASK(result), NULL);
    if (stamp)
        g_ptr_array_add(job->replaceable, stamp);
    DS_QUEUE(object)->chores--;
    commit(DS_QUEUE(object));
}

/* Running. */

static void collect_log(DsQueue *self)
{
    if (self->log_end == ds_log_get_position())
        return;
    self->log_end = self->log_start;
    g_free(self->current->log);
    self->current->log = ds_log_read(&self->log_end, JOB_LOG_BYTES);
}

static void on_progress(gpointer data, const DsProgress *progress)
{
    DsQueue *self = data;
    if (self->current->state != DS_JOB_RUNNING)
        return;
    self->current->progress = *progress;
    collect_log(self);
    ds_job_changed(self->current);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_FRACTION]);
}

static void record_outcome(DsQueue *self, const DsOutcome *outcome)
{
    DsJob *job = self->current;
    job->state = outcome->state;
    job->interrupted = job->interrupted && outcome->state == DS_JOB_HELD;
    job->seconds = outcome->seconds;
    job->result = g_strdup(outcome->result);
    job->held_by = g_strdup(outcome->held_by);
    job->message = g_strdup(outcome->message);
    job->warnings = g_strdup(outcome->warnings);
    if (job->message)
        ds_log_add("Error: %s", job->message);
    else if (job->held_by)
        ds_log_add("Not replacing %s without asking", job->result);
    collect_log(self);
    self->ended++;
}

static void on_end(gpointer data, const DsOutcome *outcome)
{
    g_autoptr(DsQueue) self = data;
    g_autoptr(DsJob) job = self->current;
    const gboolean was_wanted = job->state == DS_JOB_RUNNING;
    /* A job that was stopped too late has written its file all the same. */
    const gboolean counts = outcome->state == DS_JOB_DONE || outcome->state == DS_JOB_INCOMPLETE ||
                            (was_wanted && outcome->state != DS_JOB_CANCELED);
    if (counts) {
        record_outcome(self, outcome);
    } else if (was_wanted) {
        ds_job_reset(job, DS_JOB_WAITING);
        job->interrupted = TRUE;
    } else {
        discard_segments(self, job);
    }
    self->current = NULL;
    self->runner = NULL;
    ds_job_changed(job);
    if (counts && was_wanted)
        g_signal_emit(self, job_ended_signal, 0, job);
    commit(self);
}

static void run(DsQueue *self, DsJob *job)
{
    self->current = g_object_ref(job);
    self->log_start = self->log_end = ds_log_get_position();
    ds_log_add("Starting the job for %s", job->destination);
    ds_job_reset(job, DS_JOB_RUNNING);
    job->start_time = g_get_monotonic_time();
    self->runner = ds_runner_start(job, (DsRunnerClient){ on_progress, on_end, g_object_ref(self) });
    self->unsaved = TRUE;
    ds_job_changed(job);
}

static DsJob *first_waiting(DsQueue *self)
{
    for (guint i = 0; i < self->jobs->len; i++) {
        if (DS_JOB(self->jobs->pdata[i])->state == DS_JOB_WAITING)
            return self->jobs->pdata[i];
    }
    return NULL;
}

/* Starts whatever is due: the next run, and one save at a time. */
static void settle(DsQueue *self)
{
    gboolean drained = FALSE;
    if (self->started && !self->current && self->chores == 0) {
        DsJob *next = first_waiting(self);
        drained = !next;
        if (drained)
            self->started = self->paused = FALSE;
        else if (!self->paused)
            run(self, next);
    }
    if (self->unsaved && self->loaded && !self->saving) {
        self->unsaved = FALSE;
        self->saving = TRUE;
        in_thread(self, save, ds_queue_to_json(G_LIST_MODEL(self)), release_json, on_saved);
    }
    for (int id = PROP_BUSY; id <= PROP_FRACTION; id++)
        g_object_notify_by_pspec(G_OBJECT(self), properties[id]);
    g_signal_emit(self, changed_signal, 0);
    if (drained)
        g_signal_emit(self, drained_signal, 0);
}

void ds_queue_start(DsQueue *self)
{
    if (!self->started)
        self->ended = 0;
    self->started = !self->closing;
    self->paused = FALSE;
    if (self->runner)
        ds_runner_set_paused(self->runner, FALSE);
    settle(self);
}

void ds_queue_pause(DsQueue *self)
{
    self->paused = self->started;
    if (self->runner)
        ds_runner_set_paused(self->runner, TRUE);
    settle(self);
}

void ds_queue_shut_down(DsQueue *self)
{
    self->closing = TRUE;
    self->started = self->paused = FALSE;
    self->unsaved |= self->save_error != NULL;
    if (self->runner)
        ds_runner_cancel(self->runner);
    settle(self);
    while (self->runner || self->chores > 0 || self->saving)
        g_main_context_iteration(NULL, TRUE);
}

/* Editing. */

DsJob *ds_queue_add(DsQueue *self, const char *job_json, const char *preset_name, gboolean may_replace, GError **error)
{
    json_t *json = json_loads(job_json, 0, NULL);
    g_autoptr(DsJob) job = ds_job_new(json);
    json_decref(json);
    if (job->state == DS_JOB_FAILED) {
        g_autofree char *message = g_utf8_make_valid(job->message, -1);
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, message);
        return NULL;
    }
    job->preset_name = g_strdup(preset_name);
    if (may_replace) {
        self->chores++;
        in_thread(self, stamp_destination, g_object_ref(job), g_object_unref, on_stamped);
    }
    insert_jobs(self, self->jobs->len, (gpointer[]){ job }, 1);
    commit(self);
    return job;
}

void ds_queue_set_setup_warnings(DsQueue *self, DsJob *job, const char *warnings)
{
    g_free(job->setup_warnings);
    job->setup_warnings = g_strdup(warnings);
    ds_job_changed(job);
    commit(self);
}

static void import(GTask *task, gpointer object, gpointer path, GCancellable *cancellable)
{
    GError *error = NULL;
    GPtrArray *jobs = ds_queue_read_foreign(path, &error);
    if (jobs)
        g_task_return_pointer(task, jobs, (GDestroyNotify)g_ptr_array_unref);
    else
        g_task_return_error(task, error);
}

void ds_queue_import_async(DsQueue *self, const char *path, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(self, NULL, callback, data);
    g_task_set_task_data(task, g_strdup(path), g_free);
    g_task_run_in_thread(task, import);
}

int ds_queue_import_finish(DsQueue *self, GAsyncResult *result, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_task_propagate_pointer(G_TASK(result), error);
    if (!jobs)
        return -1;
    insert_jobs(self, self->jobs->len, jobs->pdata, jobs->len);
    commit(self);
    return (int)jobs->len;
}

void ds_queue_move(DsQueue *self, DsJob *job, guint position)
{
    guint from;
    position = MIN(position, self->jobs->len - 1);
    if (!g_ptr_array_find(self->jobs, job, &from) || from == position)
        return;
    g_autoptr(DsJob) kept = g_object_ref(job);
    remove_job_at(self, from);
    insert_jobs(self, position, (gpointer[]){ kept }, 1);
    commit(self);
}

static void give_up(DsQueue *self, DsJob *job)
{
    ds_job_reset(job, DS_JOB_CANCELED);
    job->interrupted = FALSE;
    if (job == self->current)
        ds_runner_cancel(self->runner);
    else
        discard_segments(self, job);
}

void ds_queue_cancel(DsQueue *self, DsJob *job)
{
    if (!ds_job_is_pending(job))
        return;
    give_up(self, job);
    ds_job_changed(job);
    commit(self);
}

void ds_queue_remove(DsQueue *self, DsJob *job)
{
    guint position;
    if (!g_ptr_array_find(self->jobs, job, &position))
        return;
    /* Even if it was canceled: the program may have ended before its segments were gone. */
    if (job->state != DS_JOB_DONE)
        give_up(self, job);
    remove_job_at(self, position);
    commit(self);
}

void ds_queue_retry(DsQueue *self, DsJob *job)
{
    if (ds_job_is_pending(job))
        return;
    if (job->held_by)
        g_ptr_array_add(job->replaceable, g_steal_pointer(&job->held_by));
    ds_job_reset(job, DS_JOB_WAITING);
    job->interrupted = FALSE;
    ds_job_changed(job);
    commit(self);
    if (ds_queue_get_pending(self) == 1)
        ds_queue_start(self);
}

void ds_queue_clear_finished(DsQueue *self)
{
    for (guint i = self->jobs->len; i-- > 0;) {
        if (is_finished(self->jobs->pdata[i]))
            ds_queue_remove(self, self->jobs->pdata[i]);
    }
}

/* Reading. */

gboolean ds_queue_has_finished_jobs(DsQueue *self)
{
    for (guint i = 0; i < self->jobs->len; i++) {
        if (is_finished(self->jobs->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

gboolean ds_queue_is_busy(DsQueue *self)
{
    return self->started;
}

gboolean ds_queue_is_paused(DsQueue *self)
{
    return self->paused;
}

guint ds_queue_get_pending(DsQueue *self)
{
    guint count = 0;
    for (guint i = 0; i < self->jobs->len; i++)
        count += ds_job_is_pending(self->jobs->pdata[i]);
    return count;
}

double ds_queue_get_fraction(DsQueue *self)
{
    const DsJob *job = ds_queue_get_current(self);
    const guint count = self->ended + ds_queue_get_pending(self);
    return self->started && count > 0 ? (self->ended + (job ? job->progress.fraction : 0)) / count : 0;
}

const char *ds_queue_get_save_error(DsQueue *self)
{
    return self->save_error;
}

DsJob *ds_queue_get_current(DsQueue *self)
{
    return self->current && self->current->state == DS_JOB_RUNNING ? self->current : NULL;
}

gboolean ds_queue_has_destination(DsQueue *self, const char *path)
{
    g_autofree char *wanted = g_canonicalize_filename(path, NULL);
    for (guint i = 0; i < self->jobs->len; i++) {
        DsJob *job = self->jobs->pdata[i];
        g_autofree char *taken = g_canonicalize_filename(job->destination, NULL);
        if (ds_job_is_pending(job) && g_str_equal(taken, wanted))
            return TRUE;
    }
    return FALSE;
}

/* The type. */

static GType get_item_type(GListModel *model)
{
    return DS_TYPE_JOB;
}

static guint get_n_items(GListModel *model)
{
    return DS_QUEUE(model)->jobs->len;
}

static gpointer get_item(GListModel *model, guint position)
{
    GPtrArray *jobs = DS_QUEUE(model)->jobs;
    return position < jobs->len ? g_object_ref(jobs->pdata[position]) : NULL;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    DsQueue *self = DS_QUEUE(object);
    if (id == PROP_BUSY || id == PROP_PAUSED)
        g_value_set_boolean(value, id == PROP_BUSY ? self->started : self->paused);
    else if (id == PROP_PENDING)
        g_value_set_uint(value, ds_queue_get_pending(self));
    else if (id == PROP_FRACTION)
        g_value_set_double(value, ds_queue_get_fraction(self));
    else
        g_value_set_string(value, self->save_error);
}

static void finalize(GObject *object)
{
    DsQueue *self = DS_QUEUE(object);
    g_ptr_array_unref(self->jobs);
    ds_queue_file_free(self->file);
    g_free(self->save_error);
    G_OBJECT_CLASS(ds_queue_parent_class)->finalize(object);
}

static void ds_queue_class_init(DsQueueClass *class)
{
    G_OBJECT_CLASS(class)->get_property = get_property;
    G_OBJECT_CLASS(class)->finalize = finalize;

    const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
    properties[PROP_BUSY] = g_param_spec_boolean("busy", NULL, NULL, FALSE, flags);
    properties[PROP_PAUSED] = g_param_spec_boolean("paused", NULL, NULL, FALSE, flags);
    properties[PROP_PENDING] = g_param_spec_uint("pending", NULL, NULL, 0, G_MAXUINT, 0, flags);
    properties[PROP_FRACTION] = g_param_spec_double("fraction", NULL, NULL, 0, 1, 0, flags);
    properties[PROP_SAVE_ERROR] = g_param_spec_string("save-error", NULL, NULL, NULL, flags);
    g_object_class_install_properties(G_OBJECT_CLASS(class), PROP_COUNT, properties);

    changed_signal = g_signal_new("changed", DS_TYPE_QUEUE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    loaded_signal =
        g_signal_new("loaded", DS_TYPE_QUEUE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
    job_ended_signal =
        g_signal_new("job-ended", DS_TYPE_QUEUE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, DS_TYPE_JOB);
    drained_signal = g_signal_new("drained", DS_TYPE_QUEUE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ds_queue_init(DsQueue *self)
{
    self->jobs = g_ptr_array_new_with_free_func(g_object_unref);
}

DsQueue *ds_queue_new(const char *path)
{
    DsQueue *self = g_object_new(DS_TYPE_QUEUE, NULL);
    self->file = ds_queue_file_new(path);
    self->chores++;
    in_thread(self, load, NULL, NULL, on_loaded);
    return self;
}
