/* Lists a source's subtitles, and what else rides along with its picture and sound. */
#ifndef HB_ENGINE_SCAN_SUBTITLES_H
#define HB_ENGINE_SCAN_SUBTITLES_H

#include "libhb/job/title.h"

#include <libavformat/avformat.h>

/* Sets the title's subtitles and attachments. Its video track must be set. */
hb_status_t hb_list_subtitles(const AVFormatContext *format, const AVFrame *first_frame, hb_title_t *title,
                              hb_error_t *error);

#endif
