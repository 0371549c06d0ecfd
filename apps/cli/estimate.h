/* --estimate, and the jobs of a queue that are estimates. */
#ifndef CLI_ESTIMATE_H
#define CLI_ESTIMATE_H

#include "request.h"

/* Refuses the flags that do not go with it. */
hb_status_t estimate_check(const request_t *request, hb_error_t *error);

hb_status_t estimate_refuse_folder(hb_error_t *error);

/* `job` may be NULL. */
bool estimate_is_asked_for(const request_t *request, const hb_job_t *job);

/* Of a run that has ended well: on stdout if that is free, and otherwise on stderr. */
hb_status_t estimate_print(const request_t *request, hb_run_t *run, bool stdout_is_free, hb_error_t *error);

#endif
