/* The feeder: the work object that emits one subtitle track's packets for the muxer. */
#ifndef HB_ENGINE_SUBTITLE_FEEDER_H
#define HB_ENGINE_SUBTITLE_FEEDER_H

#include "libhb/engine/subtitle/subtitles.h"

/* Fills in the codec parameters and the time base of `output`. */
hb_status_t hb_subtitle_feeder_open(hb_subtitles_t *subtitles, const hb_subtitle_track_t *track, hb_track_t *output,
                                    hb_work_t **work, hb_error_t *error);

#endif
