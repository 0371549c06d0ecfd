/* One job, from its checks to its published file. */
#ifndef HB_ENGINE_TRANSCODE_H
#define HB_ENGINE_TRANSCODE_H

#include <handbrake/estimate.h>

#include <jansson.h>
#include <stdbool.h>

typedef struct hb_transcode hb_transcode_t;

/* Does all that can refuse the job. The errors are those of hb_run_start(). */
hb_status_t hb_transcode_open(const hb_run_params_t *params, hb_transcode_t **transcode, hb_error_t *error);

/* Runs it to its end, reporting progress on the calling thread. Once only. */
hb_status_t hb_transcode_run(hb_transcode_t *self, hb_error_t *error);

/* For may_publish(): the file that is about to take its name, open to read. */
int hb_transcode_output_fd(const hb_transcode_t *self);

/* Does all that can refuse the job, and writes its plan. */
hb_status_t hb_transcode_plan(const hb_plan_params_t *params, hb_error_t *error);

/* Removes what an unfinished run of the job left. */
void hb_transcode_discard(const hb_job_t *job);

/* From any thread, at any time. */
void hb_transcode_cancel(hb_transcode_t *self);
void hb_transcode_set_paused(hb_transcode_t *self, bool paused);

/* After the run: a new object, or NULL if memory ran out. */
json_t *hb_transcode_stats(const hb_transcode_t *self);

/* After the run; NULL unless it has made one. */
const hb_estimate_t *hb_transcode_estimate(const hb_transcode_t *self);

void hb_transcode_close(hb_transcode_t **transcode);

#endif
