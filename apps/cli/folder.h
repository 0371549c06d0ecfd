/* -i FOLDER -o FOLDER, and a queue's folder jobs. */
#ifndef CLI_FOLDER_H
#define CLI_FOLDER_H

#include "request.h"

/* Whether the source and the output name a folder job, rather than one title of a folder and a file. */
bool folder_is_asked_for(const request_t *request);

/* Runs the folder job that the flags describe or, with --dry-run, prints it. Call compose_settings() first. */
hb_status_t folder_convert(const request_t *request, hb_error_t *error);

/* Runs a folder job. With a `listing`, an array, it adds the job to that and only says what it would do. */
hb_status_t folder_run(const request_t *request, const char *json, json_t *listing, hb_error_t *error);

#endif
