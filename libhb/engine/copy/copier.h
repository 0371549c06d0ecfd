/* The copier: the one work object of copied video. It emits the packets that the plan keeps, on the output's clock. */
#ifndef HB_ENGINE_COPY_COPIER_H
#define HB_ENGINE_COPY_COPIER_H

#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"

hb_status_t hb_add_video_copier(hb_runner_t *runner, hb_context_t *context, hb_outputs_t *outputs, hb_error_t *error);

#endif
