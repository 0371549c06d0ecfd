/* The deblock filter: libavfilter's, as in HandBrake. */
#ifndef HB_FILTER_DEBLOCK_H
#define HB_FILTER_DEBLOCK_H

#include "libhb/job/filters.h"
#include "libhb/work/work.h"

hb_status_t hb_deblock_open(const hb_deblock_settings_t *settings, hb_work_t **work, hb_error_t *error);

#endif
