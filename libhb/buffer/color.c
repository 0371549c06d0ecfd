#include "libhb/buffer/color.h"

#include <libavutil/pixdesc.h>

/* The top of PQ. */
#define MAX_DISPLAY_NITS 10000

static bool is_full_range_format(enum AVPixelFormat format)
{
    return format == AV_PIX_FMT_YUVJ420P || format == AV_PIX_FMT_YUVJ422P || format == AV_PIX_FMT_YUVJ444P ||
           format == AV_PIX_FMT_YUVJ440P || format == AV_PIX_FMT_YUVJ411P;
}

hb_colorimetry_t hb_colorimetry_of_frame(const AVFrame *frame)
{
    hb_colorimetry_t color = {
        .primaries = frame->color_primaries,
        .transfer = frame->color_trc,
        .matrix = frame->colorspace,
        .range = is_full_range_format(frame->format) ? AVCOL_RANGE_JPEG : frame->color_range,
        .chroma_location = frame->chroma_location,
    };

    /* Writers put reserved values, and "RGB" on pictures that are not, where they mean "unspecified". */
    if (color.primaries == AVCOL_PRI_RESERVED0 || color.primaries == AVCOL_PRI_RESERVED ||
        !av_color_primaries_name(color.primaries))
        color.primaries = AVCOL_PRI_UNSPECIFIED;
    if (color.transfer == AVCOL_TRC_RESERVED0 || color.transfer == AVCOL_TRC_RESERVED ||
        !av_color_transfer_name(color.transfer))
        color.transfer = AVCOL_TRC_UNSPECIFIED;
    if (color.matrix == AVCOL_SPC_RGB || color.matrix == AVCOL_SPC_RESERVED || !av_color_space_name(color.matrix))
        color.matrix = AVCOL_SPC_UNSPECIFIED;

    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(frame->format);
    if (about && (about->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL))) {
        color.matrix = color.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
        color.range = AVCOL_RANGE_MPEG;
    } else if (about && about->nb_components <= 2 && color.range == AVCOL_RANGE_UNSPECIFIED) {
        color.range = AVCOL_RANGE_JPEG; /* Grey. */
    }
    return color;
}

hb_colorimetry_t hb_colorimetry_or(hb_colorimetry_t color, hb_colorimetry_t fallback)
{
    if (color.primaries == AVCOL_PRI_UNSPECIFIED)
        color.primaries = fallback.primaries;
    if (color.transfer == AVCOL_TRC_UNSPECIFIED)
        color.transfer = fallback.transfer;
    if (color.matrix == AVCOL_SPC_UNSPECIFIED)
        color.matrix = fallback.matrix;
    if (color.range == AVCOL_RANGE_UNSPECIFIED)
        color.range = fallback.range;
    if (color.chroma_location == AVCHROMA_LOC_UNSPECIFIED)
        color.chroma_location = fallback.chroma_location;
    return color;
}

hb_colorimetry_t hb_colorimetry_guess(hb_colorimetry_t tags, int width, int height)
{
    hb_colorimetry_t usual = { AVCOL_PRI_BT709, AVCOL_TRC_BT709, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG, AVCHROMA_LOC_LEFT };
    bool is_standard_definition = width < 1280 && height <= 576;

    if (tags.primaries == AVCOL_PRI_BT2020 || tags.matrix == AVCOL_SPC_BT2020_NCL || hb_colorimetry_is_hdr(tags)) {
        usual.primaries = AVCOL_PRI_BT2020;
        usual.matrix = AVCOL_SPC_BT2020_NCL;
    } else if (is_standard_definition && tags.matrix != AVCOL_SPC_BT709) {
        usual.primaries = height == 576 || height == 288 ? AVCOL_PRI_BT470BG : AVCOL_PRI_SMPTE170M;
        usual.matrix = AVCOL_SPC_SMPTE170M;
    }
    return hb_colorimetry_or(tags, usual);
}

bool hb_colorimetry_equal(hb_colorimetry_t a, hb_colorimetry_t b)
{
    return a.primaries == b.primaries && a.transfer == b.transfer && a.matrix == b.matrix && a.range == b.range &&
           a.chroma_location == b.chroma_location;
}

/* False for a denominator of zero, too. */
static bool is_within(AVRational value, double most)
{
    return av_q2d(value) >= 0 && av_q2d(value) <= most;
}

void hb_hdr_drop_impossible(hb_hdr_t *hdr)
{
    AVMasteringDisplayMetadata *display = &hdr->display;
    for (int axis = 0; axis < 2; axis++) {
        for (int primary = 0; primary < 3; primary++)
            display->has_primaries &= is_within(display->display_primaries[primary][axis], 1);
        display->has_primaries &= is_within(display->white_point[axis], 1);
    }
    display->has_luminance &= is_within(display->max_luminance, MAX_DISPLAY_NITS) &&
                              is_within(display->min_luminance, av_q2d(display->max_luminance));
    if (hdr->light.MaxCLL > UINT16_MAX || hdr->light.MaxFALL > UINT16_MAX)
        hdr->light = (AVContentLightMetadata){ 0 };
}
