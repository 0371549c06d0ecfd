#include "libhb/codec/encoder/libav_context.h"

#include <libavutil/opt.h>

#include <math.h>
#include <stdlib.h>

static long chromaticity(AVRational value)
{
    return lround(av_q2d(value) * 50000);
}

static bool describe_grading(const hb_video_format_t *format, AVDictionary **settings)
{
    const AVMasteringDisplayMetadata *display = &format->hdr.display;
    const AVContentLightMetadata *light = &format->hdr.light;
    const AVRational *red = display->display_primaries[0], *green = display->display_primaries[1],
                     *blue = display->display_primaries[2], *white = display->white_point;
    bool ok = format->color.transfer != AVCOL_TRC_SMPTE2084 || hb_setting(settings, "hdr10-opt", "1");
    if (display->has_primaries && display->has_luminance)
        ok &= hb_setting(settings, "master-display", "G(%ld,%ld)B(%ld,%ld)R(%ld,%ld)WP(%ld,%ld)L(%lld,%lld)",
                         chromaticity(green[0]), chromaticity(green[1]), chromaticity(blue[0]), chromaticity(blue[1]),
                         chromaticity(red[0]), chromaticity(red[1]), chromaticity(white[0]), chromaticity(white[1]),
                         llround(av_q2d(display->max_luminance) * 10000),
                         llround(av_q2d(display->min_luminance) * 10000));
    if (light->MaxCLL > 0)
        ok &= hb_setting(settings, "max-cll", "%u,%u", light->MaxCLL, light->MaxFALL);
    return ok;
}

static bool set_rate_control(const hb_encoder_request_t *request, AVDictionary **settings)
{
    const hb_job_video_t *video = request->video;
    const hb_encoder_part_t *part = request->part;
    if (video->bitrate_kbps == 0)
        return hb_setting(settings, "crf", "%.2f", video->quality);
    return part->pass == HB_PASS_ONLY || (hb_setting(settings, "pass", "%d", part->pass == HB_PASS_FIRST ? 1 : 2) &&
                                          hb_setting(settings, "stats", "%s", part->statistics) &&
                                          hb_setting(settings, "slow-firstpass", "%d", !video->turbo));
}

static bool configure(const hb_encoder_request_t *request, AVCodecContext *context, AVDictionary **settings)
{
    const hb_job_video_t *video = request->video;
    const hb_video_format_t *format = request->format;
    void *wrapper = context->priv_data;
    bool ok = av_opt_set(wrapper, "preset", video->preset, 0) >= 0 && av_opt_set_int(wrapper, "forced-idr", 1, 0) >= 0;
    ok &= !video->tune || av_opt_set(wrapper, "tune", video->tune, 0) >= 0;
    ok &= !video->profile || av_opt_set(wrapper, "profile", video->profile, 0) >= 0;

    /* x265 refuses primaries that it has no name for. The container still states them. */
    if (context->color_primaries > AVCOL_PRI_SMPTE432)
        context->color_primaries = AVCOL_PRI_UNSPECIFIED;

    /* x265 writes its log to stderr or nowhere. */
    ok &= hb_setting(settings, "log-level", "none");
    /* libavcodec's count would be that of the frames in flight, which x265 derives from its pool. */
    context->thread_count = 0;
    ok &= request->part->threads == 0 || hb_setting(settings, "pools", "%d", request->part->threads);
    ok &= hb_setting(settings, "keyint", "%d", hb_max_keyint(format));
    ok &= hb_setting(settings, "min-keyint", "%d", hb_min_keyint(format));
    ok &= !video->inline_parameter_sets || hb_setting(settings, "repeat-headers", "1");
    ok &= !video->level || hb_setting(settings, "level-idc", "%c%c", video->level[0], video->level[2]);
    ok &= format->color.chroma_location <= AVCHROMA_LOC_LEFT ||
          hb_setting(settings, "chromaloc", "%d", (int)format->color.chroma_location - 1);
    return ok && describe_grading(format, settings) && set_rate_control(request, settings);
}

/* x265 crashes if its least keyframe interval is above its greatest. configure() has set both. */
static bool reconcile(AVDictionary **settings)
{
    const long most = strtol(av_dict_get(*settings, "keyint", NULL, 0)->value, NULL, 0);
    const long least = strtol(av_dict_get(*settings, "min-keyint", NULL, 0)->value, NULL, 0);
    return most < 0 || least <= most || hb_setting(settings, "min-keyint", "%ld", most / 2 + 1);
}

/* At a level, x265 applies its VBV limits. */
static const char *const whole_stream_settings[] = {
    "level",   "vbv",     "uhd",  "hrd",   "bitrate", "pass",  "stats", "zone", "qpfile", "analysis",  "csv",
    "intra-r", "intra_r", "dhdr", "dolby", "nalu",    "chunk", "total", "radl", "field",  "frame-dup", NULL,
};

static const hb_libav_encoder_t x265 = {
    .name = "libx265",
    .settings_name = "x265-params",
    .min_side = 16,
    .max_width = HB_MAX_SIDE,
    .max_height = HB_MAX_SIDE,
    .reorder_depth = 2,
    .configure = configure,
    .reconcile = reconcile,
    .reserved_settings = "input-res,input-csp,annexb,no-annexb",
    .keyint_setting = "keyint",
    .whole_stream_settings = whole_stream_settings,
    .traits = { .finds_scenes = true, .lookahead = 45, .references = 8, .width_in_x264s = 2 },
};

const hb_encoder_library_t hb_x265_library = { hb_libav_check, hb_libav_open, hb_libav_traits, &x265 };
