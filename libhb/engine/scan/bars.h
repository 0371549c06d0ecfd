/* Finds the black bars around a film. */
#ifndef HB_ENGINE_SCAN_BARS_H
#define HB_ENGINE_SCAN_BARS_H

#include "libhb/engine/scan/progress.h"
#include "libhb/job/title.h"

/* Sets the video's loose_crop to the bars that every sample shares, so that no picture that a sample shows is cut;
 * and its auto_crop to the same, unless the scan has a threshold. `first` is the title's first frame; if that settles
 * it, nothing more is decoded. */
hb_status_t hb_find_bars(hb_title_t *title, const AVFrame *first, hb_scan_progress_t *progress, hb_error_t *error);

#endif
