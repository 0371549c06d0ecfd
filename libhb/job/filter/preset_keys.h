/* The filters of a preset. */
#ifndef HB_JOB_FILTER_PRESET_KEYS_H
#define HB_JOB_FILTER_PRESET_KEYS_H

#include "libhb/job/fields.h"
#include "libhb/job/geometry.h"

/* Padding that a preset keeps within its maximum size makes the maximum in `geometry` smaller. */
void hb_filters_preset_read(const hb_fields_t *preset, hb_geometry_rules_t *geometry, hb_filters_t *filters);

#endif
