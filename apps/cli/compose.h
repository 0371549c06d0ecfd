/* From a command line to a job. */
#ifndef CLI_COMPOSE_H
#define CLI_COMPOSE_H

#include "request.h"

/* Call once, before a scan or a transcode; a queue needs none. Applies the flags to the chosen preset, checks the
 * result, warns, and exports it if asked. Fails without a source, or without an output unless request->scan. */
hb_status_t compose_settings(request_t *request, hb_error_t *error);

/* Applies those settings to a title that was scanned with request->scan_params. Close *job. */
hb_status_t compose_job(const request_t *request, const hb_title_t *title, hb_job_t **job, hb_error_t *error);

/* The first steps of those two, for spell_flags(). The one makes request->preset of the flags and `base`, the chosen
 * preset, which it changes; the other gives the job's JSON, without a destination, to free(). */
hb_status_t compose_apply_flags(request_t *request, json_t *base, hb_error_t *error);
hb_status_t compose_resolve(const request_t *request, const hb_title_t *title, char **job_json, hb_error_t *error);

#endif
