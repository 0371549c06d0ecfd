#include "libhb/job/video_encoders.h"

#include <libavutil/avstring.h>

#include <stddef.h>

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum {
    MP4 = 1 << HB_MUX_MP4,
    MKV = 1 << HB_MUX_MKV,
    WEBM = 1 << HB_MUX_WEBM,
};

static const char *const x26x_presets[] = { "ultrafast", "superfast", "veryfast", "faster",  "fast", "medium",
                                            "slow",      "slower",    "veryslow", "placebo", NULL };

static const hb_video_family_t x264 = {
    .library = HB_VIDEO_X264,
    .containers = MP4 | MKV,
    .presets = x26x_presets,
    .tunes = NAMES("film", "animation", "grain", "stillimage", "psnr", "ssim", "fastdecode", "zerolatency"),
    .levels = NAMES("auto", "1.0", "1b", "1.1", "1.2", "1.3", "2.0", "2.1", "2.2", "3.0", "3.1", "3.2", "4.0", "4.1",
                    "4.2", "5.0", "5.1", "5.2", "6.0", "6.1", "6.2"),
    .default_preset = "medium",
    .quality_name = "RF",
    .worst_quality = 51,
    .quality_step = 0.1,
    .has_two_passes = true,
    .codes_fields = true,
    .takes_nv12 = true,
};

static const hb_video_family_t x265 = {
    .library = HB_VIDEO_X265,
    .containers = MP4 | MKV,
    .presets = x26x_presets,
    .tunes = NAMES("psnr", "ssim", "grain", "zerolatency", "fastdecode", "animation"),
    .levels = NAMES("auto", "1.0", "2.0", "2.1", "3.0", "3.1", "4.0", "4.1", "5.0", "5.1", "5.2", "6.0", "6.1", "6.2"),
    .default_preset = "medium",
    .quality_name = "RF",
    .worst_quality = 51,
    .quality_step = 0.1,
    .has_two_passes = true,
};

static const hb_video_family_t svt_av1 = {
    .library = HB_VIDEO_SVT_AV1,
    .runs_alone = true,
    .containers = MP4 | MKV | WEBM,
    .presets = NAMES("12", "11", "10", "9", "8", "7", "6", "5", "4", "3", "2", "1", "0"),
    .tunes = NAMES("psnr", "fastdecode"),
    .levels = NAMES("auto", "2.0", "2.1", "2.2", "2.3", "3.0", "3.1", "3.2", "3.3", "4.0", "4.1", "4.2", "4.3", "5.0",
                    "5.1", "5.2", "5.3", "6.0", "6.1", "6.2", "6.3"),
    .default_preset = "5",
    .later_presets = NAMES("13", "-1"),
    .later_tunes = NAMES("vq", "ssim"),
    .quality_name = "RF",
    .worst_quality = 63,
    .quality_step = 1,
};

static const hb_video_family_t vp9 = {
    .library = HB_VIDEO_VP9,
    .containers = MP4 | MKV | WEBM,
    .presets = NAMES("veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow"),
    .default_preset = "medium",
    .quality_name = "CQ",
    .worst_quality = 63,
    .quality_step = 1,
    .has_two_passes = true,
};

static const char *const av1_profiles[] = { "auto", "main", NULL };

const hb_video_encoder_t hb_video_encoders[] = {
    { "svt_av1", "AV1 (SVT)", "AV1 (SVT)", 0x40810041, 0x40800041, 8, 0, av1_profiles, &svt_av1 },
    { "svt_av1_10bit", "AV1 10-bit (SVT)", "AV1 10-bit (SVT)", 0x40810042, 0x40800042, 10, 0, av1_profiles, &svt_av1 },
    { "x264", "H.264 (x264)", "H.264 (libx264)", 0x20400002, 0x10000, 8, 0,
      NAMES("auto", "baseline", "main", "high", "high422", "high444"), &x264 },
    { "x264_10bit", "H.264 10-bit (x264)", "H.264 10-bit (libx264)", 0x20400003, 0x20000, 10, 0,
      NAMES("auto", "high10", "high422", "high444"), &x264 },
    { "x265", "H.265 (x265)", "H.265 (libx265)", 0x10200004, 0x1000, 8, 0,
      NAMES("auto", "main", "mainstillpicture", "main444-8", "main444-intra"), &x265 },
    { "x265_10bit", "H.265 10-bit (x265)", "H.265 10-bit (libx265)", 0x10200005, 0x2000, 10, -12,
      NAMES("auto", "main10", "main10-intra", "main422-10", "main422-10-intra", "main444-10", "main444-10-intra"),
      &x265 },
    { "x265_12bit", "H.265 12-bit (x265)", "H.265 12-bit (libx265)", 0x10200006, 0x4000, 12, -24,
      NAMES("auto", "main12", "main12-intra", "main422-12", "main422-12-intra", "main444-12", "main444-12-intra"),
      &x265 },
    { "VP9", "VP9", "VP9 (libvpx)", 0x1000B, 0x80, 8, 0, NULL, &vp9 },
    { "VP9_10bit", "VP9 10-bit", "VP9 10-bit (libvpx)", 0x1000C, 0, 10, 0, NULL, &vp9 },
    { 0 },
};

const hb_video_encoder_t *hb_video_encoder_named(const char *name)
{
    for (const hb_video_encoder_t *encoder = hb_video_encoders; encoder->name; encoder++) {
        if (av_strcasecmp(name, encoder->name) == 0 || av_strcasecmp(name, encoder->title) == 0)
            return encoder;
    }
    return NULL;
}

const hb_video_encoder_t *hb_video_encoder_numbered(int number)
{
    for (const hb_video_encoder_t *encoder = hb_video_encoders; encoder->name && number != 0; encoder++) {
        if (number == encoder->number || number == encoder->other_number)
            return encoder;
    }
    return NULL;
}

const char *hb_mux_title(hb_mux_t mux)
{
    static const char *const titles[] = { [HB_MUX_MP4] = "MP4", [HB_MUX_MKV] = "MKV", [HB_MUX_WEBM] = "WebM" };
    return titles[mux];
}
