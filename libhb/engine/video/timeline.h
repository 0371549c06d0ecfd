/* Maps the source's frame times to the output's. The map depends on nothing but the time itself, so a pipeline gives a
 * frame the same time wherever it started. */
#ifndef HB_ENGINE_VIDEO_TIMELINE_H
#define HB_ENGINE_VIDEO_TIMELINE_H

#include "libhb/job/job.h"

/* Times are in the output's time base, from the output's start, unless they are named otherwise. */
typedef struct hb_timeline {
    AVRational time_base; /* Exact for the source's times and for its frame rate. */
    int64_t period;       /* Of a frame; the average unless `constant`. */
    bool constant;
    hb_time_range_t range; /* The job's, moved to the nearest frames where the rate is constant. */

    AVRational source_time_base;
    int64_t source_first_pts;
    int64_t first_frame; /* When the title's first frame would be shown. */
    int64_t rounding;    /* How far the source's time base may have moved a frame from its place. */
} hb_timeline_t;

hb_timeline_t hb_timeline_for(const hb_title_t *title, hb_time_range_t range);

int64_t hb_timeline_frame_time(const hb_timeline_t *timeline, int64_t source_pts);

/* Of a time from the title's origin. HB_TIME_END stays as it is. */
int64_t hb_timeline_time(const hb_timeline_t *timeline, int64_t title_us);

#endif
