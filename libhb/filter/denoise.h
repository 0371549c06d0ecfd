/* The job's NLMeans settings, as the kernel takes them. */
#ifndef HB_FILTER_DENOISE_H
#define HB_FILTER_DENOISE_H

#include "libhb/compute/registry.h"
#include "libhb/job/filters.h"

hb_step_t hb_denoise_step(const hb_nlmeans_settings_t *settings);

/* How many of the pictures before one its result depends on; 0 if the filter is off. */
int hb_denoise_lead_in(const hb_nlmeans_settings_t *settings);

#endif
