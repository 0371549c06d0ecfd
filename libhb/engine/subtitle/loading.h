/* Fills the tracks' lists of cues. */
#ifndef HB_ENGINE_SUBTITLE_LOADING_H
#define HB_ENGINE_SUBTITLE_LOADING_H

#include "libhb/engine/subtitle/subtitles.h"

/* Describes, plans and reads a track that is a file. */
hb_status_t hb_subtitle_load_file(hb_subtitles_t *subtitles, hb_subtitle_track_t *track, hb_error_t *error);

/* For a stage to call before it touches a cue. The first to do so reads all the source's tracks in one pass, on its
 * own thread, where that can be canceled; the others wait. The cues are not ready if `work` is stopped afterwards. */
hb_status_t hb_subtitles_load(hb_subtitles_t *subtitles, hb_work_t *work, hb_error_t *error);

#endif
