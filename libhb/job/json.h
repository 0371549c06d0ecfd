/* Making JSON. Each function that gives a value gives a new reference, or NULL if memory ran out. */
#ifndef HB_JOB_JSON_H
#define HB_JOB_JSON_H

#include "libhb/job/job.h"
#include "libhb/job/json_path.h"

#include <jansson.h>

/* The unit of times in HandBrake's JSON. */
#define HB_TICKS_PER_SECOND 90000

int64_t hb_ticks_from_us(int64_t us);
int64_t hb_ticks_to_us(int64_t ticks);

/* Consumes `root`, which may be NULL. Release the text with free(). */
char *hb_json_dump(json_t *root);

/* False if memory ran out, which Jansson takes for a fault of syntax, or overlooks. Otherwise *root is NULL for broken
 * JSON, and `fault`, unless it is NULL, says why. */
bool hb_json_load(const char *text, json_t **root, json_error_t *fault);

/* Sets a key and consumes `value`. On failure releases `object` and returns NULL, so calls can be chained. */
json_t *hb_json_with(json_t *object, const char *key, json_t *value);

/* Text for display. Bytes that are not UTF-8 become question marks. */
json_t *hb_json_label(const char *text, size_t length);

json_t *hb_json_ratio(AVRational ratio);

#endif
