#include "idle_flags.h"

#include "values.h"

#include <string.h>

static bool flag_says(const request_t *request, const char *key, const char *value)
{
    return request_flag(request, key) && request_has(request, key, value);
}

/* Of the flag that set `key`, if one did. */
static void note_if(request_t *request, bool idle, const char *key, const char *circumstance)
{
    if (idle && request_flag(request, key))
        request_note(request, "%s has no effect %s", request_flag(request, key), circumstance);
}

/* Of each flag that set a key starting with `prefix`, if the list `needed` is empty. */
static void note_without(request_t *request, const char *prefix, const char *needed, const char *circumstance)
{
    bool idle = json_array_size(json_object_get(request->preset, needed)) == 0;
    for (void *at = json_object_iter(request->flags); at; at = json_object_iter_next(request->flags, at)) {
        const char *key = json_object_iter_key(at);
        note_if(request, idle && strncmp(key, prefix, strlen(prefix)) == 0, key, circumstance);
    }
}

static void note_rate_control(request_t *request)
{
    if (has_target_size(request->preset)) {
        note_if(request, request_has(request, "VideoTwoPass", "false"), "VideoTwoPass", "with a target size");
        return;
    }
    bool by_bitrate = request_has(request, "VideoQualityType", "1");
    bool turbo = flag_says(request, "VideoTurboTwoPass", "true"),
         two_pass = request_has(request, "VideoTwoPass", "true");
    const char *by_quality = "at constant quality; give a bit rate with -b/--vb";
    note_if(request, !by_bitrate, "VideoAvgBitrate", "with -q/--quality");
    note_if(request, two_pass && !by_bitrate, "VideoTwoPass", by_quality);
    note_if(request, turbo && !two_pass, "VideoTurboTwoPass", "without -2/--two-pass");
    note_if(request, turbo && two_pass && !by_bitrate && !request_flag(request, "VideoTwoPass"), "VideoTurboTwoPass",
            by_quality);
}

static void note_video(request_t *request)
{
    note_rate_control(request);
    note_if(request,
            request_has(request, "VideoFramerateMode", "vfr") && !request_has(request, "VideoFramerate", "auto"),
            "VideoFramerate", "with --vfr");
    note_if(request, request_has(request, "DownshiftSegments", "false"), "DownshiftParallel", "with --no-segments");
    note_if(request, request_has(request, "DownshiftSegments", "false"), "DownshiftShortSegments",
            "with --no-segments");
}

static void note_picture(request_t *request)
{
    note_if(request, request_has(request, "PictureKeepRatio", "true"), "PictureDARWidth", "with --keep-display-aspect");

    bool strict = request_has(request, "PicturePAR", "strict");
    note_if(request, strict, "PictureForceWidth", "with --strict-anamorphic");
    note_if(request, strict, "PictureForceHeight", "with --strict-anamorphic");

    bool fixed_crop = request_has(request, "PictureCropMode", "none") || request_has(request, "PictureCropMode", "2") ||
                      request_has(request, "PictureCropMode", "custom") || request_has(request, "PictureCropMode", "3");
    note_if(request, fixed_crop, "DownshiftCropThresholdPixels", "without automatic cropping");
    note_if(request, fixed_crop, "DownshiftCropThresholdFrames", "without automatic cropping");

    /* It cropped to a multiple of the modulus, and an automatic crop is a multiple of 2 already. */
    if (request->loose_crop && !request_has(request, "PictureModulus", "2"))
        request_note(request, "--loose-crop has no effect: the picture is scaled to the modulus, not cropped to it");
}

/* libhb refuses what would change the picture. These would only steer an encoder. */
static void note_copy(request_t *request)
{
    static const char *const keys[] = {
        "VideoQualitySlider", "VideoAvgBitrate", "VideoPreset",      "VideoTune",
        "VideoProfile",       "VideoLevel",      "VideoOptionExtra", "DownshiftScaler"
    };
    static const char *const switches[] = { "VideoTwoPass", "VideoTurboTwoPass", "AlignAVStart" };
    const char *circumstance = "on video that is copied";
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        note_if(request, true, keys[i], circumstance);
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        note_if(request, request_has(request, switches[i], "true"), switches[i], circumstance);
    note_if(request, request_has(request, "VideoPasshtruHDRDynamicMetadata", "off"), "VideoPasshtruHDRDynamicMetadata",
            circumstance);
}

static bool may_choose_subtitles(const request_t *request)
{
    static const char *const choices[] = { "DownshiftSubtitleTracks", "DownshiftSrtFiles", "DownshiftSsaFiles",
                                           "DownshiftNativeLanguage" };
    static const char *const switches[] = { "SubtitleAddCC", "SubtitleAddForeignAudioSearch",
                                            "SubtitleAddForeignAudioSubtitle" };
    bool may = !request_has(request, "SubtitleTrackSelectionBehavior", "none");
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        const json_t *value = json_object_get(request->preset, choices[i]);
        may |= value && !json_is_null(value);
    }
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        may |= request_has(request, switches[i], "true");
    return may;
}

static void note_tracks(request_t *request)
{
    if (request_flag(request, "DownshiftAudioTracks") &&
        (request_flag(request, "AudioLanguageList") || flag_says(request, "AudioTrackSelectionBehavior", "all")))
        request_note(request, "--all-audio and --audio-lang-list have no effect with -a/--audio");
    note_if(request, !may_choose_subtitles(request), "DownshiftSubtitleNames",
            "without subtitles to name; a file's size is set by --target-size");
    note_without(request, "DownshiftSrt", "DownshiftSrtFiles", "without --srt-file");
    note_without(request, "DownshiftSsa", "DownshiftSsaFiles", "without --ssa-file");
}

void idle_flags_note(request_t *request)
{
    if (request_has(request, "VideoEncoder", "copy")) {
        note_copy(request);
    } else {
        note_video(request);
        note_picture(request);
    }
    note_tracks(request);
    if (request->export_file && !request->export_name)
        request_note(request, "--preset-export-file has no effect without --preset-export");
    if (request->export_description && !request->export_name)
        request_note(request, "--preset-export-description has no effect without --preset-export");
}
