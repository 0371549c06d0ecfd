#include "libhb/filter/color/output.h"

#include "libhb/base/error.h"
#include "libhb/base/log.h"
#include "libhb/filter/color/map.h"

#include <libavutil/pixdesc.h>

static bool players_show(enum AVColorSpace matrix)
{
    return hb_ycbcr_matrix_is_known(matrix) && matrix != AVCOL_SPC_YCGCO && matrix != AVCOL_SPC_CHROMA_DERIVED_NCL;
}

/* Hable is the default curve, so it is a request only where the filter has nothing else to do. */
static bool names_tone_mapping(const hb_colorspace_settings_t *filter)
{
    const bool converts = filter->primaries != AVCOL_PRI_UNSPECIFIED || filter->matrix != AVCOL_SPC_UNSPECIFIED ||
                          filter->range != AVCOL_RANGE_UNSPECIFIED;
    return filter->on && (filter->tonemap != HB_TONEMAP_HABLE || filter->desat > 0 || !converts);
}

static hb_status_t check_filter(const hb_colorspace_settings_t *filter, int depth, hb_error_t *error)
{
    const hb_colorimetry_t named = hb_colorspace_named(filter);
    if (depth == 8 && hb_colorimetry_is_hdr(named))
        return hb_fail(error, HB_ERR_INVALID,
                       "colorspace: the transfer %s is HDR, which needs a 10-bit encoder, such as -e x264_10bit",
                       av_color_transfer_name(named.transfer));
    if (!filter->on || filter->param == 0)
        return HB_OK;
    if (filter->tonemap == HB_TONEMAP_AUTO || filter->tonemap == HB_TONEMAP_NONE || filter->tonemap == HB_TONEMAP_HABLE)
        hb_log(HB_LOG_WARNING, "colorspace: param is ignored; only clip, linear, gamma, reinhard and mobius take one");
    if ((filter->tonemap == HB_TONEMAP_REINHARD || filter->tonemap == HB_TONEMAP_MOBIUS) && filter->param >= 1)
        return hb_fail(error, HB_ERR_INVALID, "colorspace: param must be below 1 for reinhard and mobius");
    return HB_OK;
}

static hb_colorimetry_t output_color(const hb_job_t *job, hb_colorimetry_t source)
{
    /* Limited range and left-sited chroma are what every player gets right. */
    const hb_colorimetry_t bt709 = { AVCOL_PRI_BT709, AVCOL_TRC_BT709, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG,
                                     AVCHROMA_LOC_LEFT };
    const hb_colorspace_settings_t *filter = &job->picture.filters.colorspace;
    const hb_colorimetry_t named = hb_colorspace_named(filter);
    hb_colorimetry_t usual = { source.primaries, source.transfer, source.matrix, bt709.range, bt709.chroma_location };
    hb_colorimetry_t asked = job->video.color;

    /* Eight bits are too few for HDR, whoever asks for it. */
    if (job->video.encoder->depth == 8 && hb_colorimetry_is_hdr(hb_colorimetry_or(asked, usual))) {
        asked.primaries = bt709.primaries;
        asked.transfer = bt709.transfer;
        asked.matrix = bt709.matrix;
    }
    asked = hb_colorimetry_or(named, asked);
    const bool wants_sdr =
        asked.transfer == AVCOL_TRC_UNSPECIFIED ? names_tone_mapping(filter) : !hb_colorimetry_is_hdr(asked);
    if (hb_colorimetry_is_hdr(source) && wants_sdr)
        usual = bt709;

    hb_colorimetry_t color = hb_colorimetry_or(asked, usual);
    if (!players_show(color.matrix))
        color.matrix = color.primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    return color;
}

static void log_color(const hb_job_t *job, const hb_title_video_t *source, const hb_video_format_t *output)
{
    const hb_colorspace_settings_t *filter = &job->picture.filters.colorspace;
    const hb_colorimetry_t from = source->color, to = output->color, asked = job->video.color;
    const hb_color_map_t map = hb_color_map(from, &source->hdr, output, filter, NULL);
    if (!hb_ycbcr_matrix_is_known(from.matrix))
        hb_log(HB_LOG_WARNING, "the source's matrix, %s, is read as ordinary Y'CbCr, so its colours will be off",
               av_color_space_name(from.matrix));
    if (filter->on && asked.matrix != AVCOL_SPC_UNSPECIFIED && asked.matrix != to.matrix)
        hb_log(HB_LOG_WARNING, "the colorspace filter overrules the colour matrix %s",
               av_color_space_name(asked.matrix));

    if (hb_colorimetry_is_hdr(from) && !hb_colorimetry_is_hdr(to))
        hb_log(HB_LOG_INFO, "Colour: tone mapping %s of up to %d cd/m2 to SDR%s",
               from.transfer == AVCOL_TRC_SMPTE2084 ? "HDR10" : "HLG", map.peak_nits,
               output->depth == 8 && !filter->on ? "; -e x264_10bit keeps HDR" : "");
    else if (hb_color_map_is_needed(&map))
        hb_log(HB_LOG_INFO, "Colour: the output has primaries %s, transfer %s, matrix %s; %s",
               av_color_primaries_name(to.primaries), av_color_transfer_name(to.transfer),
               av_color_space_name(to.matrix),
               source->color_guessed && !filter->on ? "the source is converted only where it is tagged otherwise"
                                                    : "the source is converted");
}

hb_status_t hb_choose_output_color(const hb_job_t *job, const hb_title_video_t *source, hb_video_format_t *format,
                                   hb_error_t *error)
{
    HB_TRY(check_filter(&job->picture.filters.colorspace, format->depth, error));
    format->color = output_color(job, source->color);
    if (hb_colorimetry_is_hdr(format->color) && format->color.transfer == source->color.transfer)
        format->hdr = source->hdr;
    log_color(job, source, format);
    return HB_OK;
}
