/* Decides what becomes of each chosen subtitle track, and says so. */
#ifndef HB_ENGINE_SUBTITLE_PLAN_H
#define HB_ENGINE_SUBTITLE_PLAN_H

#include "libhb/engine/subtitle/subtitles.h"

/* Tracks are planned in order, each once its source is known. HB_ERR_INVALID if it cannot be burned in as asked. */
hb_status_t hb_subtitle_plan(hb_subtitles_t *subtitles, hb_subtitle_track_t *track, hb_error_t *error);

void hb_subtitles_log_plan(const hb_subtitles_t *subtitles);

#endif
