/* HandBrake's rule for auto crop, which may cut picture that a few samples show. */
#ifndef HB_ENGINE_SCAN_MEDIAN_BARS_H
#define HB_ENGINE_SCAN_MEDIAN_BARS_H

#include "libhb/job/title.h"

/* Sets each side to its median. False if there are no samples, or so many with thinner bars that the film seems to
 * change its shape. */
bool hb_median_bars(const hb_crop_t *samples, int count, const hb_scan_params_t *params, hb_crop_t *median);

#endif
