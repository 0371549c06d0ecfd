/* Lists a source's streams in a title. */
#ifndef HB_ENGINE_SCAN_TRACKS_H
#define HB_ENGINE_SCAN_TRACKS_H

#include "libhb/job/title.h"

#include <libavformat/avformat.h>

/* The title owns what this allocates, whatever the outcome. */
hb_status_t hb_describe_track(const AVStream *stream, hb_track_t *track, hb_error_t *error);

/* Sets the video's track and the audio tracks. HB_ERR_INVALID if there is no video. */
hb_status_t hb_list_tracks(const AVFormatContext *format, hb_title_t *title, hb_error_t *error);

/* Whether it could be a title's video: cover art is not. */
bool hb_stream_is_film(const AVStream *stream);

#endif
