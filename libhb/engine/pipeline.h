/* Assembles work objects into pipelines, each of which ends in the packets of one output track. */
#ifndef HB_ENGINE_PIPELINE_H
#define HB_ENGINE_PIPELINE_H

#include "libhb/engine/context.h"
#include "libhb/work/runner.h"

/* How many buffers a fifo holds. Pictures are large, so theirs are short. */
#define HB_PACKET_FIFO  16
#define HB_PICTURE_FIFO 2

/* Each adds its stages to `runner`, sets *last to the one that emits the packets, and describes them in `output`,
 * whose codec parameters the caller allocates and whose name is borrowed from the context. */

/* Reader, decoder, sync, picture filter and encoder, for a part of the timeline's range. */
hb_status_t hb_pipeline_add_video(hb_runner_t *runner, hb_context_t *context, hb_time_range_t range, hb_track_t *output,
                                  hb_work_t **last, hb_error_t *error);

/* Reader, decoder, sync and encoder, for the whole of it. */
hb_status_t hb_pipeline_add_audio(hb_runner_t *runner, hb_context_t *context, const hb_job_audio_t *audio,
                                  hb_track_t *output, hb_work_t **last, hb_error_t *error);

#endif
