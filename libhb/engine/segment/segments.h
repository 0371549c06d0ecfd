/* A job's video, encoded as segments: several at once, in one pass or two, and resumable. */
#ifndef HB_ENGINE_SEGMENT_SEGMENTS_H
#define HB_ENGINE_SEGMENT_SEGMENTS_H

#include "libhb/base/destination.h"
#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"
#include "libhb/engine/segment/crew.h"

typedef struct hb_segments hb_segments_t;

/* Sets *segments to NULL if the job is one pass of one piece, which needs no files of its own. */
hb_status_t hb_segments_open(hb_context_t *context, const hb_destination_t *destination, hb_segments_t **segments,
                             hb_error_t *error);

/* How the video would be encoded on this machine, in segments or not. */
typedef struct hb_segments_outlook {
    hb_encoder_traits_t traits;
    hb_budget_t budget;
    int count; /* A guess; 1 if it is not cut. */
} hb_segments_outlook_t;

/* Reads as much of the source as the first segment takes, and writes nothing. */
hb_status_t hb_segments_foresee(hb_context_t *context, hb_segments_outlook_t *outlook, hb_error_t *error);

/* Adds the output's video track, whose packets come as the segments are finished. Encoding starts with the runner. */
hb_status_t hb_segments_add_joiner(hb_segments_t *self, hb_runner_t *runner, hb_outputs_t *outputs, hb_error_t *error);

/* For a plan, in place of that: the first pass's tasks in turn, up to the last segment's. */
hb_status_t hb_segments_plan_next(hb_segments_t *self, hb_segment_task_t *task, hb_error_t *error);
hb_segment_setup_t *hb_segments_setup(hb_segments_t *self);

typedef struct hb_segments_progress {
    int pass, pass_count; /* The pass counts from 1. */
    int parallel;
    hb_crew_progress_t crew;
} hb_segments_progress_t;

/* From any thread. */
hb_segments_progress_t hb_segments_progress(hb_segments_t *self);

/* Tells the user, once, where the finished segments of a job that is stopping are kept. */
void hb_segments_say_where(hb_segments_t *self);

/* Waits for the encoders, so after a failure the team must know of it. Finished segments are kept for another run if
 * `keep` is set, and the user is told where. */
void hb_segments_finish(hb_segments_t *self, bool keep);

/* After the joiner is closed. Segments that hb_segments_finish() has not dealt with are kept. */
void hb_segments_close(hb_segments_t **segments);

#endif
