/* The filters that the unsharp and lapsharp kernels serve. */
#ifndef HB_FILTER_MASK_H
#define HB_FILTER_MASK_H

#include "kernels/unsharp/unsharp.h"
#include "libhb/job/filters.h"

hb_unsharp_params_t hb_unsharp_params(const hb_mask_settings_t *settings);
hb_unsharp_params_t hb_chroma_smooth_params(const hb_mask_settings_t *settings, enum AVColorRange range);
hb_unsharp_params_t hb_grayscale_params(void);
hb_lapsharp_params_t hb_lapsharp_params(const hb_lapsharp_settings_t *settings);

#endif
