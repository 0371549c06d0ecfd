/* --write-plan, and --plan with or without --task and --join. */
#ifndef CLI_STEPS_H
#define CLI_STEPS_H

#include "request.h"

/* Refuses these flags where they make no sense. */
hb_status_t steps_check(const request_t *request, hb_error_t *error);

hb_status_t steps_write_plan(const request_t *request, const hb_job_t *job, hb_error_t *error);

/* Runs a task or the join, or says where the plan stands. */
hb_status_t steps_serve(const request_t *request, hb_error_t *error);

#endif
