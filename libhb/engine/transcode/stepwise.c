/* A task of a plan, or its join. */
#include "libhb/engine/transcode/private.h"

#include "libhb/engine/steps/step.h"

static hb_status_t add_video(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    return hb_step_add_video(self->step, self->runner, outputs, error);
}

static hb_status_t add_audio(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error)
{
    return hb_step_add_audio(self->step, self->runner, outputs, error);
}

/* All was checked and searched when it was planned. There is no crash note, as other machines would heed it. */
static hb_status_t prepare(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    HB_TRY(hb_step_open(params->plan, params->task, &self->context, &self->step, error));
    self->only_joins = params->task == HB_PLAN_JOIN;
    const hb_job_t *job = self->context.job;
    if (hb_step_writes_output(self->step))
        HB_TRY(hb_destination_open(job->destination, job->source, &self->destination, error));
    HB_TRY(hb_context_start_compute(&self->context, error));
    HB_TRY(hb_interrupt_check(&self->context.interrupt, error));
    if (self->destination)
        return hb_transcode_assemble(self, add_video, add_audio, error);
    self->runner = hb_runner_create();
    return self->runner ? hb_step_add_chore(self->step, self->runner, error) : hb_fail_memory(error);
}

static hb_meter_reading_t take_reading(hb_transcode_t *self)
{
    return hb_step_reading(self->step);
}

static hb_status_t run(hb_transcode_t *self, hb_error_t *error)
{
    hb_transcode_begin(self, hb_step_length_us(self->step));
    const hb_status_t status = hb_transcode_deliver(self, hb_transcode_run_stages(self, error), error);
    HB_TRY(hb_step_conclude(self->step, status, self->destination ? self->destination->path : NULL, error));
    hb_transcode_report_success(self);
    return HB_OK;
}

const hb_transcode_mode_t hb_step_mode = { .prepare = prepare, .run = run, .take_reading = take_reading };
