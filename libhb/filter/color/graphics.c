#include "libhb/filter/color/graphics.h"

#include "libhb/filter/color/transfer.h"

#include <libavutil/csp.h>

#include <math.h>

#define SDR_GAMMA 2.4

static double encode_light(double light, hb_colorimetry_t color)
{
    if (!hb_colorimetry_is_hdr(color))
        return pow(light, 1 / SDR_GAMMA);
    return hb_transfer_to_signal(color.transfer,
                                 color.transfer == AVCOL_TRC_ARIB_STD_B67 ? light * HB_HLG_WHITE : light);
}

static void adapt_to_output(double rgb[3], hb_colorimetry_t color)
{
    static const double bt709_to_bt2020[3][3] = {
        { 0.6274, 0.3293, 0.0433 },
        { 0.0691, 0.9195, 0.0114 },
        { 0.0164, 0.0880, 0.8956 },
    };
    const bool is_wide = color.primaries == AVCOL_PRI_BT2020;
    if (!is_wide && !hb_colorimetry_is_hdr(color))
        return;
    const double light[3] = { pow(rgb[0], SDR_GAMMA), pow(rgb[1], SDR_GAMMA), pow(rgb[2], SDR_GAMMA) };
    for (int i = 0; i < 3; i++) {
        const double *row = bt709_to_bt2020[i];
        rgb[i] = encode_light(is_wide ? row[0] * light[0] + row[1] * light[1] + row[2] * light[2] : light[i], color);
    }
}

hb_coded_color_t hb_graphics_color(const hb_video_format_t *format, uint32_t code)
{
    const hb_colorimetry_t color = format->color;
    double rgb[3] = { (code >> 16 & 255) / 255.0, (code >> 8 & 255) / 255.0, (code & 255) / 255.0 };
    adapt_to_output(rgb, color);

    const AVLumaCoefficients *weights = av_csp_luma_coeffs_from_avcsp(color.matrix);
    if (!weights || color.matrix == AVCOL_SPC_RGB)
        weights = av_csp_luma_coeffs_from_avcsp(AVCOL_SPC_BT709);
    const double red = av_q2d(weights->cr), blue = av_q2d(weights->cb);
    const double luma = red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2];

    const bool is_full = color.range == AVCOL_RANGE_JPEG;
    const double top = 65536 - (65536 >> format->depth), chroma_range = is_full ? top : 224 * 256;
    hb_coded_color_t coded = { {
        is_full ? luma * top : (16 + 219 * luma) * 256,
        32768 + chroma_range * (rgb[2] - luma) / (2 - 2 * blue),
        32768 + chroma_range * (rgb[0] - luma) / (2 - 2 * red),
    } };
    for (size_t i = 0; i < HB_COUNT(coded.value); i++)
        coded.value[i] = HB_CLAMP(coded.value[i], 0, top);
    return coded;
}
