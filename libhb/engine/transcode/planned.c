/* A job that is made ready as a plain one, and then written down instead of run. */
#include "libhb/engine/transcode/private.h"

#include "libhb/engine/steps/planning.h"

static hb_status_t draw_up_plan(hb_transcode_t *self, const hb_plan_params_t *params, hb_error_t *error)
{
    self->is_canceled = params->is_canceled;
    HB_TRY(hb_plain_make_ready(self, error));
    return hb_plan_draw_up(&self->context, self->destination, self->segments, params, error);
}

hb_status_t hb_transcode_plan(const hb_plan_params_t *params, hb_error_t *error)
{
    HB_TRY(hb_plan_check_job(params->job, error));
    hb_job_t *job;
    HB_TRY(hb_job_for_any_machine(params->job, &job, error));

    /* Planning itself needs no GPU. */
    hb_job_t own = *job;
    hb_job_compute_avoid_gpu(&own.compute);
    const hb_run_params_t run = { .job = &own, .is_canceled = params->is_canceled, .opaque = params->opaque };
    hb_plan_params_t settled = *params;
    settled.job = job;

    hb_transcode_t *self = NULL;
    hb_status_t status = hb_transcode_open(&run, &self, error);
    if (status == HB_OK)
        status = draw_up_plan(self, &settled, error);
    hb_transcode_close(&self);
    hb_job_close(&job);
    return status;
}
