/* libhb's JSON reports, laid out for people. Each function consumes `json`, which is NULL if memory ran out. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "request.h"

#include <stdio.h>

/* From hb_devices_json(). */
hb_status_t report_devices(char *json, FILE *stream, hb_error_t *error);

/* From hb_run_stats_json(). */
hb_status_t report_stats(char *json, stats_form_t form, FILE *stream, hb_error_t *error);

#endif
