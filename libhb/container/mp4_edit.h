/* libavformat starts an MP4 track with the picture that is decoded first, which hides any that are shown before it. */
#ifndef HB_CONTAINER_MP4_EDIT_H
#define HB_CONTAINER_MP4_EDIT_H

#include "libhb/base/destination.h"

#include <libavutil/rational.h>

/* Has the first track of a finished file start at `earliest`, if it starts at `first`. Returns an AVERROR code. */
int hb_mp4_start_earlier(hb_destination_t *file, int64_t first, int64_t earliest, AVRational time_base);

#endif
