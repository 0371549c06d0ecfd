/* Dolby Vision is read by its base layer. In profile 5 that is purple and green until a licensed player reshapes it. */
#ifndef HB_FILTER_COLOR_DOLBY_VISION_H
#define HB_FILTER_COLOR_DOLBY_VISION_H

#include "libhb/job/title.h"

#include <handbrake/status.h>

/* Each gives HB_ERR_INVALID for profile 5. An MP4 tells it by its track; any other file only by its frames. */
hb_status_t hb_dolby_vision_check_track(const hb_title_video_t *video, hb_error_t *error);
hb_status_t hb_dolby_vision_check_frame(const AVFrame *frame, hb_error_t *error);

#endif
