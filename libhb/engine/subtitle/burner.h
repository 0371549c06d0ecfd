/* The burner: the work object that draws a subtitle track on the output's pictures. What it draws depends on a
 * picture's time alone, not on where it started. */
#ifndef HB_ENGINE_SUBTITLE_BURNER_H
#define HB_ENGINE_SUBTITLE_BURNER_H

#include "libhb/engine/subtitle/subtitles.h"

hb_status_t hb_subtitle_burner_open(hb_subtitles_t *subtitles, hb_tally_t *tally, hb_work_t **work, hb_error_t *error);

#endif
