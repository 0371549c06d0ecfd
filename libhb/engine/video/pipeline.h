/* The video pipeline: reader, decoder, sync, filters and encoder, for one time range. */
#ifndef HB_ENGINE_VIDEO_PIPELINE_H
#define HB_ENGINE_VIDEO_PIPELINE_H

#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"

/* `range` is a part of the timeline's. */
hb_status_t hb_add_video_pipeline(hb_runner_t *runner, hb_context_t *context, hb_time_range_t range,
                                  hb_outputs_t *outputs, hb_error_t *error);

#endif
