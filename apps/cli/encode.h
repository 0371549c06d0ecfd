/* Running one job, and making one from the command line. */
#ifndef CLI_ENCODE_H
#define CLI_ENCODE_H

#include "request.h"

/* `title` may be NULL. Call progress_begin_job() first; this ends what that began. */
hb_status_t encode_job(const request_t *request, const hb_job_t *job, const hb_title_t *title, bool stdout_is_free,
                       hb_error_t *error);

/* Likewise, for `params` that say only what is to run. */
hb_status_t encode_run(const request_t *request, hb_run_params_t params, bool stdout_is_free, hb_error_t *error);

/* For libhb's parameters. */
bool encode_is_canceled(void *unused);

/* Adds a job to `queue`, an array, as a queue file has it. */
hb_status_t encode_list_job(json_t *queue, const hb_job_t *job, hb_error_t *error);

/* Scans request->input, and encodes the title or, with --dry-run, prints the job. Call compose_settings() first. */
hb_status_t encode_source(const request_t *request, hb_error_t *error);

#endif
