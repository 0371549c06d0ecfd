#include "libhb/job/preset.h"

#include "libhb/job/choices.h"
#include "libhb/job/filter/preset_keys.h"
#include "libhb/job/video_copy.h"
#include "libhb/job/video_settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Of the keys that start with Downshift. */
#define FORMAT_VERSION 1

static void check_version(const hb_fields_t *fields)
{
    int version = hb_field_int(fields, "DownshiftVersion", 1, INT_MAX, FORMAT_VERSION);
    if (version > FORMAT_VERSION)
        hb_field_reject(fields, "DownshiftVersion",
                        "this preset has format %d and needs a newer Downshift; this one reads up to format %d",
                        version, FORMAT_VERSION);
}

static int read_size(const hb_fields_t *fields, const char *key)
{
    return hb_field_int(fields, key, 0, HB_MAX_SIDE, 0);
}

static void read_crop(const hb_fields_t *fields, hb_preset_t *preset)
{
    static const hb_choice_t modes[] = {
        { "auto", HB_CROP_AUTO },
        { "conservative", HB_CROP_CONSERVATIVE },
        { "none", HB_CROP_NONE },
        { "custom", HB_CROP_CUSTOM },
        { "0", HB_CROP_AUTO },
        { "1", HB_CROP_CONSERVATIVE },
        { "2", HB_CROP_NONE },
        { "3", HB_CROP_CUSTOM },
        { 0 },
    };
    preset->crop_mode = hb_field_choice(fields, "PictureCropMode", modes, HB_CROP_AUTO);
    preset->crop.top = read_size(fields, "PictureTopCrop");
    preset->crop.bottom = read_size(fields, "PictureBottomCrop");
    preset->crop.left = read_size(fields, "PictureLeftCrop");
    preset->crop.right = read_size(fields, "PictureRightCrop");
}

static void read_scan(const hb_fields_t *fields, hb_preset_t *preset)
{
    /* The second item asks to store the previews, which only a window would show. */
    hb_fields_t count = hb_fields_at(fields, 0), store = hb_fields_at(fields, 1);
    hb_field_bool(&store, "DownshiftPreviews", false);

    hb_scan_params_t *scan = &preset->scan;
    scan->flags =
        preset->crop_mode == HB_CROP_AUTO || preset->crop_mode == HB_CROP_CONSERVATIVE ? HB_SCAN_FIND_CROP : 0;
    scan->previews = hb_field_int(&count, "DownshiftPreviews", 1, HB_MAX_PREVIEWS, HB_USUAL_PREVIEWS);
    scan->crop_threshold_pixels = read_size(fields, "DownshiftCropThresholdPixels");
    scan->crop_threshold_frames = hb_field_int(fields, "DownshiftCropThresholdFrames", 0, HB_MAX_PREVIEWS, 0);
}

/* As in HandBrake, an unknown word means loose. */
static hb_anamorphic_t read_anamorphic(const hb_fields_t *fields)
{
    static const hb_choice_t modes[] = {
        { "auto", HB_PAR_AUTO },
        { "off", HB_PAR_NONE },
        { "strict", HB_PAR_STRICT },
        { "loose", HB_PAR_LOOSE },
        { "custom", HB_PAR_CUSTOM },
        { "0", HB_PAR_NONE },
        { "1", HB_PAR_STRICT },
        { "2", HB_PAR_LOOSE },
        { "3", HB_PAR_CUSTOM },
        { "4", HB_PAR_AUTO },
        { 0 },
    };
    for (const hb_choice_t *mode = modes; mode->name; mode++) {
        if (hb_field_is(fields, "PicturePAR", mode->name))
            return mode->value;
    }
    if (json_is_string(json_object_get(fields->object, "PicturePAR")) && hb_field_text(fields, "PicturePAR", NULL))
        return HB_PAR_LOOSE;
    return hb_field_choice(fields, "PicturePAR", modes, HB_PAR_AUTO);
}

static void read_geometry(const hb_fields_t *fields, hb_geometry_rules_t *rules)
{
    static const hb_choice_t moduli[] = { { "2", 2 }, { "4", 4 }, { "8", 8 }, { "16", 16 }, { 0 } };

    rules->anamorphic = read_anamorphic(fields);
    rules->itu_par = hb_field_bool(fields, "PictureItuPAR", false);
    rules->width = read_size(fields, "PictureForceWidth");
    rules->height = read_size(fields, "PictureForceHeight");
    rules->max_width = read_size(fields, "PictureWidth");
    rules->max_height = read_size(fields, "PictureHeight");
    rules->modulus = hb_field_choice(fields, "PictureModulus", moduli, 2);
    rules->use_maximum_size = hb_field_bool(fields, "PictureUseMaximumSize", true);
    rules->allow_upscaling = hb_field_bool(fields, "PictureAllowUpscaling", false);
    rules->keep_display_aspect = hb_field_bool(fields, "PictureKeepRatio", true);
    if (rules->anamorphic == HB_PAR_CUSTOM) {
        rules->sar.num = hb_field_int(fields, "PicturePARWidth", 1, HB_MAX_SAR_TERM, 853);
        rules->sar.den = hb_field_int(fields, "PicturePARHeight", 1, HB_MAX_SAR_TERM, 720);
        rules->display_width = hb_field_int(fields, "PictureDARWidth", 0, HB_MAX_SAR_TERM, 0);
    }
}

static void read_filters(const hb_fields_t *fields, hb_preset_t *preset)
{
    hb_job_picture_t *picture = &preset->job->picture;
    picture->deinterlace =
        hb_field_bool(fields, "DownshiftDeinterlace", !hb_field_is(fields, "PictureDeinterlaceFilter", "off"));
    picture->scaler = hb_field_choice(fields, "DownshiftScaler", hb_scaler_choices, HB_SCALER_BICUBIC);
    hb_filters_preset_read(fields, &preset->geometry, &picture->filters);
}

static void read_video(const hb_fields_t *fields, hb_job_video_t *video)
{
    enum {
        BY_BITRATE = 1,
        BY_QUALITY = 2
    };
    static const hb_video_keys_t keys = {
        .encoder = "VideoEncoder",
        .quality = "VideoQualitySlider",
        .bitrate = "VideoAvgBitrate",
        .target_size = "DownshiftTargetSize",
        .preset = "VideoPreset",
        .tune = "VideoTune",
        .profile = "VideoProfile",
        .level = "VideoLevel",
        .options = "VideoOptionExtra",
        .two_pass = { "VideoTwoPass", "VideoMultiPass" },
        .turbo = { "VideoTurboTwoPass", "VideoTurboMultiPass" },
    };

    bool by_bitrate = hb_field_int(fields, "VideoQualityType", BY_BITRATE, BY_QUALITY, BY_QUALITY) == BY_BITRATE;
    hb_video_settings_read(fields, &keys, by_bitrate, video);
    video->inline_parameter_sets = hb_field_bool(fields, "InlineParameterSets", false);
    hb_frame_rate_read(fields, "VideoFramerateMode", "VideoFramerate", video);
}

static void read_color(const hb_fields_t *fields, hb_preset_t *preset)
{
    enum {
        SOURCES_RANGE = -1
    };
    static const hb_choice_t ranges[] = {
        { "limited", AVCOL_RANGE_MPEG }, { "full", AVCOL_RANGE_JPEG }, { "auto", SOURCES_RANGE }, { 0 }
    };
    static const hb_choice_t dynamic_hdr[] = { { "off", 0 },
                                               { "hdr10plus", HB_DYNAMIC_HDR10_PLUS },
                                               { "dolbyvision", HB_DYNAMIC_DOLBY_VISION },
                                               { "all", HB_DYNAMIC_HDR10_PLUS | HB_DYNAMIC_DOLBY_VISION },
                                               { "none", 0 },
                                               { 0 } };
    preset->wanted_dynamic_hdr = hb_field_choice(fields, "VideoPasshtruHDRDynamicMetadata", dynamic_hdr, 0);

    hb_colorimetry_t *color = &preset->job->video.color;
    hb_color_standard_read(fields, "VideoColorMatrixCodeOverride", color);
    int range = hb_field_choice(fields, "VideoColorRange", ranges, AVCOL_RANGE_UNSPECIFIED);
    preset->keeps_color_range = range == SOURCES_RANGE;
    if (range != SOURCES_RANGE)
        color->range = range;
}

/* Where there are two keys, the inner one is from a later HandBrake. */
static void read_file_settings(const hb_fields_t *fields, hb_preset_t *preset)
{
    hb_job_t *job = preset->job;
    job->mux = hb_field_choice(fields, "FileFormat", hb_mux_choices, HB_MUX_MP4);
    job->optimize = hb_field_bool(fields, "Mp4HttpOptimize", hb_field_bool(fields, "Optimize", false));
    job->align_av_start = hb_field_bool(fields, "AlignAVStart", false);
    job->ipod_atom = hb_field_bool(fields, "Mp4iPodCompatible", false);
    job->strict = hb_field_bool(fields, "DownshiftStrict", false);
    preset->keeps_metadata =
        hb_field_bool(fields, "MetadataPassthrough", hb_field_bool(fields, "MetadataPassthru", true));

    job->chapter_markers = hb_field_bool(fields, "ChapterMarkers", true);
    hb_names_t names = hb_field_names(fields, "DownshiftChapterNames");
    job->chapter_names = names.items;
    job->chapter_name_count = names.count;
}

hb_status_t hb_preset_read(const char *json, hb_preset_t *preset, hb_error_t *error)
{
    hb_job_t *job = calloc(1, sizeof *job);
    *preset = (hb_preset_t){ .job = job };
    if (!job)
        return hb_fail_memory(error);

    hb_document_t document;
    hb_fields_t fields = hb_document_open(&document, "preset", json, error);
    job->range.end_us = HB_TIME_END;
    check_version(&fields);
    read_file_settings(&fields, preset);
    hb_work_settings_read(&fields, "Downshift", job);
    read_crop(&fields, preset);
    read_scan(&fields, preset);
    read_geometry(&fields, &preset->geometry);
    read_filters(&fields, preset);
    read_video(&fields, &job->video);
    hb_video_check_container(&fields, "VideoEncoder", job);
    read_color(&fields, preset);
    hb_range_rules_read(&fields, preset->scan.previews, &preset->range);
    hb_audio_rules_read(&fields, job->mux, &preset->audio);
    hb_subtitle_rules_read(&fields, &preset->subtitles);
    if (hb_copies_video(job))
        hb_video_copy_settle_preset(&fields, preset);
    return hb_document_close(&document);
}

void hb_preset_clear(hb_preset_t *preset)
{
    hb_job_close(&preset->job);
    hb_audio_rules_clear(&preset->audio);
    hb_subtitle_rules_clear(&preset->subtitles);
    *preset = (hb_preset_t){ 0 };
}

hb_status_t hb_preset_scan_params(const char *preset_json, hb_scan_params_t *params, hb_error_t *error)
{
    if (params->size == 0)
        return hb_fail(error, HB_ERR_INVALID, "hb_preset_scan_params() needs the parameters' size to be set");
    hb_preset_t preset;
    hb_status_t status = hb_preset_read(preset_json, &preset, error);
    preset.scan.size = params->size;
    memcpy(params, &preset.scan, HB_MIN(params->size, sizeof preset.scan));
    hb_preset_clear(&preset);
    return status;
}

hb_status_t hb_preset_check(const char *preset_json, unsigned *scan_flags, hb_error_t *error)
{
    hb_scan_params_t params = { .size = sizeof params };
    hb_status_t status = hb_preset_scan_params(preset_json, &params, error);
    *scan_flags = params.flags;
    return status;
}
