/* The lapsharp filter's settings, as its kernel takes them. */
#ifndef HB_FILTER_LAPSHARP_H
#define HB_FILTER_LAPSHARP_H

#include "kernels/lapsharp/lapsharp.h"
#include "libhb/job/filters.h"

hb_lapsharp_params_t hb_lapsharp_params(const hb_lapsharp_settings_t *settings);

#endif
