/* --queue-import-file. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "request.h"

/* Runs each job in turn, or with --dry-run prints them. Gives the status of the first that failed, or HB_ERR_CANCELED.
 */
hb_status_t batch_run(const request_t *request, hb_error_t *error);

#endif
