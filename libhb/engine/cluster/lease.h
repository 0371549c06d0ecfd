/* A run's hold on a cluster: its workspace and its scheduler, from clearing up after a run that was killed to leaving
 * no task behind. */
#ifndef HB_ENGINE_CLUSTER_LEASE_H
#define HB_ENGINE_CLUSTER_LEASE_H

#include "libhb/engine/cluster/scheduler.h"
#include "libhb/job/cluster_settings.h"

#include <handbrake/run.h>

typedef struct hb_lease {
    hb_cluster_setting_t setting;
    char *worker;
    hb_workspace_t *workspace;
    hb_scheduler_t *scheduler;
} hb_lease_t;

/* `job` has a cluster and absolute paths, and stands in for params->job. `self` starts as zeros; end it whatever the
 * outcome. `interrupt` must last until then. */
hb_status_t hb_lease_take(hb_lease_t *self, const hb_job_t *job, const hb_run_params_t *params,
                          hb_interrupt_t *interrupt, hb_error_t *error);

/* Once every task is done: lets their workers leave the folder of segments, and ends any that repeats a task. */
void hb_lease_settle(hb_lease_t *self);

/* Ends every task, and leaves zeros. If `waits`, they are gone too, unless that takes unusually long. */
void hb_lease_end(hb_lease_t *self, bool waits);

/* Ends the tasks that a killed run of the job has left, and removes its workspace. `interrupt` may be NULL. */
void hb_lease_discard(const hb_job_t *job, hb_interrupt_t *interrupt);

#endif
