/* Video sync: the work object that puts decoded frames on the output's timeline. It passes on those of one span, with
 * rising times and with durations that reach to the next frame, dropped or repeated as the frame rate demands. */
#ifndef HB_ENGINE_VIDEO_SYNC_H
#define HB_ENGINE_VIDEO_SYNC_H

#include "libhb/engine/chapters.h"
#include "libhb/engine/video/timeline.h"
#include "libhb/work/tally.h"
#include "libhb/work/work.h"

/* What temporal filters must be fed from before a span, to give it the pictures of one run over the whole. */
typedef struct hb_lead_in {
    int source_frames; /* For filters before sync: a guess, as they mark the frames that lack history. */
    int pictures;      /* For those after it: sync passes these on too, and the picture filter drops them. */
} hb_lead_in_t;

/* Every pointer must outlive the object. */
typedef struct hb_video_sync_params {
    const hb_timeline_t *timeline;
    hb_span_t span;
    hb_lead_in_t lead_in;
    int64_t lead_in_start;             /* Frames are passed on from this time: from 0 to the span's start. */
    const hb_chapter_list_t *chapters; /* Each starts with a keyframe. */
    int64_t extra_keyframe;            /* A time; 0 for none. */
    /* Whether to stop, and set the tally's started_late, if the span's first picture needs frames from before the first
     * that was decoded. It always does if the time from lead_in_start holds too few pictures. */
    bool checks_run_up;
    hb_tally_t *tally;
} hb_video_sync_params_t;

hb_status_t hb_video_sync_open(const hb_video_sync_params_t *params, hb_work_t **work, hb_error_t *error);

#endif
