#include "libhb/filter/color/map.h"

#include "libhb/filter/color/transfer.h"

#include <math.h>

#define DEFAULT_PEAK_NITS 1000
#define LEAST_PEAK_NITS   100 /* Less is a placeholder, or in the wrong unit. */

/* The primaries of SD and HD television differ so little that players show them alike. */
static enum AVColorPrimaries primaries_family(enum AVColorPrimaries primaries)
{
    const bool is_sd =
        primaries == AVCOL_PRI_BT470BG || primaries == AVCOL_PRI_SMPTE170M || primaries == AVCOL_PRI_SMPTE240M;
    return is_sd ? AVCOL_PRI_BT709 : primaries;
}

/* Primaries and a transfer that the user names are converted exactly, however slight the change. */
static hb_colorimetry_t essentials(hb_colorimetry_t color, hb_colorimetry_t named)
{
    return (hb_colorimetry_t){
        .primaries = named.primaries != AVCOL_PRI_UNSPECIFIED ? color.primaries : primaries_family(color.primaries),
        .transfer = hb_transfer_family(color.transfer, named.transfer != AVCOL_TRC_UNSPECIFIED),
        .matrix = color.matrix == AVCOL_SPC_BT470BG ? AVCOL_SPC_SMPTE170M : color.matrix,
        .range = color.range,
    };
}

int hb_peak_nits(hb_colorimetry_t color, const hb_hdr_t *hdr)
{
    if (color.transfer == AVCOL_TRC_ARIB_STD_B67)
        return (int)HB_HLG_NITS;

    /* Nothing brighter than the mastering display was seen by whoever graded the picture. */
    const double stated[] = { hdr->light.MaxCLL, hdr->display.has_luminance ? av_q2d(hdr->display.max_luminance) : 0 };
    double peak = INFINITY;
    for (size_t i = 0; i < HB_COUNT(stated); i++)
        if (stated[i] >= LEAST_PEAK_NITS && stated[i] <= HB_PQ_NITS)
            peak = fmin(peak, stated[i]);
    return isinf(peak) ? DEFAULT_PEAK_NITS : (int)lrint(peak);
}

hb_colorimetry_t hb_colorspace_named(const hb_colorspace_settings_t *settings)
{
    if (!settings->on)
        return (hb_colorimetry_t){ AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED, AVCOL_SPC_UNSPECIFIED,
                                   AVCOL_RANGE_UNSPECIFIED, AVCHROMA_LOC_UNSPECIFIED };
    return (hb_colorimetry_t){ settings->primaries, settings->transfer, settings->matrix, settings->range,
                               AVCHROMA_LOC_UNSPECIFIED };
}

hb_color_map_t hb_color_map(hb_colorimetry_t from, const hb_hdr_t *hdr, const hb_video_format_t *output,
                            const hb_colorspace_settings_t *settings, const hb_cube_t *cube)
{
    const hb_colorimetry_t named = hb_colorspace_named(settings);
    return (hb_color_map_t){
        .cube = cube,
        .from = essentials(from, named),
        .to = essentials(output->color, named),
        .grid = hb_colorimetry_is_hdr(from) ? HB_COLOR_GRID_HDR : HB_COLOR_GRID_EVEN,
        .depth = output->depth,
        .peak_nits = hb_peak_nits(from, hdr),
        .tonemap = settings->on ? settings->tonemap : HB_TONEMAP_AUTO,
        .param = settings->on ? (float)settings->param : 0,
        .desat = settings->on ? (float)settings->desat : 0,
    };
}

bool hb_color_map_is_needed(const hb_color_map_t *map)
{
    hb_colorimetry_t from = map->from;
    from.range = map->to.range;
    return map->cube || !hb_colorimetry_equal(from, map->to);
}
