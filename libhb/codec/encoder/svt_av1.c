#include "libhb/codec/encoder/libav_context.h"

#include <libavutil/avstring.h>

#include <math.h>
#include <stdlib.h>

#define MAX_FRAME_RATE 240

/* SVT-AV1 writes its log to stderr unless the environment says otherwise, and the environment is safe to change only
 * before there are threads. A user's own setting stands. */
__attribute__((constructor)) static void silence_svt(void)
{
    setenv("SVT_LOG", "-1", 0); /* NOLINT(concurrency-mt-unsafe) */
}

static bool describe_grading(const hb_hdr_t *hdr, AVDictionary **settings)
{
    const AVMasteringDisplayMetadata *display = &hdr->display;
    const AVRational *red = display->display_primaries[0], *green = display->display_primaries[1],
                     *blue = display->display_primaries[2], *white = display->white_point;
    bool ok =
        hdr->light.MaxCLL == 0 || hb_setting(settings, "content-light", "%u,%u", hdr->light.MaxCLL, hdr->light.MaxFALL);
    if (display->has_primaries && display->has_luminance)
        ok &= hb_setting(settings, "mastering-display", "G(%f,%f)B(%f,%f)R(%f,%f)WP(%f,%f)L(%f,%f)", av_q2d(green[0]),
                         av_q2d(green[1]), av_q2d(blue[0]), av_q2d(blue[1]), av_q2d(red[0]), av_q2d(red[1]),
                         av_q2d(white[0]), av_q2d(white[1]), av_q2d(display->max_luminance),
                         av_q2d(display->min_luminance));
    return ok;
}

static bool has_tune(const hb_job_video_t *video, const char *tune)
{
    return video->tune && av_match_name(tune, video->tune);
}

static bool configure(const hb_encoder_request_t *request, AVCodecContext *context, AVDictionary **settings)
{
    const hb_job_video_t *video = request->video;
    const enum AVChromaLocation siting = request->format->color.chroma_location;
    if (av_q2d(context->framerate) > MAX_FRAME_RATE) {
        /* It spends its bit rate by the frame. */
        context->bit_rate = llround((double)context->bit_rate * MAX_FRAME_RATE / av_q2d(context->framerate));
        context->framerate = (AVRational){ MAX_FRAME_RATE, 1 };
    }

    bool ok = hb_setting(settings, "preset", "%s", video->preset);
    /* HandBrake's default is for the eye, not for a metric. */
    ok &= hb_setting(settings, "tune", "%d", has_tune(video, "ssim") ? 2 : has_tune(video, "psnr"));
    ok &= !has_tune(video, "fastdecode") || hb_setting(settings, "fast-decode", "1");
    ok &= !video->level || hb_setting(settings, "level", "%c%c", video->level[0], video->level[2]);
    /* Its scale starts at 1. */
    ok &= video->bitrate_kbps > 0 || hb_setting(settings, "crf", "%ld", HB_MAX(1, lround(video->quality)));
    ok &= request->part->threads == 0 || hb_setting(settings, "lp", "%d", request->part->threads);
    if (siting == AVCHROMA_LOC_LEFT || siting == AVCHROMA_LOC_TOPLEFT)
        ok &= hb_setting(settings, "chroma-sample-position", "%s", siting == AVCHROMA_LOC_LEFT ? "left" : "topleft");
    return ok && describe_grading(&request->format->hdr, settings);
}

static const char *const whole_stream_settings[] = { "rc", "tbr", "mbr", "pass", "stats", "resize", "sframe", NULL };

static const hb_libav_encoder_t svt_av1 = {
    .name = "libsvtav1",
    .settings_name = "svtav1-params",
    .min_side = 64,
    .max_width = 16384,
    .max_height = 8704,
    .needs_a_picture = true,
    .ignores_picture_type = true,
    .configure = configure,
    .reserved_settings = "w,width,h,height,input-depth,color-format",
    .keyint_setting = "keyint",
    .whole_stream_settings = whole_stream_settings,
    .traits = { .lookahead = 150, .references = 20 },
};

const hb_encoder_library_t hb_svt_av1_library = { hb_libav_check, hb_libav_open, hb_libav_traits, &svt_av1 };
