/* A job: every setting of one transcode, resolved and checked. docs/jobs.md describes its JSON form.
 * A job never changes, so any number of threads may read it. */
#ifndef HANDBRAKE_JOB_H
#define HANDBRAKE_JOB_H

#include <handbrake/status.h>
#include <handbrake/title.h>

#include <stdbool.h>

typedef struct hb_job hb_job_t;

/* An error about a setting starts with its key and a colon, so that a front-end can put its own name for it there. */

/* Checks all of a preset that needs no source.
 *
 * HB_OK           *scan_flags is what hb_title_scan() must be given for a title that this preset will be applied to.
 * HB_ERR_INVALID  `error` names the setting. */
HB_API hb_status_t hb_preset_check(const char *preset_json, unsigned *scan_flags, hb_error_t *error);

/* The same check, for hb_title_scan_with(). Sets all of *params but its size, which the caller has set. */
HB_API hb_status_t hb_preset_scan_params(const char *preset_json, hb_scan_params_t *params, hb_error_t *error);

/* Whether a preset's key is about the picture, its filters, its rate or its encoding. With the "VideoEncoder" "copy",
 * those that would change the video are refused, so a front-end that turns a preset into a copy first drops them all.
 */
HB_API bool hb_preset_key_needs_encoder(const char *key);

/* Applies a preset (one JSON object with HandBrake's preset keys; missing keys take their defaults) to a title.
 * The result lacks only Destination.File; edit it as you like and give it to hb_job_parse().
 *
 * HB_OK           *job_json is set; release it with free().
 * HB_ERR_INVALID  `error` names the setting. */
HB_API hb_status_t hb_job_resolve(const hb_title_t *title, const char *preset_json, char **job_json, hb_error_t *error);

/* HB_OK           *job is set; release it with hb_job_close().
 * HB_ERR_INVALID  `error` names the key, or the line and column of broken JSON. */
HB_API hb_status_t hb_job_parse(const char *json, hb_job_t **job, hb_error_t *error);

/* JSON from which hb_job_parse() makes the same job; NULL if memory ran out. Release it with free(). */
HB_API char *hb_job_json(const hb_job_t *job);

/* Sets *job to NULL. Does nothing if it is NULL already. */
HB_API void hb_job_close(hb_job_t **job);

/* For a front-end's own messages: the entry of `names`, which ends with NULL, that `word` is most likely a misspelling
 * of. NULL if none comes close. */
HB_API const char *hb_nearest_name(const char *word, const char *const *names);

#endif
