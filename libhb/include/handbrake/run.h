/* A running transcode. Every function here may be called from any thread; several runs may go on at once. */
#ifndef HANDBRAKE_RUN_H
#define HANDBRAKE_RUN_H

#include <handbrake/job.h>
#include <handbrake/log.h>
#include <handbrake/plan.h>
#include <handbrake/status.h>
#include <handbrake/title.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct hb_run hb_run_t;

/* Owned by libhb; later releases may add members at the end. */
typedef struct hb_progress {
    int pass, pass_count; /* From 1. With a target size, measuring the sound and each correction add one. */
    double fraction;      /* Of this pass, 0 to 1. */
    int64_t frames;       /* Encoded in this pass. */
    double rate;          /* Frames a second: of late, */
    double average_rate;  /* and over this pass. */
    double seconds_left;  /* In this pass; negative while it and the rates are not yet known. */
    const char *device;   /* What filters the pictures now, in words for the user. Lasts as long as the run. */
} hb_progress_t;

/* Start from RUN_PARAMS = { .size = sizeof RUN_PARAMS }: later releases may add members, whose default is zero. */
typedef struct hb_run_params {
    uint32_t size;
    const hb_job_t *job;     /* Copied; the caller may close it once hb_run_start() returns. */
    const hb_title_t *title; /* Optional: the job's source, which saves scanning it again. Likewise not kept. */
    /* Optional. Called on an engine thread, one at a time, a few times a second; may only cancel or pause the run. */
    void (*on_progress)(void *opaque, const hb_progress_t *progress);
    void *opaque;
    /* Optional. Called like on_progress, once, just before the result takes the name `path` and replaces any file that
     * has it. False ends the run as canceled instead, and it can be resumed. Not called for a device or a pipe. */
    bool (*may_publish)(void *opaque, const char *path);
    /* Optional. Asked often, on the calling thread, while hb_run_start() reads the source or waits for a driver;
     * true ends that call. After it, use hb_run_cancel(). */
    bool (*is_canceled)(void *opaque);
    /* Optional. Gets this run's messages in place of hb_log_set_callback()'s callback, on the same terms and up to the
     * level given there (at first, warnings), from within hb_run_start() until that fails or hb_run_close() returns.
     * What FFmpeg and the encoders log on threads of their own is not among them. */
    hb_log_callback_t on_log;
    /* Optional, in place of `job`: the run is then the plan's task of that number, or with HB_PLAN_JOIN its join. The
     * plan must stay open until the run is closed. hb_run_start() gives HB_ERR_INVALID if this machine sees other files
     * than were planned, and HB_ERR_STARTUP, with their numbers, if tasks that this one needs are not done. */
    const hb_job_plan_t *plan;
    int task;
    /* For a job with a cluster, which docs/cluster.md describes. The options after its name can run any program, so a
     * job that has some is HB_ERR_INVALID unless this says that they are the user's own. */
    bool trusts_cluster_options;
    /* Optional: the `downshift` that the cluster's machines run. By default, the one installed with the library. */
    const char *cluster_worker;
    /* Makes the run an estimate of `job`, which writes nothing: see estimate.h. may_publish() is not called. */
    bool estimates;
} hb_run_params_t;

/* Checks the job against its source, and starts it. The output file appears only when it is complete.
 *
 * HB_OK           *run is set; release it with hb_run_close().
 * HB_ERR_CANCELED is_canceled() said so.
 * HB_ERR_INVALID  The source cannot be read, or a setting does not suit it. Nothing was written.
 * HB_ERR_STARTUP  The destination or the encoder cannot be opened, or the job requires OpenCL and there is no device,
 *                 or its cluster's programs are missing.
 *
 * Otherwise a missing or failing OpenCL device is not an error: the CPU produces the same pictures. */
HB_API hb_status_t hb_run_start(const hb_run_params_t *params, hb_run_t **run, hb_error_t *error);

/* Blocks until the run has ended and returns how; any number of calls give the same answer.
 * Only after HB_OK is there a new file under the destination's name, and never after an estimate.
 *
 * HB_ERR_INCOMPLETE  The source is cut short or damaged. For a destination NAME.EXT, what could be read is in
 *                    NAME.incomplete.EXT.
 * HB_ERR_INVALID     A setting turned out not to suit the source, such as a target size that cannot be met; or a
 *                    cluster's worker was refused.
 * HB_ERR_STARTUP     A cluster would not take the tasks, or could not start them. */
HB_API hb_status_t hb_run_wait(hb_run_t *run, hb_error_t *error);

/* Asks the run to stop and returns at once; on a cluster, it ends when its tasks have. Not safe in a signal handler. */
HB_API void hb_run_cancel(hb_run_t *run);

/* Holds every stage after the picture or packet that it is on, so that the run soon uses no CPU, and lets them go on.
 * Both return at once, and neither counts its calls. A paused run reports no progress and can be canceled; its rates
 * leave the pause out. */
HB_API void hb_run_pause(hb_run_t *run);
HB_API void hb_run_resume(hb_run_t *run);

/* Waits for the run to end, then gives what it counted, as docs/jobs.md describes. NULL if memory ran out.
 * Release it with free(). */
HB_API char *hb_run_stats_json(hb_run_t *run);

/* Cancels the run if it is still going, waits for its threads and sets *run to NULL. No other call on the run may be
 * in progress. */
HB_API void hb_run_close(hb_run_t **run);

/* A run that was canceled, failed or was killed leaves its finished segments in a hidden folder, for the same job to
 * resume from. This removes that folder, unless a run is using it. */
HB_API void hb_run_discard(const hb_job_t *job);

#endif
