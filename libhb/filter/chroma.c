#include "libhb/filter/chroma.h"

static const hb_unsharp_mask_t untouched = { HB_UNSHARP_MIN_SIZE, HB_UNSHARP_MIN_SIZE, 0 };

hb_unsharp_params_t hb_chroma_smooth_params(const hb_mask_settings_t *settings, enum AVColorRange range)
{
    hb_unsharp_params_t params = { .component = { untouched }, .smooths = true };
    for (int i = 1; i < 3; i++)
        params.component[i] = (hb_unsharp_mask_t){ settings->component[i].size_x, settings->component[i].size_y,
                                                   (int)(settings->component[i].strength * 65536) };
    if (range != AVCOL_RANGE_JPEG)
        params.chroma_limits = (hb_unsharp_limits_t){ 16, 240 };
    return params;
}

hb_unsharp_params_t hb_grayscale_params(void)
{
    return (hb_unsharp_params_t){ .component = { untouched, untouched, untouched }, .chroma_limits = { 128, 128 } };
}
