#include "libhb/codec/encoder/libav_context.h"

#include <math.h>
#include <string.h>

static bool set_effort(const char *preset, AVDictionary **settings)
{
    static const char *const by_speed[] = { "slower", "slow", "medium", "fast", "faster", "veryfast" };
    size_t speed = 0;
    while (speed < HB_COUNT(by_speed) && strcmp(preset, by_speed[speed]) != 0)
        speed++;
    const bool is_slowest = speed == HB_COUNT(by_speed);
    return hb_setting(settings, "deadline", is_slowest ? "best" : "good") &&
           hb_setting(settings, "cpu-used", "%zu", is_slowest ? 0 : speed);
}

static bool configure(const hb_encoder_request_t *request, AVCodecContext *context, AVDictionary **settings)
{
    const hb_job_video_t *video = request->video;
    (void)context;
    return set_effort(video->preset, settings) && hb_setting(settings, "row-mt", "1") &&
           (video->bitrate_kbps > 0 || hb_setting(settings, "crf", "%ld", lround(video->quality)));
}

static const char *const whole_stream_settings[] = {
    "b", "maxrate", "minrate", "bufsize", "rc_", "ts-", "level", NULL
};

static const hb_libav_encoder_t vp9 = {
    .name = "libvpx-vp9",
    .min_side = 2,
    .max_width = HB_MAX_SIDE,
    .max_height = HB_MAX_SIDE,
    .leaves_statistics = true,
    .configure = configure,
    .reserved_settings = "video-size,pixel-format,time-base,flags",
    .keyint_setting = "g",
    .whole_stream_settings = whole_stream_settings,
    .traits = { .lookahead = 25, .references = 4, .width_in_x264s = 1 },
};

const hb_encoder_library_t hb_vp9_library = { hb_libav_check, hb_libav_open, hb_libav_traits, &vp9 };
