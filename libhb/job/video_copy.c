#include "libhb/job/video_copy.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/job/filter/spec.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

#define NEEDS_ENCODER " needs the video to be encoded, not copied; drop it, or choose an encoder"

static const hb_video_family_t no_family = {
    .containers = 1 << HB_MUX_MP4 | 1 << HB_MUX_MKV | 1 << HB_MUX_WEBM,
    .default_preset = "",
    .codes_fields = true,
};

const hb_video_encoder_t hb_video_copy = { .name = "copy", .title = "copy", .depth = 8, .family = &no_family };

bool hb_preset_key_needs_encoder(const char *key)
{
    static const char *const stems[] = { "Picture",
                                         "Video",
                                         "DownshiftBlurPreset",
                                         "DownshiftBlurCustom",
                                         "DownshiftStretchContrastPreset",
                                         "DownshiftStretchContrastCustom",
                                         "DownshiftLut",
                                         "DownshiftDeinterlace",
                                         "DownshiftScaler",
                                         "DownshiftCropThresholdPixels",
                                         "DownshiftCropThresholdFrames",
                                         "DownshiftTargetSize",
                                         "InlineParameterSets",
                                         "AlignAVStart" };
    for (size_t i = 0; i < HB_COUNT(stems); i++) {
        if (av_strstart(key, stems[i], NULL))
            return strcmp(key, "VideoEncoder") != 0;
    }
    return false;
}

static void reject_if(const hb_fields_t *fields, bool is_asked, const char *key, const char *what)
{
    if (is_asked)
        hb_field_reject(fields, key, "%s" NEEDS_ENCODER, what);
}

static hb_status_t fail_if(bool is_asked, const char *key, const char *what, hb_error_t *error)
{
    return is_asked ? hb_fail(error, HB_ERR_INVALID, "%s: %s" NEEDS_ENCODER, key, what) : HB_OK;
}

/* NULL if there is none. Comb detection only steers a deinterlacer, so it is named last. */
static const hb_filter_spec_t *first_filter(const hb_job_t *job)
{
    const hb_filter_spec_t *found = NULL;
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++) {
        if (hb_filter_is_on(*spec, &job->picture.filters) && (!found || found == &hb_comb_detect_spec))
            found = *spec;
    }
    return found;
}

static const char *preset_key_of(const hb_fields_t *fields, const hb_filter_spec_t *spec)
{
    const hb_filter_slot_t *slot = spec->slot;
    if (!slot)
        return spec == &hb_lut_spec ? "DownshiftLut" : "VideoGrayScale";
    if (spec == &hb_pad_spec && !hb_field_text(fields, slot->custom, NULL))
        return "PicturePadMode";
    return slot->selector ? slot->selector : slot->preset ? slot->preset : slot->custom;
}

static void reject_filter(const hb_fields_t *fields, const char *key, const hb_filter_spec_t *spec)
{
    hb_field_reject(fields, key, "the %s filter" NEEDS_ENCODER, spec->name);
}

static bool cuts_anything(hb_crop_t crop)
{
    return crop.top || crop.bottom || crop.left || crop.right;
}

static void settle_burning(const hb_fields_t *fields, hb_subtitle_rules_t *rules)
{
    const char *what = "burning subtitles in";
    reject_if(fields, !rules->burn_is_habit && (rules->burned || rules->habits.foreign), "DownshiftSubtitleBurned",
              what);
    for (int i = 0; i < rules->file_count; i++) {
        const bool is_srt = i < hb_field_length(fields, "DownshiftSrtFiles");
        reject_if(fields, rules->files[i].burn, is_srt ? "DownshiftSrtBurned" : "DownshiftSsaBurned", what);
    }
    rules->habits = (hb_burn_habits_t){ 0 };
    rules->burned = 0;
}

void hb_video_copy_settle_preset(const hb_fields_t *fields, hb_preset_t *preset)
{
    hb_job_t *job = preset->job;
    const hb_filter_spec_t *filter = first_filter(job);
    if (filter)
        reject_filter(fields, preset_key_of(fields, filter), filter);
    reject_if(fields, preset->crop_mode == HB_CROP_CUSTOM && cuts_anything(preset->crop), "PictureCropMode", "a crop");
    reject_if(fields, preset->geometry.anamorphic == HB_PAR_CUSTOM, "PicturePAR", "a new pixel aspect");
    reject_if(fields, preset->geometry.itu_par, "PictureItuPAR", "a new pixel aspect");
    reject_if(fields, job->video.rate_mode == HB_RATE_CONSTANT, "VideoFramerateMode", "a constant frame rate");
    reject_if(fields, job->video.inline_parameter_sets, "InlineParameterSets", "repeating the parameter sets");
    reject_if(fields, job->video.target_bytes > 0, "DownshiftTargetSize", "a target size");
    settle_burning(fields, &preset->subtitles);

    preset->scan.flags &= ~HB_SCAN_FIND_CROP;
    preset->wanted_dynamic_hdr = 0;
    job->picture.deinterlace = job->align_av_start = false;
}

void hb_video_copy_settle_job(const hb_fields_t *root, hb_job_t *job)
{
    const hb_filter_spec_t *filter = first_filter(job);
    if (filter)
        reject_filter(root, "Filters.FilterList", filter);
    reject_if(root, cuts_anything(job->picture.crop), "Filters.FilterList", "a crop");
    reject_if(root, job->video.rate_mode == HB_RATE_CONSTANT, "Filters.FilterList", "a constant frame rate");
    reject_if(root, job->video.inline_parameter_sets, "Destination.InlineParameterSets",
              "repeating the parameter sets");
    reject_if(root, job->video.target_bytes > 0, "Video.TargetSize", "a target size");
    reject_if(root, job->subtitle_search.burn, "Subtitle.Search.Burn", "burning subtitles in");
    for (int i = 0; i < job->subtitle_count; i++)
        reject_if(root, job->subtitles[i].burn, "Subtitle.SubtitleList", "burning subtitles in");
    job->picture.deinterlace = job->align_av_start = false;
}

static bool takes_codec(hb_mux_t mux, const hb_title_video_t *video)
{
    const enum AVCodecID codec = video->track.codec->codec_id;
    if (mux == HB_MUX_WEBM)
        return codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9 || codec == AV_CODEC_ID_AV1;
    /* What these packets mean is told by the container that they came from. */
    if (codec == AV_CODEC_ID_RAWVIDEO || codec == AV_CODEC_ID_GIF || video->pixel_format == AV_PIX_FMT_PAL8)
        return false;
    const AVOutputFormat *format = av_guess_format(mux == HB_MUX_MP4 ? "mp4" : "matroska", NULL, NULL);
    return avformat_query_codec(format, codec, FF_COMPLIANCE_UNOFFICIAL) == 1;
}

static bool takes_orientation(hb_mux_t mux, const hb_title_video_t *video)
{
    const hb_orientation_t turn = video->orientation;
    return mux == HB_MUX_MP4 || HB_MATROSKA_KEEPS_ROTATION || !(turn.transpose || turn.flip_x || turn.flip_y);
}

static hb_status_t check_container(hb_mux_t mux, const hb_title_t *title, const char *key, hb_error_t *error)
{
    const hb_title_video_t *video = &title->video;
    if (takes_codec(mux, video) && takes_orientation(mux, video))
        return HB_OK;

    char others[32] = "";
    for (hb_mux_t other = HB_MUX_MP4; other <= HB_MUX_WEBM; other++) {
        if (takes_codec(other, video) && takes_orientation(other, video))
            av_strlcatf(others, sizeof others, "%s or ", hb_mux_title(other));
    }
    if (takes_codec(mux, video))
        return hb_fail(error, HB_ERR_INVALID,
                       "%s: the source is stored turned or mirrored, which %s cannot say before FFmpeg 6.1; "
                       "choose %san encoder",
                       key, hb_mux_title(mux), others);
    return hb_fail(error, HB_ERR_INVALID, "%s: %s cannot hold a copy of the source's %s video; choose %san encoder",
                   key, hb_mux_title(mux), avcodec_get_name(video->track.codec->codec_id), others);
}

/* A peak is a limit, which a source may keep already. */
static bool drops_frames(const hb_job_video_t *video, const hb_title_video_t *source)
{
    return video->rate.num > 0 && av_cmp_q(source->frame_rate, video->rate) > 0;
}

static bool changes_standard(hb_colorimetry_t asked, hb_colorimetry_t source)
{
    const hb_colorimetry_t result = hb_colorimetry_or(asked, source);
    return result.primaries != source.primaries || result.transfer != source.transfer || result.matrix != source.matrix;
}

static bool changes_range(hb_colorimetry_t asked, hb_colorimetry_t source)
{
    return hb_colorimetry_or(asked, source).range != source.range;
}

/* An odd side counts as either of its neighbours, since jobs have only even ones. */
static bool changes_side(int asked, int source)
{
    return asked && abs(asked - source) > source % 2;
}

hb_status_t hb_video_copy_check_preset(const hb_preset_t *preset, const hb_title_t *title, hb_error_t *error)
{
    const hb_title_video_t *source = &title->video;
    const hb_geometry_rules_t *rules = &preset->geometry;
    const hb_job_video_t *video = &preset->job->video;
    const char *size = "a new size";
    HB_TRY(fail_if(changes_side(rules->width, source->width), "PictureForceWidth", size, error));
    HB_TRY(fail_if(changes_side(rules->height, source->height), "PictureForceHeight", size, error));
    HB_TRY(fail_if(rules->max_width && rules->max_width < source->width, "PictureWidth", size, error));
    HB_TRY(fail_if(rules->max_height && rules->max_height < source->height, "PictureHeight", size, error));
    HB_TRY(fail_if(rules->modulus > 2 && (source->width % rules->modulus || source->height % rules->modulus),
                   "PictureModulus", size, error));
    HB_TRY(fail_if(rules->anamorphic == HB_PAR_NONE && source->sar.num != source->sar.den, "PicturePAR", size, error));
    HB_TRY(fail_if(drops_frames(video, source), "VideoFramerate", "a lower frame rate", error));
    HB_TRY(fail_if(changes_standard(video->color, source->color), "VideoColorMatrixCodeOverride",
                   "another colour standard", error));
    HB_TRY(fail_if(changes_range(video->color, source->color), "VideoColorRange", "another colour range", error));
    return check_container(preset->job->mux, title, "VideoEncoder", error);
}

hb_status_t hb_video_copy_check_job(const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    const hb_title_video_t *source = &title->video;
    const hb_job_picture_t *picture = &job->picture;
    HB_TRY(fail_if(changes_side(picture->width, source->width) || changes_side(picture->height, source->height),
                   "Filters.FilterList", "a new size", error));
    HB_TRY(fail_if(picture->sar.num && av_cmp_q(picture->sar, hb_sar_storable(source->sar.num, source->sar.den)), "PAR",
                   "a new pixel aspect", error));
    HB_TRY(fail_if(drops_frames(&job->video, source), "Filters.FilterList", "a lower frame rate", error));
    HB_TRY(fail_if(changes_standard(job->video.color, source->color) || changes_range(job->video.color, source->color),
                   "Video", "a change of colours", error));
    return check_container(job->mux, title, "Video.Encoder", error);
}
