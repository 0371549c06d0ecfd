/* Runs a folder job, and tells its caller how that goes. */
#include <handbrake/folder.h>

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/thread.h"
#include "libhb/engine/folder/workers.h"

#include <string.h>

#define POLL_NS     (HB_NS_PER_SECOND / 25)
#define PROGRESS_NS (HB_NS_PER_SECOND / 5)
#define SETTLING_NS (2 * HB_NS_PER_SECOND)

typedef struct folder_run {
    hb_folder_params_t params;
    hb_interrupt_t interrupt;
    hb_folder_plan_t plan;
    hb_folder_progress_t progress;
} folder_run_t;

static void tell_of_file(folder_run_t *self, const hb_tree_file_t *file)
{
    hb_folder_progress_t *progress = &self->progress;
    progress->converted += file->outcome == HB_FOLDER_CONVERTED;
    progress->already_done += file->outcome == HB_FOLDER_ALREADY_DONE;
    progress->passed_over += file->outcome == HB_FOLDER_PASSED_OVER;
    progress->failed += file->outcome == HB_FOLDER_FAILED;
    progress->left -= file->outcome != HB_FOLDER_TO_CONVERT;
    const hb_folder_file_t news = { file->path, file->output, file->outcome, file->status,
                                    file->message ? file->message : "" };
    if (self->params.on_file)
        self->params.on_file(self->params.opaque, &news);
}

static void tell_of_progress(const folder_run_t *self)
{
    if (self->params.on_progress)
        self->params.on_progress(self->params.opaque, &self->progress);
}

static hb_status_t convert(folder_run_t *self, hb_error_t *error)
{
    hb_folder_workers_t *workers = NULL;
    HB_TRY(hb_folder_workers_start(&self->plan, &self->params, &workers, error));
    hb_folder_news_t news = { 0 };
    bool was_paused = false;
    for (int64_t spent_ns = 0, report_ns = 0; !news.have_ended;) {
        const int64_t start_ns = hb_clock_ns();
        if (hb_interrupt_check(&self->interrupt, error) != HB_OK)
            hb_folder_workers_cancel(workers);
        const bool is_paused = self->params.is_paused && self->params.is_paused(self->params.opaque);
        if (is_paused != was_paused)
            hb_folder_workers_set_paused(workers, is_paused);
        was_paused = is_paused;
        news = hb_folder_workers_await(workers, start_ns + POLL_NS);
        if (news.finished)
            tell_of_file(self, news.finished);

        spent_ns += is_paused ? 0 : hb_clock_ns() - start_ns;
        self->progress.running = news.running;
        self->progress.fraction = news.fraction;
        if (spent_ns >= SETTLING_NS && news.fraction > 0)
            self->progress.seconds_left = (double)spent_ns / HB_NS_PER_SECOND * (1 / news.fraction - 1);
        if (spent_ns >= report_ns && !news.have_ended && !is_paused) {
            tell_of_progress(self);
            report_ns = spent_ns + PROGRESS_NS;
        }
    }
    hb_folder_workers_close(&workers);
    return HB_OK;
}

static hb_status_t conclude(const folder_run_t *self, hb_error_t *error)
{
    const hb_folder_progress_t *progress = &self->progress;
    const hb_tree_t *tree = &self->plan.tree;
    const int videos = tree->count - progress->passed_over;
    if (progress->left > 0 && !self->params.lists_only)
        return hb_fail(error, HB_ERR_CANCELED, "canceled, with %d of %d files done; run it again to go on",
                       progress->converted + progress->already_done, videos);
    for (int i = 0; i < tree->count; i++) {
        if (tree->files[i].outcome == HB_FOLDER_FAILED)
            return hb_fail(error, tree->files[i].status, "%d of %d files failed", progress->failed, videos);
    }
    return videos > 0 ? HB_OK : hb_fail(error, HB_ERR_INVALID, "%s has no video to convert", self->plan.folder->source);
}

static hb_status_t run(folder_run_t *self, const hb_folder_t *folder, hb_error_t *error)
{
    const bool writes = !self->params.lists_only;
    HB_TRY(hb_folder_plan_make(&self->plan, folder, writes, &self->interrupt, error));
    const hb_tree_t *tree = &self->plan.tree;
    self->progress = (hb_folder_progress_t){ .left = tree->count, .seconds_left = -1 };
    for (int i = 0; i < tree->count; i++) {
        if (!writes || tree->files[i].outcome != HB_FOLDER_TO_CONVERT)
            tell_of_file(self, &tree->files[i]);
    }
    if (writes)
        HB_TRY(convert(self, error));
    tell_of_progress(self);
    return conclude(self, error);
}

hb_status_t hb_folder_run(const hb_folder_t *folder, const hb_folder_params_t *params, hb_error_t *error)
{
    if (params->size == 0)
        return hb_fail(error, HB_ERR_INVALID, "hb_folder_run() needs the parameters' size to be set");
    folder_run_t self = { 0 };
    memcpy(&self.params, params, HB_MIN(params->size, sizeof self.params));
    self.interrupt = (hb_interrupt_t){ .is_canceled = self.params.is_canceled, .opaque = self.params.opaque };
    const hb_status_t status = run(&self, folder, error);
    hb_folder_plan_clear(&self.plan);
    return status;
}
