/* A draft: a job that is still being set up, and need not have a destination yet. */
#ifndef HB_JOB_DRAFT_H
#define HB_JOB_DRAFT_H

#include <handbrake/job.h>

/* As hb_job_parse(), but the job is not for running: its destination is a stand-in. */
hb_status_t hb_job_parse_draft(const char *json, hb_job_t **job, hb_error_t *error);

#endif
