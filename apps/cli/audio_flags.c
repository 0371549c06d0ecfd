#include "audio_flags.h"

#include "console.h"

#include <stdlib.h>
#include <string.h>

#define TRACKS_KEY "DownshiftAudioTracks"

typedef struct audio_list {
    const char *key, *entry_key;
    const char *by_quality; /* What an item makes of the entry's AudioTrackQualityEnable; NULL leaves it. */
} audio_list_t;

static const audio_list_t lists[] = {
    { "DownshiftAudioEncoders", "AudioEncoder", NULL },
    { "DownshiftAudioBitrates", "AudioBitrate", "false" },
    { "DownshiftAudioQualities", "AudioTrackQuality", "true" },
    { "DownshiftAudioCompressions", "AudioCompressionLevel", NULL },
    { "DownshiftAudioMixdowns", "AudioMixdown", NULL },
    { "DownshiftAudioNormalizeMix", "AudioNormalizeMixLevel", NULL },
    { "DownshiftAudioSamplerates", "AudioSamplerate", NULL },
    { "DownshiftAudioGains", "AudioTrackGainSlider", NULL },
    { "DownshiftAudioDRCs", "AudioTrackDRCSlider", NULL },
    { "DownshiftAudioDithers", "AudioDitherMethod", NULL },
    { 0 },
};

static size_t length_of(const request_t *request, const char *key)
{
    return json_array_size(json_object_get(request->preset, key));
}

static bool takes_all_tracks(const request_t *request)
{
    const char *key = "AudioTrackSelectionBehavior";
    return request_flag(request, key) && request_has(request, key, "all") && length_of(request, TRACKS_KEY) == 0;
}

bool audio_flags_have_items_by_track(const request_t *request)
{
    for (const audio_list_t *list = lists; takes_all_tracks(request) && list->key; list++) {
        if (request_flag(request, list->key) && length_of(request, list->key) > 1)
            return true;
    }
    return false;
}

/* `spare` is the model of any entry that has to be added. Returns false if memory ran out. */
static bool merge_list(request_t *request, const audio_list_t *list, json_t *entries, const json_t *spare)
{
    json_t *items = json_object_get(request->preset, list->key), *flag = json_object_get(request->flags, list->key);
    if (!flag)
        return true;
    const bool one_for_all = takes_all_tracks(request) && json_array_size(entries) > 0;
    for (size_t i = 0; i < json_array_size(one_for_all ? entries : items); i++) {
        json_t *item = json_array_get(items, one_for_all ? 0 : i);
        if (i >= json_array_size(entries) && json_array_append_new(entries, json_deep_copy(spare)) != 0)
            return false;
        json_t *entry = json_array_get(entries, i);
        if (json_string_length(item) == 0 || !json_is_object(entry))
            continue;

        char path[64];
        snprintf(path, sizeof path, "AudioList[%zu].%s", i, list->entry_key);
        if (json_object_set(entry, list->entry_key, item) != 0 || json_object_set(request->flags, path, flag) != 0)
            return false;
        if (list->by_quality &&
            json_object_set_new(entry, "AudioTrackQualityEnable", json_string(list->by_quality)) != 0)
            return false;
    }
    json_object_del(request->preset, list->key);
    return true;
}

hb_status_t audio_flags_merge(request_t *request, hb_error_t *error)
{
    json_t *entries = json_object_get(request->preset, "AudioList");
    if (length_of(request, TRACKS_KEY) > 0 || audio_flags_have_items_by_track(request) || !json_is_array(entries))
        return HB_OK;

    size_t count = json_array_size(entries);
    json_t *spare = count ? json_deep_copy(json_array_get(entries, count - 1)) : json_object();
    bool merged = spare != NULL;
    for (const audio_list_t *list = lists; merged && list->key; list++)
        merged = merge_list(request, list, entries, spare);
    json_decref(spare);
    return merged ? HB_OK : cli_fail_memory(error);
}

/* The job of the preset's own choice of sound, and of no other setting. */
static hb_status_t resolve_sound(const json_t *preset, const hb_title_t *title, json_t **job, hb_error_t *error)
{
    static const char *const keys[] = { "AudioTrackSelectionBehavior", "AudioLanguageList", "AudioList",
                                        "AudioSecondaryEncoderMode", NULL };
    json_t *sound = json_pack("{ss ss}", "FileFormat", "av_mkv", "PicturePAR", "off");
    for (const char *const *key = keys; *key; key++)
        json_object_set(sound, *key, json_object_get(preset, *key));
    char *text = json_dumps(sound, 0), *resolved = NULL;
    hb_status_t status = text ? hb_job_resolve(title, text, &resolved, error) : cli_fail_memory(error);
    if (status == HB_OK && !(*job = json_loads(resolved, 0, NULL)))
        status = cli_fail_memory(error);
    free(resolved);
    free(text);
    json_decref(sound);
    return status;
}

/* Lists one number or name of each output under `key`. Returns false if memory ran out. */
static bool set_column(json_t *preset, const char *key, const json_t *outputs, const char *column, int addend)
{
    json_t *items = json_array();
    for (size_t i = 0; i < json_array_size(outputs); i++) {
        json_t *item = json_object_get(json_array_get(outputs, i), column);
        json_array_append_new(items, addend ? json_integer(json_integer_value(item) + addend) : json_incref(item));
    }
    const bool is_whole = json_array_size(items) == json_array_size(outputs);
    return json_object_set_new(preset, key, items) == 0 && is_whole;
}

hb_status_t audio_flags_number_tracks(const request_t *request, const hb_title_t *title, json_t *preset,
                                      hb_error_t *error)
{
    if (!audio_flags_have_items_by_track(request))
        return HB_OK;
    json_t *job = NULL;
    hb_status_t status = resolve_sound(preset, title, &job, error);
    if (status != HB_OK)
        return status;

    const json_t *outputs = json_object_get(json_object_get(job, "Audio"), "AudioList");
    bool done = set_column(preset, TRACKS_KEY, outputs, "Track", 1);
    if (done && !request_flag(request, "DownshiftAudioMixdowns"))
        done = set_column(preset, "DownshiftAudioMixdowns", outputs, "Mixdown", 0);
    if (done && request->has_preset && !request_flag(request, "DownshiftAudioBitrates") &&
        !request_flag(request, "DownshiftAudioQualities"))
        done = set_column(preset, "DownshiftAudioBitrates", outputs, "Bitrate", 0);
    json_decref(job);
    return done ? HB_OK : cli_fail_memory(error);
}

json_t *audio_flags_items(const json_t *settings, const char *key)
{
    const audio_list_t *list = lists;
    while (list->key && strcmp(list->key, key) != 0)
        list++;
    const json_t *entries = json_object_get(settings, "AudioList");
    json_t *items = list->key ? json_array() : NULL;
    for (size_t i = 0; items && i < json_array_size(entries); i++)
        json_array_append(items, json_object_get(json_array_get(entries, i), list->entry_key));
    return items;
}
