#include "libhb/engine/folder/workers.h"

#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/base/shortage.h"
#include "libhb/base/thread.h"
#include "libhb/engine/folder/kind.h"
#include "libhb/engine/folder/share.h"
#include "libhb/engine/transcode.h"
#include "libhb/job/json.h"

#include <errno.h>

typedef struct worker {
    hb_folder_workers_t *all;
    pthread_t thread;
    hb_tree_file_t *file;
    hb_status_t recording; /* With the error, why a result may not take its name. */
    hb_error_t recording_error;
    hb_transcode_t *transcode; /* This and the next change under the lock. */
    double fraction;
} worker_t;

struct hb_folder_workers {
    const hb_folder_plan_t *plan;
    const hb_folder_params_t *params;
    hb_limits_t machine;
    hb_tree_file_t **files, **finished;
    int count, worker_count;
    double total_work;
    atomic_bool is_canceled;

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t changed;
    int taken, finished_count, told, ended_workers;
    int tickets, turn; /* Jobs start in the order that they ask, so a large share is not put off for ever. */
    int running, held_cores;
    bool is_paused;
    double finished_work;
    worker_t workers[];
};

static double work_of(const hb_tree_file_t *file)
{
    return (double)file->size + 1;
}

static bool is_canceled(void *opaque)
{
    const worker_t *self = opaque;
    return self->all->is_canceled;
}

static bool scan_goes_on(void *opaque, int preview, int preview_count)
{
    (void)preview;
    (void)preview_count;
    return !is_canceled(opaque);
}

static void pass_on_message(void *opaque, hb_log_level_t level, const char *message)
{
    const worker_t *self = opaque;
    const hb_folder_params_t *params = self->all->params;
    params->on_log(params->opaque, self->file->path, level, message);
}

static void note_progress(void *opaque, const hb_progress_t *progress)
{
    worker_t *self = opaque;
    pthread_mutex_lock(&self->all->lock);
    self->fraction = HB_MAX(self->fraction, (progress->pass - 1 + progress->fraction) / progress->pass_count);
    pthread_mutex_unlock(&self->all->lock);
}

static bool record(void *opaque, const char *path)
{
    worker_t *self = opaque;
    self->recording = hb_folder_plan_record(self->all->plan, self->file, path, hb_transcode_output_fd(self->transcode),
                                            &self->recording_error);
    return self->recording == HB_OK;
}

static void expose_to_control(worker_t *self, hb_transcode_t *transcode)
{
    pthread_mutex_lock(&self->all->lock);
    self->transcode = transcode;
    if (transcode)
        hb_transcode_set_paused(transcode, self->all->is_paused);
    if (transcode && self->all->is_canceled)
        hb_transcode_cancel(transcode);
    pthread_mutex_unlock(&self->all->lock);
}

static hb_status_t encode(worker_t *self, const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    if (is_canceled(self))
        return hb_fail(error, HB_ERR_CANCELED, "canceled");
    if (!hb_path_make_folders_for(job->destination))
        return hb_fail(error, HB_ERR_STARTUP, "cannot make the folder of %s: %s", job->destination, strerror(errno));
    const hb_run_params_t params = {
        .size = sizeof params,
        .job = job,
        .title = title,
        .on_progress = note_progress,
        .opaque = self,
        .may_publish = record,
        .is_canceled = is_canceled,
    };
    hb_transcode_t *transcode = NULL;
    HB_TRY(hb_explain_shortage(hb_transcode_open(&params, &transcode, error), HB_ERR_STARTUP, error));
    self->recording = HB_OK;
    expose_to_control(self, transcode);
    const hb_status_t status = hb_explain_shortage(hb_transcode_run(transcode, error), HB_ERR_FAILED, error);
    expose_to_control(self, NULL);
    hb_transcode_close(&transcode);
    if (self->recording == HB_OK)
        return status;
    *error = self->recording_error;
    return self->recording;
}

static hb_share_t await_share(const worker_t *self, hb_job_t *job, const hb_title_t *title)
{
    hb_folder_workers_t *all = self->all;
    pthread_mutex_lock(&all->lock);
    for (const int ticket = all->tickets++; all->turn != ticket;)
        pthread_cond_wait(&all->changed, &all->lock);
    const double part = work_of(self->file) / HB_MAX(all->total_work - all->finished_work, 1);
    const hb_share_t share =
        hb_choose_share(all->machine, job, title, part, all->count - all->finished_count - all->running - 1);
    while (all->held_cores + share.cores > all->machine.cores)
        pthread_cond_wait(&all->changed, &all->lock);
    all->held_cores += share.cores;
    all->running++;
    all->turn++;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
    return share;
}

static hb_status_t encode_in_turn(worker_t *self, hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    hb_folder_workers_t *all = self->all;
    const hb_share_t share = await_share(self, job, title);
    hb_log(HB_LOG_VERBOSE, "folder: %d of %d cores", share.cores, all->machine.cores);
    hb_set_thread_limits(share.limits);
    const hb_status_t status = encode(self, job, title, error);
    hb_set_thread_limits((hb_limits_t){ 0 });

    pthread_mutex_lock(&all->lock);
    all->held_cores -= share.cores;
    all->running--;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
    return status;
}

static hb_status_t make_job(const worker_t *self, const hb_title_t *title, hb_job_t **job, hb_error_t *error)
{
    char *text = NULL;
    HB_TRY(hb_job_resolve(title, self->all->plan->folder->preset, &text, error));
    json_t *draft = NULL;
    hb_json_load(text, &draft, NULL);
    free(text);
    if (json_object_set_new(json_object_get(draft, "Destination"), "File", hb_json_path(self->file->output)) != 0) {
        json_decref(draft);
        return hb_fail_memory(error);
    }
    text = hb_json_dump(draft);
    const hb_status_t status = text ? hb_job_parse(text, job, error) : hb_fail_memory(error);
    free(text);
    return status;
}

static hb_status_t convert_title(worker_t *self, const hb_title_t *title, hb_error_t *error)
{
    const hb_folder_t *folder = self->all->plan->folder;
    const double seconds = hb_title_seconds(title);
    if (seconds > 0 && (seconds < folder->min_seconds || (folder->max_seconds && seconds > folder->max_seconds))) {
        hb_tree_file_pass_over(self->file, seconds < folder->min_seconds ? "too short" : "too long");
        return HB_OK;
    }
    hb_job_t *job = NULL;
    hb_status_t status = make_job(self, title, &job, error);
    if (status == HB_OK)
        status = encode_in_turn(self, job, title, error);
    if (status == HB_OK)
        self->file->outcome = HB_FOLDER_CONVERTED;
    hb_job_close(&job);
    return status;
}

static void convert(worker_t *self)
{
    hb_tree_file_t *file = self->file;
    hb_scan_params_t scan = self->all->plan->folder->scan;
    scan.on_progress = scan_goes_on;
    scan.opaque = self;
    hb_title_t *title = NULL;
    hb_error_t error;
    hb_status_t status = hb_title_scan_with(file->path, &scan, &title, &error);
    if (status == HB_OK)
        status = convert_title(self, title, &error);

    hb_interrupt_t interrupt = { .is_canceled = is_canceled, .opaque = self };
    if (status == HB_ERR_INVALID && !title && hb_is_sound_alone(file->path, &interrupt))
        hb_tree_file_pass_over(file, "sound but no video");
    else if (status != HB_OK && status != HB_ERR_CANCELED && !interrupt.has_fired)
        hb_tree_file_fail(file, status, &error);
    hb_title_close(&title);
}

static void *work(void *argument)
{
    worker_t *self = argument;
    hb_folder_workers_t *all = self->all;
    hb_log_channel_t log = { .callback = all->params->on_log ? pass_on_message : NULL, .opaque = self };
    hb_log_channel_open(&log);
    hb_log_enter(log.scope);

    pthread_mutex_lock(&all->lock);
    while (all->taken < all->count && !all->is_canceled) {
        self->file = all->files[all->taken++];
        pthread_mutex_unlock(&all->lock);
        convert(self);
        pthread_mutex_lock(&all->lock);
        if (self->file->outcome == HB_FOLDER_TO_CONVERT)
            continue;
        self->fraction = 0;
        all->finished_work += work_of(self->file);
        all->finished[all->finished_count++] = self->file;
        pthread_cond_broadcast(&all->changed);
    }
    all->ended_workers++;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
    hb_log_channel_close(&log);
    return NULL;
}

static int largest_first(const void *a, const void *b)
{
    const hb_tree_file_t *first = *(hb_tree_file_t *const *)a, *second = *(hb_tree_file_t *const *)b;
    return first->size == second->size ? strcmp(first->name, second->name) : first->size > second->size ? -1 : 1;
}

static hb_status_t start(hb_folder_workers_t *self, hb_tree_t *tree, hb_error_t *error)
{
    self->files = (hb_tree_file_t **)calloc(tree->count + 1, sizeof(hb_tree_file_t *));
    self->finished = (hb_tree_file_t **)calloc(tree->count + 1, sizeof(hb_tree_file_t *));
    if (!self->files || !self->finished)
        return hb_fail_memory(error);
    for (int i = 0; i < tree->count; i++) {
        if (tree->files[i].outcome == HB_FOLDER_TO_CONVERT) {
            self->files[self->count++] = &tree->files[i];
            self->total_work += work_of(&tree->files[i]);
        }
    }
    qsort((void *)self->files, self->count, sizeof(hb_tree_file_t *), largest_first);

    for (; self->worker_count < HB_MIN(self->count, hb_most_jobs(self->machine)); self->worker_count++) {
        worker_t *worker = &self->workers[self->worker_count];
        worker->all = self;
        if (hb_thread_start(&worker->thread, "folder", work, worker, error) != HB_OK)
            return self->worker_count > 0 ? HB_OK : HB_ERR_STARTUP;
    }
    return HB_OK;
}

hb_status_t hb_folder_workers_start(hb_folder_plan_t *plan, const hb_folder_params_t *params,
                                    hb_folder_workers_t **workers, hb_error_t *error)
{
    const hb_limits_t machine = hb_process_limits();
    hb_folder_workers_t *self = calloc(1, sizeof *self + hb_most_jobs(machine) * sizeof *self->workers);
    if (!self)
        return hb_fail_memory(error);
    self->plan = plan;
    self->params = params;
    self->machine = machine;
    pthread_mutex_init(&self->lock, NULL);
    hb_cond_init(&self->changed);
    const hb_status_t status = start(self, &plan->tree, error);
    if (status != HB_OK)
        hb_folder_workers_close(&self);
    *workers = self;
    return status;
}

hb_folder_news_t hb_folder_workers_await(hb_folder_workers_t *self, int64_t deadline_ns)
{
    pthread_mutex_lock(&self->lock);
    while (self->told == self->finished_count && self->ended_workers < self->worker_count &&
           hb_cond_wait_until(&self->changed, &self->lock, deadline_ns))
        continue;
    hb_folder_news_t news = { .running = self->running };
    if (self->told < self->finished_count)
        news.finished = self->finished[self->told++];
    else
        news.have_ended = self->ended_workers == self->worker_count;

    double done = self->finished_work;
    for (int i = 0; i < self->worker_count; i++)
        done += self->workers[i].fraction > 0 ? self->workers[i].fraction * work_of(self->workers[i].file) : 0;
    news.fraction = self->count > 0 ? HB_MIN(done / self->total_work, 1) : 1;
    pthread_mutex_unlock(&self->lock);
    return news;
}

void hb_folder_workers_cancel(hb_folder_workers_t *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_canceled = true;
    for (int i = 0; i < self->worker_count; i++) {
        if (self->workers[i].transcode)
            hb_transcode_cancel(self->workers[i].transcode);
    }
    pthread_mutex_unlock(&self->lock);
}

void hb_folder_workers_set_paused(hb_folder_workers_t *self, bool paused)
{
    pthread_mutex_lock(&self->lock);
    self->is_paused = paused;
    for (int i = 0; i < self->worker_count; i++) {
        if (self->workers[i].transcode)
            hb_transcode_set_paused(self->workers[i].transcode, paused);
    }
    pthread_mutex_unlock(&self->lock);
}

void hb_folder_workers_close(hb_folder_workers_t **workers)
{
    hb_folder_workers_t *self = *workers;
    if (!self)
        return;
    for (int i = 0; i < self->worker_count; i++)
        pthread_join(self->workers[i].thread, NULL);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free((void *)self->files);
    free((void *)self->finished);
    free(self);
    *workers = NULL;
}
