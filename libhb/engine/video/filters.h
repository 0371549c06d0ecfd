/* The filter stages of a video pipeline. */
#ifndef HB_ENGINE_VIDEO_FILTERS_H
#define HB_ENGINE_VIDEO_FILTERS_H

#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"
#include "libhb/engine/video/sync.h"

/* What the job's filters need from before a span. */
hb_lead_in_t hb_filters_lead_in(const hb_context_t *context);

/* The decoded frames that the filters before sync read on the CPU. */
hb_frame_choice_t hb_frames_for_host(const hb_context_t *context);

/* Between the decoder and sync, where a filter sees every frame of the source, and those next to the range too. */
hb_status_t hb_add_source_filters(hb_pipeline_t *pipeline, hb_context_t *context, hb_error_t *error);

/* After sync: these give pictures in the context's video format, and drop the lead-in before `start`. */
hb_status_t hb_add_picture_filters(hb_pipeline_t *pipeline, hb_context_t *context, int64_t start, hb_error_t *error);

#endif
