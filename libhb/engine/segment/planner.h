/* Divides a job into segments. The plan follows from the source and the settings alone, never from the machine, so any
 * machine can resume it. It is made a segment at a time, reading just ahead of the encoders: a long file starts at
 * once, and is fetched from its disk only once. */
#ifndef HB_ENGINE_SEGMENT_PLANNER_H
#define HB_ENGINE_SEGMENT_PLANNER_H

#include "libhb/container/demuxer.h"
#include "libhb/engine/context.h"
#include "libhb/engine/segment/cut.h"

typedef struct hb_segment {
    int index;
    bool is_last;
    bool needs_run_up; /* Frames that share a time are told apart only by those before them. */
    hb_span_t span;
    uint64_t source_hash;      /* Of the video's packets up to the segment's end, and a little beyond. */
    hb_landmarks_t *landmarks; /* The planner's, noted as far. */
} hb_segment_t;

typedef struct hb_planner hb_planner_t;

/* With NULL rules the plan is one segment. The context must outlive the planner. */
hb_status_t hb_planner_open(const hb_context_t *context, const hb_cut_rules_t *rules, AVIOInterruptCB interrupt,
                            hb_planner_t **planner, hb_error_t *error);

/* Not to be called again once it has given the last. */
hb_status_t hb_planner_next(hb_planner_t *self, hb_segment_t *segment, hb_error_t *error);

void hb_planner_close(hb_planner_t **planner);

#endif
