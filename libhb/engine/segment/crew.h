/* The threads that work through one pass of a job's segments, several at once and in order. A segment whose file is
 * already there and sound is not encoded again. */
#ifndef HB_ENGINE_SEGMENT_CREW_H
#define HB_ENGINE_SEGMENT_CREW_H

#include "libhb/engine/segment/encode.h"

typedef struct hb_crew hb_crew_t;

/* Gives the tasks in order, until the one whose segment is the last or that ends a share. Called by one thread at a
 * time. */
typedef hb_status_t (*hb_task_source_t)(void *opaque, hb_segment_task_t *task, hb_error_t *error);

typedef struct hb_crew_progress {
    int64_t frames, encoded_us;         /* In all, unfinished segments included. */
    int64_t resumed_frames, resumed_us; /* Of those, from an earlier run. */
    int finished, resumed;              /* Segments. */
} hb_crew_progress_t;

/* `setup` must outlive the crew. A failure in any segment fails the context's team, and so the whole job. */
hb_status_t hb_crew_start(const hb_segment_setup_t *setup, int size, hb_task_source_t source, void *opaque,
                          hb_crew_t **crew, hb_error_t *error);

/* Sleeps until a segment is finished. Ask for none beyond the last. Returns the team's failure, if it comes first. */
hb_status_t hb_crew_await(hb_crew_t *self, int index, hb_segment_task_t *task, hb_segment_summary_t *summary,
                          hb_error_t *error);

/* From any thread. */
hb_crew_progress_t hb_crew_progress(hb_crew_t *self);

/* Waits for the threads: unless the last segment is finished, cancel the team first. */
void hb_crew_close(hb_crew_t **crew);

#endif
