#include "overrides.h"

#include "console.h"
#include "filter_flags.h"
#include "option_actions.h"
#include "values.h"

#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

/* Any other extension may be a script's own, such as .part. */
static void note_foreign_extension(request_t *request, const char *extension)
{
    static const char *const foreign[] = { ".3gp", ".avi",  ".flv", ".gif", ".m2ts", ".mov",
                                           ".mp3", ".mpeg", ".mpg", ".ogv", ".ts",   ".wmv" };
    for (size_t i = 0; i < COUNT(foreign); i++) {
        if (strcasecmp(extension, foreign[i]) == 0)
            request_note(request,
                         "%s is not a format that can be written, so the output is MP4, or what the preset says, "
                         "under that name; use .mp4, .mkv or .webm",
                         extension);
    }
}

/* -f beats the extension, and an unknown extension leaves the format to the preset. */
static hb_status_t choose_format(request_t *request, hb_error_t *error)
{
    static const char *const formats[][2] = {
        { ".mp4", "av_mp4" },
        { ".m4v", "av_mp4" },
        { ".mkv", "av_mkv" },
        { ".webm", "av_webm" },
    };
    const char *extension = request->output && !request->is_folder_job ? strrchr(request->output, '.') : NULL;
    if (!extension || request_flag(request, "FileFormat"))
        return HB_OK;
    for (size_t i = 0; i < COUNT(formats); i++) {
        if (strcasecmp(extension, formats[i][0]) == 0)
            return set_key(request, "the extension of -o/--output", "FileFormat", formats[i][1], error);
    }
    note_foreign_extension(request, extension);
    return HB_OK;
}

/* A pixel aspect or a display width selects the custom mode, and --crop the custom crop, whatever else was asked. */
static hb_status_t insist_on_custom(request_t *request, const char *cause, const char *key, hb_error_t *error)
{
    const char *flag = request_flag(request, cause), *rival = request_flag(request, key);
    if (!flag)
        return HB_OK;
    if (rival && !request_has(request, key, "custom"))
        request_note(request, "%s has no effect with %s", rival, flag);
    return set_key(request, flag, key, "custom", error);
}

static hb_status_t choose_custom_picture(request_t *request, hb_error_t *error)
{
    const char *aspect = request_flag(request, "PicturePARWidth"), *width = request_flag(request, "PictureDARWidth");
    if (aspect && width)
        return cli_fail(error, HB_ERR_INVALID, "%s and %s exclude each other; choose one", aspect, width);
    hb_status_t status = insist_on_custom(request, aspect ? "PicturePARWidth" : "PictureDARWidth", "PicturePAR", error);
    return status == HB_OK ? insist_on_custom(request, "PictureTopCrop", "PictureCropMode", error) : status;
}

static hb_status_t check_target_size(const request_t *request, hb_error_t *error)
{
    const char *size = request_flag(request, "DownshiftTargetSize"),
               *quality = request_flag(request, "VideoQualitySlider");
    const char *rival = quality ? quality : request_flag(request, "VideoAvgBitrate");
    if (size && request_has(request, "DownshiftTargetSize", ""))
        return cli_fail(error, HB_ERR_INVALID, "%s: the size is empty", size);
    if (size && rival && !request_has(request, "DownshiftTargetSize", "none"))
        return cli_fail(error, HB_ERR_INVALID, "%s and %s exclude each other; choose one", size, rival);
    return HB_OK;
}

/* A flag that sets `cause`, to anything but `unless`, sets `key` too if no flag has: to `value`, or else to its own. */
static hb_status_t set_implied_keys(request_t *request, hb_error_t *error)
{
    static const struct {
        const char *cause, *unless, *key, *value;
    } rules[] = {
        { "VideoQualitySlider", NULL, "VideoQualityType", "2" }, /* -q beats -b, in either order. */
        { "VideoAvgBitrate", NULL, "VideoQualityType", "1" },
        { "VideoFramerate", "auto", "VideoFramerateMode", "pfr" },
        { "PicturePARWidth", NULL, "PictureKeepRatio", "false" },
        { "PictureDARWidth", NULL, "PictureKeepRatio", "false" },
        { "PictureForceWidth", "0", "PictureUseMaximumSize", "false" },
        { "PictureForceHeight", "0", "PictureUseMaximumSize", "false" },
        { "PictureForceWidth", "0", "PictureAllowUpscaling", "true" },
        { "PictureForceHeight", "0", "PictureAllowUpscaling", "true" },
        { "PicturePad", NULL, "PicturePadMode", "none" },
        { "DownshiftAudioFallback", NULL, "AudioEncoderFallback", NULL },
        { "AudioLanguageList", NULL, "AudioTrackSelectionBehavior", "first" },
        { "SubtitleLanguageList", NULL, "SubtitleTrackSelectionBehavior", "first" },
    };
    hb_status_t status = HB_OK;
    for (size_t i = 0; status == HB_OK && i < COUNT(rules); i++) {
        const char *flag = request_flag(request, rules[i].cause);
        const char *own = json_string_value(json_object_get(request->preset, rules[i].cause));
        if (flag && !request_flag(request, rules[i].key) &&
            !(rules[i].unless && request_has(request, rules[i].cause, rules[i].unless)))
            status = set_key(request, flag, rules[i].key, rules[i].value ? rules[i].value : own, error);
    }
    return status;
}

/* Takes out the preset's keys that would beat a flag, or contradict it. */
static void drop_rival_keys(const request_t *request, json_t *base)
{
    static const char *const rivals[][2] = {
        { "PicturePARWidth", "PictureDARWidth" },
        { "AudioTrackSelectionBehavior", "DownshiftAudioTracks" },
        { "AudioCopyMask", "DownshiftAudioCopyMask" },
        { "SubtitleTrackSelectionBehavior", "DownshiftSubtitleTracks" },
        { "DownshiftChapters", "DownshiftStartAt" },
        { "DownshiftChapters", "DownshiftStopAt" },
        { "DownshiftStartAt", "DownshiftChapters" },
        { "DownshiftStopAt", "DownshiftChapters" },
        { "VideoQualitySlider", "DownshiftTargetSize" },
        { "VideoAvgBitrate", "DownshiftTargetSize" },
        { "DownshiftBackend", "DownshiftOpenCLDevice" },
    };
    for (size_t i = 0; i < COUNT(rivals); i++) {
        if (request_flag(request, rivals[i][0]))
            json_object_del(base, rivals[i][1]);
    }
}

static void drop_other_encoders_settings(request_t *request, json_t *base)
{
    static const char *const keys[] = { "VideoPreset", "VideoTune", "VideoProfile", "VideoLevel", "VideoOptionExtra" };
    const char *encoder = json_string_value(json_object_get(base, "VideoEncoder"));
    if (!request_flag(request, "VideoEncoder") || (encoder && request_has(request, "VideoEncoder", encoder)))
        return;
    for (size_t i = 0; i < COUNT(keys); i++)
        json_object_del(base, keys[i]);
    if (!request_has(request, "VideoEncoder", "copy"))
        return;

    if (request->has_preset)
        request_note(request, "the picture settings of \"%s\" have no effect on video that is copied",
                     request->preset_name);
    if (has_target_size(base) && !request_flag(request, "DownshiftTargetSize"))
        request_note(request, "the target size of \"%s\" has no effect on video that is copied", request->preset_name);
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (base, next, key, value) {
        if (hb_preset_key_needs_encoder(key))
            json_object_del(base, key);
    }
}

/* libhb refuses what HandBrakeCLI lets scripts get away with. */
static void drop_lone_dub(request_t *request, const json_t *base)
{
    const char *dub = "DownshiftNativeDub", *language = "DownshiftNativeLanguage";
    if (!request_flag(request, dub) || request_flag(request, language) ||
        json_is_string(json_object_get(base, language)))
        return;
    request_note(request, "--native-dub has no effect without -N/--native-language");
    json_object_del(request->preset, dub);
}

hb_status_t overrides_apply(request_t *request, json_t *base, hb_error_t *error)
{
    hb_status_t status = choose_format(request, error);
    if (status == HB_OK)
        status = filter_flags_finish(request, base, error);
    if (status == HB_OK)
        status = choose_custom_picture(request, error);
    if (status == HB_OK)
        status = check_target_size(request, error);
    if (status == HB_OK)
        status = set_implied_keys(request, error);
    if (status != HB_OK)
        return status;

    drop_lone_dub(request, base);
    drop_rival_keys(request, base);
    drop_other_encoders_settings(request, base);
    return json_object_update_missing(request->preset, base) == 0 ? HB_OK : cli_fail_memory(error);
}

hb_status_t overrides_apply_last(request_t *request, hb_error_t *error)
{
    const char *key;
    json_t *value;
    json_object_foreach (request->last_keys, key, value) {
        if (json_object_set(request->preset, key, value) != 0 ||
            json_object_set_new(request->flags, key, json_sprintf("--set %s", key)) != 0)
            return cli_fail_memory(error);
    }
    return HB_OK;
}
