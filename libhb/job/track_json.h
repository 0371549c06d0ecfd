/* A title's tracks, as HandBrake's AudioList and SubtitleList have them. Each is NULL if memory ran out. */
#ifndef HB_JOB_TRACK_JSON_H
#define HB_JOB_TRACK_JSON_H

#include "libhb/job/title.h"

#include <jansson.h>

json_t *hb_audio_tracks_json(const hb_title_t *title);
json_t *hb_subtitle_tracks_json(const hb_title_t *title);

#endif
