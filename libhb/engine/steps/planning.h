/* The first step: from a job that is ready to run to its plan. */
#ifndef HB_ENGINE_STEPS_PLANNING_H
#define HB_ENGINE_STEPS_PLANNING_H

#include "libhb/engine/segment/segments.h"
#include "libhb/engine/steps/plan.h"

/* HB_ERR_INVALID for a job that no plan can hold. */
hb_status_t hb_plan_check_job(const hb_job_t *job, hb_error_t *error);

/* A copy of the job that means the same in any folder, and runs with or without a GPU. */
hb_status_t hb_job_for_any_machine(const hb_job_t *job, hb_job_t **copy, hb_error_t *error);

/* `segments` is NULL if the job is not cut. Afterwards it is fit only to be closed. The tasks get the back end of
 * params->job, and the rest of the context's. */
hb_status_t hb_plan_draw_up(hb_context_t *context, const hb_destination_t *destination, hb_segments_t *segments,
                            const hb_plan_params_t *params, hb_error_t *error);

/* Of the files that a job reads beside its source. */
hb_status_t hb_side_files_hash(const hb_job_t *job, uint64_t *hash, hb_error_t *error);

#endif
