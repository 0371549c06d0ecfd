/* The estimate of the job that is being edited. Main thread only.
 *
 * It emits "changed" (no arguments) as a run goes on and when it ends, and "failed" (the reason). None of the calls
 * here emits anything. Dropping it cancels its run. */
#ifndef DS_ESTIMATOR_H
#define DS_ESTIMATOR_H

#include <glib-object.h>
#include <jansson.h>

#define DS_TYPE_ESTIMATOR ds_estimator_get_type()
G_DECLARE_FINAL_TYPE(DsEstimator, ds_estimator, DS, ESTIMATOR, GObject)

/* Cancels the run and forgets the result, unless only the output's name differs from the last job's. May be NULL. */
void ds_estimator_set_job(DsEstimator *self, const json_t *job);

/* There must be a job. */
void ds_estimator_start(DsEstimator *self);
void ds_estimator_cancel(DsEstimator *self);
gboolean ds_estimator_is_running(DsEstimator *self);

/* The progress, or the result in two lines; NULL if there is neither. */
char *ds_estimator_describe(DsEstimator *self);

/* For the program's end: a canceled run takes a moment to stop. */
void ds_estimator_wait_for_all(void);

#endif
