#include "libhb/filter/output_format.h"

#include "libhb/base/log.h"
#include "libhb/filter/color/dolby_vision.h"
#include "libhb/filter/color/map.h"
#include "libhb/filter/color/space.h"
#include "libhb/filter/deinterlace.h"

#include <libavutil/pixdesc.h>

static bool players_show(enum AVColorSpace matrix)
{
    return hb_ycbcr_matrix_is_known(matrix) && matrix != AVCOL_SPC_YCGCO && matrix != AVCOL_SPC_CHROMA_DERIVED_NCL;
}

static hb_colorimetry_t output_color(const hb_job_video_t *video, hb_colorimetry_t source)
{
    /* Limited range and left-sited chroma are what every player gets right. */
    const hb_colorimetry_t bt709 = { AVCOL_PRI_BT709, AVCOL_TRC_BT709, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG,
                                     AVCHROMA_LOC_LEFT };
    hb_colorimetry_t usual = { source.primaries, source.transfer, source.matrix, bt709.range, bt709.chroma_location };
    hb_colorimetry_t asked = video->color;

    /* Eight bits are too few for HDR, whoever asks for it. */
    if (video->depth == 8 && hb_colorimetry_is_hdr(hb_colorimetry_or(asked, usual))) {
        asked.primaries = bt709.primaries;
        asked.transfer = bt709.transfer;
        asked.matrix = bt709.matrix;
    }
    if (hb_colorimetry_is_hdr(source) && !hb_colorimetry_is_hdr(hb_colorimetry_or(asked, usual)))
        usual = bt709;

    hb_colorimetry_t color = hb_colorimetry_or(asked, usual);
    if (!players_show(color.matrix))
        color.matrix = color.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    return color;
}

static void log_color(const hb_title_video_t *source, const hb_video_format_t *output)
{
    const hb_colorimetry_t from = source->color, to = output->color;
    if (!hb_ycbcr_matrix_is_known(from.matrix))
        hb_log(HB_LOG_WARNING, "the source's matrix, %s, is read as ordinary Y'CbCr, so its colours will be off",
               av_color_space_name(from.matrix));

    if (hb_colorimetry_is_hdr(from) && !hb_colorimetry_is_hdr(to))
        hb_log(HB_LOG_INFO, "Colour: tone mapping %s of up to %d cd/m2 to SDR%s",
               from.transfer == AVCOL_TRC_SMPTE2084 ? "HDR10" : "HLG", hb_peak_nits(from, &source->hdr),
               output->depth == 8 ? "; -e x264_10bit keeps HDR" : "");
    else if (hb_color_map_is_needed(from, to))
        hb_log(HB_LOG_INFO, "Colour: the output has primaries %s, transfer %s, matrix %s; %s",
               av_color_primaries_name(to.primaries), av_color_transfer_name(to.transfer),
               av_color_space_name(to.matrix),
               source->color_guessed ? "the source is converted only where it is tagged otherwise"
                                     : "the source is converted");
}

static hb_interlace_t output_interlace(const hb_job_picture_t *picture, const hb_title_video_t *source)
{
    if (source->interlace == HB_PROGRESSIVE || picture->deinterlace)
        return HB_PROGRESSIVE;

    const hb_crop_t crop = picture->crop;
    const char *obstacle = NULL;
    if (source->orientation.transpose)
        obstacle = "it is turned on its side";
    else if (picture->height != source->height - crop.top - crop.bottom)
        obstacle = "its height is scaled";
    else if (picture->height % 4 != 0)
        obstacle = "H.264 needs a height that is a multiple of 4 for that";
    if (obstacle) {
        hb_log(HB_LOG_WARNING, "the picture is not deinterlaced, and cannot stay marked as interlaced: %s", obstacle);
        return HB_PROGRESSIVE;
    }

    const int stored_top_row = source->orientation.flip_y ? source->height - 1 - crop.top : crop.top;
    const bool top_first = (source->interlace == HB_TOP_FIELD_FIRST) == (stored_top_row % 2 == 0);
    return top_first ? HB_TOP_FIELD_FIRST : HB_BOTTOM_FIELD_FIRST;
}

hb_status_t hb_picture_output_format(const hb_job_t *job, const hb_title_t *title, hb_video_format_t *format,
                                     hb_error_t *error)
{
    const hb_title_video_t *source = &title->video;
    HB_TRY(hb_dolby_vision_check_track(source, error));

    *format = (hb_video_format_t){
        .width = job->picture.width,
        .height = job->picture.height,
        .depth = job->video.depth,
        .sar = job->picture.sar,
        .color = output_color(&job->video, source->color),
        .interlace = output_interlace(&job->picture, source),
    };
    if (hb_colorimetry_is_hdr(format->color) && format->color.transfer == source->color.transfer)
        format->hdr = source->hdr;

    log_color(source, format);
    if (job->picture.deinterlace && source->interlace != HB_PROGRESSIVE)
        hb_log_deinterlacing(source->interlace);
    return HB_OK;
}
