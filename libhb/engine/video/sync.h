/* Video sync: the work object that puts decoded frames on the output's timeline. It passes on those of one range, with
 * rising times and with durations that reach to the next frame. */
#ifndef HB_ENGINE_VIDEO_SYNC_H
#define HB_ENGINE_VIDEO_SYNC_H

#include "libhb/engine/video/timeline.h"
#include "libhb/work/work.h"

/* `range` lies within the timeline's, which must outlive the object. */
hb_status_t hb_video_sync_open(const hb_timeline_t *timeline, hb_time_range_t range, hb_work_t **work,
                               hb_error_t *error);

#endif
