/* The filters of a preset. */
#ifndef HB_JOB_FILTER_PRESET_KEYS_H
#define HB_JOB_FILTER_PRESET_KEYS_H

#include "libhb/job/filter/spec.h"
#include "libhb/job/geometry.h"

/* Padding that a preset keeps within its maximum size makes the maximum in `geometry` smaller. */
void hb_filters_preset_read(const hb_fields_t *preset, hb_geometry_rules_t *geometry, hb_filters_t *filters);

/* Switches a filter on with the preset and the tune that two keys name. */
void hb_filter_read_preset(const hb_filter_spec_t *spec, const hb_fields_t *fields, const char *preset_key,
                           const char *tune_key, hb_filters_t *filters);

#endif
