#include "libhb/engine/scan/subtitles.h"

#include "libhb/base/error.h"
#include "libhb/engine/scan/tracks.h"

#include <stdlib.h>

hb_status_t hb_list_subtitles(const AVFormatContext *format, const AVFrame *first_frame, hb_title_t *title,
                              hb_error_t *error)
{
    (void)first_frame;
    title->subtitles = calloc(format->nb_streams, sizeof *title->subtitles);
    if (!title->subtitles)
        return hb_fail_memory(error);
    for (unsigned i = 0; i < format->nb_streams; i++) {
        if (format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
            HB_TRY(hb_describe_track(format->streams[i], &title->subtitles[title->subtitle_count++], error));
    }
    return HB_OK;
}
