#include "libhb/filter/stretch.h"

#include "libhb/filter/color/transfer.h"

#include <math.h>

static int room_above_q16(enum AVColorTransferCharacteristic transfer, double light)
{
    return (int)lrint((1 - hb_transfer_to_signal(transfer, light)) * 65536);
}

hb_step_t hb_stretch_step(const hb_stretch_settings_t *settings, hb_colorimetry_t color, int peak_nits)
{
    hb_stretch_params_t params = {
        .clip_ppm = (int)lrint(settings->clip * 1e4),
        .window = settings->window,
        .max_gain_q16 = (int)lrint(settings->max_gain * 65536),
        .full_range = color.range == AVCOL_RANGE_JPEG,
    };
    if (color.transfer == AVCOL_TRC_SMPTE2084) {
        params.above_peak_q16 = room_above_q16(color.transfer, peak_nits / HB_WHITE_NITS);
        params.above_white_q16 = HB_MAX(room_above_q16(color.transfer, 1), params.above_peak_q16);
    } else if (color.transfer == AVCOL_TRC_ARIB_STD_B67) {
        params.above_white_q16 = room_above_q16(color.transfer, HB_HLG_WHITE);
    }
    return (hb_step_t){ HB_KERNEL_STRETCH, .stretch = params };
}
