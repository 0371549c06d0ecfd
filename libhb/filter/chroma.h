/* The filters that change only chroma, as uses of the unsharp kernel. */
#ifndef HB_FILTER_CHROMA_H
#define HB_FILTER_CHROMA_H

#include "kernels/unsharp/unsharp.h"
#include "libhb/job/filters.h"

/* For a picture in that range. */
hb_unsharp_params_t hb_chroma_smooth_params(const hb_mask_settings_t *settings, enum AVColorRange range);

hb_unsharp_params_t hb_grayscale_params(void);

#endif
