#include "libhb/codec/video_encoder.h"

#include "libhb/base/log.h"
#include "libhb/codec/encoder/library.h"

#include <libavcodec/avcodec.h>

#include <math.h>
#include <string.h>

#define KEYFRAME_SECONDS 10

static const hb_encoder_library_t *library_of(const hb_job_video_t *video)
{
    static const hb_encoder_library_t *const libraries[] = {
        [HB_VIDEO_X264] = &hb_x264_library,
        [HB_VIDEO_X265] = &hb_x265_library,
        [HB_VIDEO_SVT_AV1] = &hb_svt_av1_library,
        [HB_VIDEO_VP9] = &hb_vp9_library,
    };
    return libraries[video->encoder->family->library];
}

int hb_min_keyint(const hb_video_format_t *format)
{
    return HB_MAX(1, (int)lround(av_q2d(format->frame_rate)));
}

int hb_max_keyint(const hb_video_format_t *format)
{
    return KEYFRAME_SECONDS * hb_min_keyint(format);
}

void hb_count_picture(hb_tally_t *tally, int64_t pts, int64_t duration, AVRational time_base)
{
    tally->frames++;
    tally->encoded_us += av_rescale_q(duration, time_base, AV_TIME_BASE_Q);
    tally->end_us = HB_MAX(tally->end_us, av_rescale_q(pts + duration, time_base, AV_TIME_BASE_Q));
}

static void describe_pictures(const hb_video_format_t *format, AVCodecParameters *codec)
{
    codec->codec_type = AVMEDIA_TYPE_VIDEO;
    codec->format = hb_planar_pixel_format(format->depth);
    codec->width = format->width;
    codec->height = format->height;
    codec->sample_aspect_ratio = format->sar;
    if (format->interlace == HB_PROGRESSIVE)
        codec->field_order = AV_FIELD_PROGRESSIVE;
    else
        codec->field_order = format->interlace == HB_TOP_FIELD_FIRST ? AV_FIELD_TT : AV_FIELD_BB;
    codec->color_primaries = format->color.primaries;
    codec->color_trc = format->color.transfer;
    codec->color_space = format->color.matrix;
    codec->color_range = format->color.range;
    codec->chroma_location = format->color.chroma_location;
}

hb_status_t hb_video_encoder_open(const hb_job_video_t *video, const hb_video_format_t *format,
                                  const hb_encoder_part_t *part, hb_tally_t *tally, AVCodecParameters *codec,
                                  hb_work_t **work, hb_error_t *error)
{
    const hb_encoder_request_t request = { library_of(video), video, format, part };
    describe_pictures(format, codec);
    return request.library->open(&request, tally, codec, work, error);
}

/* Presets keep such settings from the encoder that they had before, and HandBrake runs them. */
static void warn_if_lacking(const hb_job_video_t *video, const char *const *names, const char *kind, const char *value)
{
    if (value && !names)
        hb_log(HB_LOG_WARNING, "%s has no %ss; '%s' is ignored", video->encoder->name, kind, value);
}

hb_status_t hb_video_encoder_check(const hb_job_video_t *video, const hb_video_format_t *format, hb_error_t *error)
{
    const hb_video_encoder_t *encoder = video->encoder;
    warn_if_lacking(video, encoder->family->tunes, "tune", video->tune);
    warn_if_lacking(video, encoder->profiles, "profile", video->profile);
    warn_if_lacking(video, encoder->family->levels, "level", video->level);
    if (video->two_pass && !encoder->family->has_two_passes)
        hb_log(HB_LOG_WARNING, "%s cannot make two passes through libavcodec; it makes one", encoder->name);
    const hb_encoder_request_t request = { library_of(video), video, format, &(hb_encoder_part_t){ .threads = 1 } };
    return request.library->check(&request, error);
}

hb_status_t hb_video_encoder_probe(const hb_job_video_t *video, const hb_video_format_t *format,
                                   AVCodecParameters *codec, hb_encoder_traits_t *traits, hb_error_t *error)
{
    const hb_encoder_part_t part = { .threads = 1, .stitchable = true };
    hb_work_t *work;
    HB_TRY(hb_video_encoder_open(video, format, &part, NULL, codec, &work, error));
    *traits = library_of(video)->traits(work);
    hb_work_close(&work);
    return HB_OK;
}

int hb_video_parameter_sets_size(const AVCodecParameters *codec)
{
    static const uint8_t hevc_message[] = { 0, 0, 1, 39 << 1, 1 };
    const uint8_t *message = codec->codec_id == AV_CODEC_ID_HEVC
                                 ? memmem(codec->extradata, codec->extradata_size, hevc_message, sizeof hevc_message)
                                 : NULL;
    return message ? (int)(message - codec->extradata) : codec->extradata_size;
}
