/* The audio pipelines: one for each output track, over the job's whole range. */
#ifndef HB_ENGINE_AUDIO_PIPELINES_H
#define HB_ENGINE_AUDIO_PIPELINES_H

#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"

/* Logs a line for each. */
hb_status_t hb_add_audio_pipelines(hb_runner_t *runner, hb_context_t *context, hb_outputs_t *outputs,
                                   hb_error_t *error);

#endif
