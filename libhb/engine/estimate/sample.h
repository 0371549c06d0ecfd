/* Encodes one window of the video through the job's own pipeline, and measures it. Thread-safe. */
#ifndef HB_ENGINE_ESTIMATE_SAMPLE_H
#define HB_ENGINE_ESTIMATE_SAMPLE_H

#include "libhb/engine/estimate/profile.h"
#include "libhb/engine/segment/segments.h"

/* What a job's samples share. */
typedef struct hb_sample_setup {
    hb_context_t *context;
    const hb_profile_t *profile;
    hb_segments_outlook_t outlook;
    hb_store_t *store; /* For the statistics of two passes; otherwise NULL. */
    /* Once the last has begun, a sample that is done runs on until all are: they are timed on a machine that is as
     * busy as in the job. */
    atomic_bool is_closing;
    atomic_int unfinished;
} hb_sample_setup_t;

typedef struct hb_sample {
    bool is_valid; /* Not if the pipeline found no way into the source there. */
    int frames;
    /* The keyframes that are there only because the sample starts, or because one was due, are kept apart. */
    int due_keyframes;
    int64_t due_bytes, other_bytes;
    int scene_cuts, frames_open_to_cuts;
    double pace;         /* Seconds taken for one of video, once the pipeline is under way; NAN if unknown. */
    double last_pace;    /* Of that, the last pass's. */
    double lead_seconds; /* Until it was under way. */
} hb_sample_t;

/* `number` is the sample's own. The caller has counted it in setup->unfinished, and this takes it off. */
hb_status_t hb_sample_encode(hb_sample_setup_t *setup, int number, hb_span_t window, hb_sample_t *sample,
                             hb_error_t *error);

#endif
