/* The contrast stretch, from the job's settings. */
#ifndef HB_FILTER_STRETCH_H
#define HB_FILTER_STRETCH_H

#include "libhb/compute/registry.h"
#include "libhb/job/filters.h"

/* `peak_nits` counts only for PQ. */
hb_step_t hb_stretch_step(const hb_stretch_settings_t *settings, hb_colorimetry_t color, int peak_nits);

#endif
