/* What makes a transcode one of a plan's tasks, or its join. */
#ifndef HB_ENGINE_STEPS_STEP_H
#define HB_ENGINE_STEPS_STEP_H

#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"
#include "libhb/engine/progress.h"

#include <handbrake/plan.h>

typedef struct hb_step hb_step_t;

/* Checks that this machine sees the plan's files, and opens the context with what the plan has worked out. Close both
 * whatever the outcome. */
hb_status_t hb_step_open(const hb_job_plan_t *plan, int task, hb_context_t *context, hb_step_t **step,
                         hb_error_t *error);

/* If so, the transcode goes as any other, with the next two in place of its video and sound. */
bool hb_step_writes_output(const hb_step_t *self);
hb_status_t hb_step_add_video(hb_step_t *self, hb_runner_t *runner, hb_outputs_t *outputs, hb_error_t *error);
hb_status_t hb_step_add_audio(hb_step_t *self, hb_runner_t *runner, hb_outputs_t *outputs, hb_error_t *error);

/* Otherwise this one stage is all of it. */
hb_status_t hb_step_add_chore(hb_step_t *self, hb_runner_t *runner, hb_error_t *error);

/* From any thread. The reading has no clock. */
int64_t hb_step_length_us(const hb_step_t *self);
hb_meter_reading_t hb_step_reading(hb_step_t *self);

/* Takes the transcode's outcome, and gives the step's. `output` is the file that it wrote, if any. */
hb_status_t hb_step_conclude(hb_step_t *self, hb_status_t status, const char *output, hb_error_t *error);

/* After the runner is closed. */
void hb_step_close(hb_step_t **step);

#endif
