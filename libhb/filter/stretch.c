#include "libhb/filter/stretch.h"

#include <math.h>

hb_step_t hb_stretch_step(const hb_stretch_settings_t *settings, hb_colorimetry_t color)
{
    const hb_stretch_params_t params = {
        .clip_ppm = (int)lrint(settings->clip * 1e4),
        .window = settings->window,
        .max_gain_q16 = (int)lrint(settings->max_gain * 65536),
        .full_range = color.range == AVCOL_RANGE_JPEG,
    };
    return (hb_step_t){ HB_KERNEL_STRETCH, .stretch = params };
}
