/* Pipelines: series of work objects, each ending in the packets of one output track. */
#ifndef HB_ENGINE_PIPELINE_H
#define HB_ENGINE_PIPELINE_H

#include "libhb/job/title.h"
#include "libhb/work/runner.h"

/* How many buffers a fifo holds. Pictures are large, so theirs are short, and a stage that
 * mostly passes them on as they are needs none waiting. */
#define HB_PACKET_FIFO  16
#define HB_PICTURE_FIFO 1
#define HB_HAND_OVER    0

/* Start from { runner }. */
typedef struct hb_pipeline {
    hb_runner_t *runner;
    hb_work_t *last;
} hb_pipeline_t;

/* Adds a stage, behind a fifo of that capacity unless it is the first. Takes over `work` whatever the outcome. */
hb_status_t hb_pipeline_append(hb_pipeline_t *pipeline, int capacity, hb_work_t *work, hb_error_t *error);

/* The tracks of the output file, and the stage that emits each one's packets. Start from zeros. */
typedef struct hb_outputs {
    hb_track_t *tracks; /* The list owns their codec parameters; names and tags are borrowed. */
    hb_work_t **ends;   /* NULL for an attachment. */
    int count;
} hb_outputs_t;

/* Takes over track->codec whatever the outcome. */
hb_status_t hb_outputs_add(hb_outputs_t *outputs, hb_track_t track, hb_work_t *end, hb_error_t *error);

void hb_outputs_clear(hb_outputs_t *outputs);

#endif
