/* From a command line to a job. */
#ifndef CLI_COMPOSE_H
#define CLI_COMPOSE_H

#include "request.h"

/* Checks the settings, scans the source and resolves the job. Whatever the outcome, close *title and *job, which must
 * start as NULL. */
hb_status_t compose_job(const request_t *request, hb_title_t **title, hb_job_t **job, hb_error_t *error);

#endif
