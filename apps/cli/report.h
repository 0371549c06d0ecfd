/* libhb's JSON reports, laid out for people. A function that takes `json` consumes it; it is NULL if memory ran out. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "request.h"

#include <stdio.h>

/* NULL if memory ran out. */
json_t *report_take_json(char *json);

/* 0 and "" if the key is absent. */
double report_number(const json_t *object, const char *key);
const char *report_text(const json_t *object, const char *key);

/* With its control characters spelled out. */
void report_print_text(FILE *stream, const char *before, const json_t *object, const char *key, const char *after);

/* From hb_devices_json(). */
hb_status_t report_devices(char *json, FILE *stream, hb_error_t *error);

/* From hb_run_stats_json(). */
hb_status_t report_stats(char *json, stats_form_t form, FILE *stream, hb_error_t *error);

#endif
