/* The audio pipelines: one for each output track, over the job's whole range. */
#ifndef HB_ENGINE_AUDIO_PIPELINES_H
#define HB_ENGINE_AUDIO_PIPELINES_H

#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"

/* Logs a line for each. */
hb_status_t hb_add_audio_pipelines(hb_runner_t *runner, hb_context_t *context, hb_outputs_t *outputs,
                                   hb_error_t *error);

/* For one of the job's tracks. */
hb_status_t hb_add_audio_pipeline(hb_runner_t *runner, hb_context_t *context, int index, hb_outputs_t *outputs,
                                  hb_error_t *error);
bool hb_audio_is_copied(const hb_context_t *context, int index);

#endif
