/* A job in three steps, for machines that share a file system: write a plan, run each of its tasks anywhere, and join.
 * A task and the join are runs: see `plan` in hb_run_params_t. docs/cluster.md is the guide.
 * An open plan never changes, so any number of threads may use it. */
#ifndef HANDBRAKE_PLAN_H
#define HANDBRAKE_PLAN_H

#include <handbrake/job.h>
#include <handbrake/status.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct hb_job_plan hb_job_plan_t;

/* Tasks count from 1. */
#define HB_PLAN_JOIN 0

/* Start from PARAMS = { .size = sizeof PARAMS }: later releases may add members, whose default is zero. */
typedef struct hb_plan_params {
    uint32_t size;
    const hb_job_t *job;
    const char *path; /* Of the plan. Any file of that name is replaced. */
    int video_tasks;  /* The most that a pass is shared among; 0 for a task to each segment. */
    /* Optional. Asked often, on the calling thread; true ends the call. */
    bool (*is_canceled)(void *opaque);
    void *opaque;
} hb_plan_params_t;

/* Reads the source's packets and writes the plan. What earlier tasks or a local run have finished is checked, and
 * counts as done. The errors are those of hb_run_start(); HB_ERR_STARTUP also while a task of the job is running. */
HB_API hb_status_t hb_plan_write(const hb_plan_params_t *params, hb_error_t *error);

/* HB_OK           *plan is set; release it with hb_plan_close().
 * HB_ERR_INVALID  The file is no plan, or another version wrote it. */
HB_API hb_status_t hb_plan_open(const char *path, hb_job_plan_t **plan, hb_error_t *error);

HB_API int hb_plan_task_count(const hb_job_plan_t *plan);

/* 1, or 2 for a second pass, which needs all of the first. The rounds follow each other in the tasks' numbers.
 * 0 if there is no such task. */
HB_API int hb_plan_task_round(const hb_job_plan_t *plan, int task);

typedef enum hb_task_state {
    HB_TASK_WAITING, /* For the round before. */
    HB_TASK_READY,   /* It may be running: only the system that started it knows. */
    HB_TASK_DONE,    /* Until a join finds its work damaged. */
} hb_task_state_t;

/* Looks into the job's folder, and reads only small files. Sets states[K - 1] for each task K, and *fraction to how
 * much of the video is encoded, from 0 to 1 over all passes.
 *
 * HB_ERR_STARTUP  The folder is gone, as it is after the join, or cannot be read. */
HB_API hb_status_t hb_plan_poll(const hb_job_plan_t *plan, hb_task_state_t *states, double *fraction,
                                hb_error_t *error);

/* Sets *plan to NULL. Does nothing if it is NULL already. */
HB_API void hb_plan_close(hb_job_plan_t **plan);

#endif
