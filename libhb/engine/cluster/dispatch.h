/* Gets a plan's tasks done by a scheduler: submits each when it is ready, and again when an attempt fails. */
#ifndef HB_ENGINE_CLUSTER_DISPATCH_H
#define HB_ENGINE_CLUSTER_DISPATCH_H

#include "libhb/engine/cluster/scheduler.h"

#include <handbrake/plan.h>

/* Over all of a run's plans. Start from zeros, and release `warnings` with json_decref(). */
typedef struct hb_dispatch_tally {
    int attempts, retries;
    json_t *warnings; /* The workers' that were passed on, as keys. */
} hb_dispatch_tally_t;

typedef struct hb_dispatch_progress {
    double fraction;  /* As from hb_plan_poll(). */
    int left;         /* Tasks that are not done. */
    bool has_started; /* A worker has. */
} hb_dispatch_progress_t;

typedef struct hb_dispatch hb_dispatch_t;

/* NULL if memory ran out. The arguments must outlive it. */
hb_dispatch_t *hb_dispatch_create(const hb_job_plan_t *plan, hb_scheduler_t *scheduler, hb_dispatch_tally_t *tally);

/* Looks at the tasks once and acts on what it finds. Call it until none is left, or it fails: with the status and the
 * message of a worker that was refused, or of a task that failed too often once the others are as far as they can get.
 */
hb_status_t hb_dispatch_step(hb_dispatch_t *self, bool may_submit, hb_dispatch_progress_t *progress, hb_error_t *error);

void hb_dispatch_close(hb_dispatch_t **dispatch);

#endif
