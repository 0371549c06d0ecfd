#include "libhb/engine/transcode/private.h"

#include "libhb/engine/steps/plan.h"
#include "libhb/engine/steps/step.h"
#include "libhb/engine/turn.h"

#include <stdlib.h>

static bool is_interrupted(void *opaque)
{
    hb_transcode_t *self = opaque;
    return self->is_canceled ? self->is_canceled(self->opaque) : !hb_team_goes_on(self->context.team);
}

static const hb_transcode_mode_t *choose_mode(const hb_run_params_t *params)
{
    if (params->plan)
        return &hb_step_mode;
    if (params->estimates)
        return &hb_estimate_mode;
    return params->job->video.target_bytes ? &hb_sized_mode : &hb_plain_mode;
}

static hb_status_t prepare(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    if (hb_job_runs_alone(params->plan ? params->plan->job : params->job)) {
        HB_TRY(hb_turn_take(&(hb_interrupt_t){ .is_canceled = params->is_canceled, .opaque = params->opaque }, error));
        self->has_turn = true;
    }
    return self->mode->prepare(self, params, error);
}

hb_status_t hb_transcode_open(const hb_run_params_t *params, hb_transcode_t **transcode, hb_error_t *error)
{
    if (params->plan && params->estimates)
        return hb_fail(error, HB_ERR_INVALID, "a plan's tasks cannot be estimated; estimate its job");
    if (!params->plan && params->job->is_estimate && !params->estimates)
        return hb_fail(error, HB_ERR_INVALID,
                       "Downshift.Estimate: this job is an estimate, and a file is expected here; remove that key");
    hb_transcode_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->mode = choose_mode(params);
    self->on_progress = params->on_progress;
    self->may_publish = params->may_publish;
    self->is_canceled = params->is_canceled;
    self->opaque = params->opaque;
    self->context.interrupt = (hb_interrupt_t){ .is_canceled = is_interrupted, .opaque = self };

    hb_status_t status = hb_interrupt_overrule(&self->context.interrupt, prepare(self, params, error), error);
    self->is_canceled = NULL;
    if (status != HB_OK)
        hb_transcode_close(&self);
    *transcode = self;
    return status;
}

static void give_up_turn(hb_transcode_t *self)
{
    if (self->has_turn)
        hb_turn_give_up();
    self->has_turn = false;
}

hb_status_t hb_transcode_run(hb_transcode_t *self, hb_error_t *error)
{
    const hb_status_t status = self->mode->run(self, error);
    /* The next job must not wait for this one to be closed. An encoder that was not drained works on until it is. */
    if (self->has_turn && !self->has_result)
        hb_runner_close(&self->runner);
    give_up_turn(self);
    return status;
}

void hb_transcode_cancel(hb_transcode_t *self)
{
    hb_team_fail(self->context.team, HB_ERR_CANCELED, &(hb_error_t){ "canceled" });
    if (!self->has_result)
        hb_compute_hurry(self->context.compute);
}

void hb_transcode_set_paused(hb_transcode_t *self, bool paused)
{
    hb_team_set_paused(self->context.team, paused);
}

void hb_transcode_close(hb_transcode_t **transcode)
{
    hb_transcode_t *self = *transcode;
    if (!self)
        return;
    hb_runner_close(&self->runner);
    hb_segments_close(&self->segments);
    hb_step_close(&self->step);
    give_up_turn(self);
    hb_destination_close(&self->destination);
    hb_context_close(&self->context);
    hb_crash_note_close(&self->crash_note);
    free(self);
    *transcode = NULL;
}
