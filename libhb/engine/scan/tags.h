/* Reads what a source says about itself. */
#ifndef HB_ENGINE_SCAN_TAGS_H
#define HB_ENGINE_SCAN_TAGS_H

#include "libhb/job/title.h"

#include <libavformat/avformat.h>

/* Sets the title's metadata and chapters. Its origin and length must be set. */
hb_status_t hb_read_tags(const AVFormatContext *format, hb_title_t *title, hb_error_t *error);

#endif
