/* The work of a plan's tasks, but for one that is a whole job: doing it, and checking what was done. */
#ifndef HB_ENGINE_STEPS_WORK_H
#define HB_ENGINE_STEPS_WORK_H

#include "libhb/engine/segment/crew.h"
#include "libhb/engine/steps/plan.h"

/* A task's segments, as the source of a crew. */
typedef struct hb_share {
    const hb_job_plan_t *plan;
    hb_task_t task;
    hb_demand_t *demands; /* Of all the plan's segments, in a second pass. Release them with free(). */
    int given;
} hb_share_t;

/* HB_ERR_STARTUP if it is a second pass, and tasks of the first are not done. */
hb_status_t hb_share_open(const hb_job_plan_t *plan, const hb_segment_setup_t *setup, hb_task_t task, hb_share_t *share,
                          hb_error_t *error);

/* An hb_task_source_t, for a share. */
hb_status_t hb_share_next(void *opaque, hb_segment_task_t *task, hb_error_t *error);

/* Reads all of a task's files, and writes its receipt. HB_ERR_INCOMPLETE, and no receipt, if one is not sound. */
hb_status_t hb_task_settle(const hb_job_plan_t *plan, const hb_segment_setup_t *setup, int number, hb_error_t *error);

/* Does that for each task, passing over first passes unless told otherwise. */
hb_status_t hb_tasks_audit(const hb_job_plan_t *plan, const hb_segment_setup_t *setup, bool first_passes,
                           hb_error_t *error);

#endif
