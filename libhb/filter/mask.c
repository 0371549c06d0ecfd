#include "libhb/filter/mask.h"

#include <math.h>

hb_unsharp_params_t hb_unsharp_params(const hb_mask_settings_t *settings)
{
    hb_unsharp_params_t params = { 0 };
    for (size_t i = 0; i < HB_COUNT(params.component); i++)
        params.component[i] = (hb_unsharp_mask_t){ settings->component[i].size_x, settings->component[i].size_y,
                                                   (int)floor(settings->component[i].strength * (1 << 16)) };
    return params;
}

hb_unsharp_params_t hb_chroma_smooth_params(const hb_mask_settings_t *settings, enum AVColorRange range)
{
    hb_unsharp_params_t params = hb_unsharp_params(settings);
    params.smooths = true;
    if (range != AVCOL_RANGE_JPEG)
        params.chroma_limits = (hb_unsharp_limits_t){ 16, 240 };
    return params;
}

hb_unsharp_params_t hb_grayscale_params(void)
{
    const hb_unsharp_mask_t untouched = { HB_UNSHARP_MIN_SIZE, HB_UNSHARP_MIN_SIZE, 0 };
    return (hb_unsharp_params_t){ .component = { untouched, untouched, untouched }, .chroma_limits = { 128, 128 } };
}

hb_lapsharp_params_t hb_lapsharp_params(const hb_lapsharp_settings_t *settings)
{
    hb_lapsharp_params_t params;
    for (size_t i = 0; i < HB_COUNT(params.component); i++) {
        params.component[i].stencil = settings->component[i].kernel;
        params.component[i].strength = settings->component[i].strength;
    }
    return params;
}
