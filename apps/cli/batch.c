#include "batch.h"

#include "blocks.h"
#include "cluster.h"
#include "console.h"
#include "encode.h"
#include "estimate.h"
#include "folder.h"
#include "interrupt.h"
#include "keys.h"
#include "progress.h"

#include <stdlib.h>

typedef struct outcome {
    hb_status_t status;
    hb_error_t error;
    bool is_estimate;
} outcome_t;

typedef struct batch {
    const request_t *request;
    hb_queue_t *queue;
    int count, tried;
    outcome_t *outcomes;
    bool stdout_is_free;
    json_t *listing; /* What --dry-run prints; otherwise NULL. */
} batch_t;

static const char *shown(const char *name)
{
    return name ? name : "(no file)";
}

static bool writes_to_stdout(const batch_t *self)
{
    for (int i = 0; i < self->count && !self->request->estimates; i++) {
        const char *destination = hb_queue_destination(self->queue, i);
        if (destination && console_is_stdout(destination))
            return true;
    }
    return false;
}

static hb_status_t run_job(const batch_t *self, int index, hb_error_t *error)
{
    hb_job_t *job = NULL;
    progress_begin_job(index + 1, self->count);
    const char *folder = hb_queue_folder_json(self->queue, index);
    if (folder && self->request->cluster)
        return cli_fail(error, HB_ERR_INVALID, "--cluster is not for a folder job");
    if (folder && !self->request->estimates)
        return folder_run(self->request, folder, self->listing, error);
    hb_status_t status = folder ? estimate_refuse_folder(error) : hb_queue_job(self->queue, index, &job, error);
    if (status == HB_OK)
        status = cluster_assign(self->request, &job, error);
    self->outcomes[index].is_estimate = estimate_is_asked_for(self->request, job);
    progress_set_estimating(self->outcomes[index].is_estimate);
    if (status != HB_OK)
        progress_end_job(status);
    else if (self->listing)
        status = encode_list_job(self->listing, job, error);
    else
        status = encode_job(self->request, job, NULL, self->stdout_is_free, error);
    hb_job_close(&job);
    return status;
}

static void run_jobs(batch_t *self)
{
    for (int i = 0; i < self->count && !interrupt_has_come(); i++, self->tried++) {
        outcome_t *outcome = &self->outcomes[i];
        if (!self->listing)
            console_info("Job %d of %d: %s to %s", i + 1, self->count, shown(hb_queue_source(self->queue, i)),
                         shown(hb_queue_destination(self->queue, i)));
        outcome->status = run_job(self, i, &outcome->error);
        if (outcome->status != HB_OK && outcome->status != HB_ERR_CANCELED) {
            hb_error_t located;
            console_set_error(&located, "job %d: %s", i + 1, outcome->error.message);
            console_error(&located);
        }
    }
}

static void print_summary(const batch_t *self)
{
    console_info("Summary:");
    for (int i = 0; i < self->count; i++) {
        const outcome_t *outcome = &self->outcomes[i];
        const char *destination = shown(hb_queue_destination(self->queue, i));
        if (i >= self->tried)
            console_info("  %d. not started: %s", i + 1, destination);
        else if (outcome->status == HB_OK && outcome->is_estimate)
            console_info("  %d. estimated, not written: %s", i + 1, destination);
        else if (outcome->status == HB_OK || outcome->status == HB_ERR_CANCELED)
            console_info("  %d. %s: %s", i + 1, outcome->status == HB_OK ? "done" : "canceled", destination);
        else
            console_info("  %d. failed: %s: %s", i + 1, destination, outcome->error.message);
    }
}

static hb_status_t conclude(const batch_t *self, hb_error_t *error)
{
    int done = 0;
    bool canceled = self->tried < self->count;
    hb_status_t first_failure = HB_OK;
    for (int i = 0; i < self->tried; i++) {
        done += self->outcomes[i].status == HB_OK;
        canceled |= self->outcomes[i].status == HB_ERR_CANCELED;
        if (first_failure == HB_OK)
            first_failure = self->outcomes[i].status;
    }
    if (canceled)
        return cli_fail(error, HB_ERR_CANCELED, "canceled, with %d of %d jobs done", done, self->count);
    if (first_failure != HB_OK)
        return cli_fail(error, first_failure, "%d of %d jobs failed", self->count - done, self->count);
    return self->listing ? console_flush(error) : HB_OK;
}

static hb_status_t run_queue(batch_t *self, hb_error_t *error)
{
    const request_t *request = self->request;
    self->count = hb_queue_count(self->queue);
    if (self->count == 0)
        return cli_fail(error, HB_ERR_INVALID, "%s has no jobs", request->queue_file);
    self->outcomes = calloc((size_t)self->count, sizeof *self->outcomes);
    self->listing = request->dry_run ? json_array() : NULL;
    if (!self->outcomes || (request->dry_run && !self->listing))
        return cli_fail_memory(error);

    self->stdout_is_free = !request->dry_run && !writes_to_stdout(self);
    progress_open(request, self->stdout_is_free);
    if (!request->dry_run)
        keys_watch();
    interrupt_expect_queue();
    run_jobs(self);
    if (request->dry_run)
        blocks_print("", json_incref(self->listing));
    else
        print_summary(self);
    return conclude(self, error);
}

hb_status_t batch_run(const request_t *request, hb_error_t *error)
{
    batch_t self = { .request = request };
    hb_status_t status = hb_queue_read_file(request->queue_file, &self.queue, error);
    if (status == HB_OK)
        status = run_queue(&self, error);
    json_decref(self.listing);
    free(self.outcomes);
    hb_queue_close(&self.queue);
    return status;
}
