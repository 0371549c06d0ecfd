/* --cluster and its kin. */
#ifndef CLI_CLUSTER_H
#define CLI_CLUSTER_H

#include "request.h"

/* Refuses the flags that do not go with it. */
hb_status_t cluster_check(const request_t *request, hb_error_t *error);

/* Replaces *job with one that has the flags' cluster, if they name one. */
hb_status_t cluster_assign(const request_t *request, hb_job_t **job, hb_error_t *error);

/* Readies the command for a run that may be on a cluster. `params` may come to point at static text. */
void cluster_prepare(const request_t *request, hb_run_params_t *params);

/* Adds to a refusal of a queue's cluster how to allow it. */
void cluster_advise(hb_error_t *error);

#endif
