/* Maps the source's frame times to the output's. The map depends on nothing but the time itself, so a pipeline gives a
 * frame the same time wherever it started. */
#ifndef HB_ENGINE_VIDEO_TIMELINE_H
#define HB_ENGINE_VIDEO_TIMELINE_H

#include "libhb/filter/fields/plan.h"
#include "libhb/job/job.h"

/* Times are in the output's time base, from the output's start, unless they are named otherwise. */
typedef struct hb_timeline {
    const char *path;     /* The title's. */
    AVRational time_base; /* Exact for the source's times and for its frame rate. */
    hb_rate_mode_t mode;  /* What has to be done, which may be less than the job's mode asks for. */
    AVRational frame_rate, peak_rate;
    int64_t period; /* Of a frame; the average unless `constant`. */
    bool constant;
    hb_time_range_t range; /* The job's, moved to the nearest frames where the rate is constant. */
    int64_t end;           /* Of the range; may be HB_TIME_END. */

    /* The source as sync sees it, after the filters that change its rate. They cut each of its ticks into subticks. */
    AVRational source_time_base;
    int subticks;
    int64_t source_first_pts;
    int64_t source_period;
    bool source_constant;
    int64_t first_frame; /* When the title's first frame would be shown. */
    bool opens_at_zero;  /* It is shown from the start, though it comes later. */
    int64_t rounding;    /* How far the source's time base may have moved a frame from its place. */
} hb_timeline_t;

/* [start, end); the end may be HB_TIME_END. */
typedef struct hb_span {
    int64_t start, end;
} hb_span_t;

hb_timeline_t hb_timeline_for(const hb_title_t *title, const hb_job_video_t *video, const hb_field_plan_t *fields,
                              hb_time_range_t range);

/* Leaves no time before the first picture. */
void hb_timeline_open_at_zero(hb_timeline_t *self);

/* All of the output. */
hb_span_t hb_timeline_span(const hb_timeline_t *self);

/* Here and below, the source counts in subticks. */
int64_t hb_timeline_frame_time(const hb_timeline_t *self, int64_t source_pts);

/* Of a frame that nothing follows, given what it says (0 if nothing). */
int64_t hb_timeline_frame_duration(const hb_timeline_t *self, int64_t source_duration);

/* At a constant rate: the time of the first output frame that a source frame at `time` is early enough for. */
int64_t hb_timeline_slot(const hb_timeline_t *self, int64_t time);

/* HB_ERR_INVALID if one frame would be repeated for too long. A jump in a damaged file must not become days of it. */
hb_status_t hb_timeline_check_repeats(const hb_timeline_t *self, int64_t from, int64_t until, hb_error_t *error);

/* Whether a peak rate has the source frame at `time` dropped. `previous` is the time of the one before it. */
bool hb_timeline_exceeds_peak(const hb_timeline_t *self, int64_t previous, int64_t time);

/* The same moment, from the title's origin. HB_TIME_END stays as it is. */
int64_t hb_timeline_title_us(const hb_timeline_t *self, int64_t time);

#endif
