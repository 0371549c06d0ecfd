/* What an output file says about itself: metadata, chapters, and the video's rate and grading. */
#ifndef HB_CONTAINER_FILE_TAGS_H
#define HB_CONTAINER_FILE_TAGS_H

#include "libhb/container/muxer.h"

#include <libavformat/avformat.h>

/* After the streams are added and before the header is written. Returns an AVERROR code. */
int hb_tag_file(AVFormatContext *format, const hb_muxer_params_t *params);

/* Those that start within `length_us`, where the last one ends. Returns an AVERROR code. */
int hb_tag_chapters(AVFormatContext *format, hb_mux_t mux, const hb_chapter_t *chapters, int count, int64_t length_us);

#endif
