#include "libhb/job/audio_rules.h"

#include "libhb/base/log.h"
#include "libhb/job/audio_containers.h"
#include "libhb/job/json.h"
#include "libhb/job/language.h"

#include <stdlib.h>

static const hb_track_keys_t track_keys = {
    .selection = "AudioTrackSelectionBehavior",
    .languages = "AudioLanguageList",
    .numbers = "DownshiftAudioTracks",
    .usual = HB_TRACKS_FIRST,
};
static const hb_audio_tuning_keys_t entry_tuning_keys = {
    .quality = "AudioTrackQuality",
    .quality_switch = "AudioTrackQualityEnable",
    .compression = "AudioCompressionLevel",
    .drc = "AudioTrackDRCSlider",
    .normalize = "AudioNormalizeMixLevel",
    .dither = "AudioDitherMethod",
};
static const hb_audio_tuning_keys_t list_tuning_keys = {
    .quality = "DownshiftAudioQualities",
    .compression = "DownshiftAudioCompressions",
    .drc = "DownshiftAudioDRCs",
    .normalize = "DownshiftAudioNormalizeMix",
    .dither = "DownshiftAudioDithers",
};
static const hb_audio_keys_t entry_keys = { "AudioEncoder",    "AudioBitrate",         "AudioMixdown",
                                            "AudioSamplerate", "AudioTrackGainSlider", &entry_tuning_keys };
static const hb_audio_keys_t list_keys = { "DownshiftAudioEncoders", "DownshiftAudioBitrates",
                                           "DownshiftAudioMixdowns", "DownshiftAudioSamplerates",
                                           "DownshiftAudioGains",    &list_tuning_keys };

static const hb_audio_wish_t stereo_aac = { .encoder = HB_AUDIO_AAC, .bitrate_kbps = 128, .mix = 2 };

/* HandBrake 1.6 refuses a preset whose mask names these, so a mask with any of them has a key of its own. */
#define LATER_COPIES   (HB_COPY_VORBIS | HB_COPY_ALAC | HB_COPY_PCM)
#define WHOLE_MASK_KEY "DownshiftAudioCopyMask"

static int count_outputs(const hb_fields_t *fields)
{
    /* With no list there is one output, read from an entry that is all defaults. */
    int count = hb_field_present(fields, "AudioList") ? hb_field_count(fields, "AudioList") : 1;
    const char *keys[] = { list_keys.encoder,     list_keys.bitrate, list_keys.mixdown,
                           list_keys.sample_rate, list_keys.gain,    list_tuning_keys.quality };
    for (size_t i = 0; i < HB_COUNT(keys); i++)
        count = HB_MAX(count, hb_field_length(fields, keys[i]));
    return count;
}

static hb_audio_wish_t read_entry(const hb_fields_t *fields, int index)
{
    hb_fields_t entry = hb_field_item(fields, "AudioList", index < hb_field_count(fields, "AudioList") ? index : 0);
    return hb_audio_wish_read(&entry, &entry_keys, stereo_aac);
}

/* The lists override the preset's AudioList. As in HandBrake, a track chosen by number starts from AAC with the
 * source's channels instead. */
static hb_audio_wish_t read_output(const hb_fields_t *fields, int index, bool by_number, hb_mux_t mux)
{
    hb_fields_t items = hb_fields_at(fields, index);
    items.one_serves_all = true;
    const hb_audio_wish_t entry = read_entry(fields, index), plain = { .tuning.loud_mix = entry.tuning.loud_mix };
    const hb_audio_wish_t wish = hb_audio_wish_read(&items, &list_keys, by_number ? plain : entry);
    /* The preset's own encoder may have been meant for another container, and gives way. */
    if (hb_field_present(&items, list_keys.encoder))
        hb_audio_wish_check(&items, list_keys.encoder, &wish, mux);
    return wish;
}

void hb_audio_rules_read(const hb_fields_t *fields, hb_mux_t mux, hb_audio_rules_t *rules)
{
    hb_track_choice_read(fields, &track_keys, &rules->choice);
    if (hb_field_bool(fields, "DownshiftNativeDub", false)) {
        if (!hb_field_present(fields, HB_NATIVE_LANGUAGE_KEY))
            hb_field_reject(fields, "DownshiftNativeDub", "it needs a native language to be named");
        hb_field_language(fields, HB_NATIVE_LANGUAGE_KEY, rules->dub_language);
    }
    rules->drops_names = !hb_field_bool(fields, "AudioTrackNamePassthru", true);
    rules->naming = hb_field_auto_naming(fields, "AudioAutomaticNamingBehavior");
    rules->later_tracks_once = hb_field_bool(fields, "AudioSecondaryEncoderMode", true);
    rules->names = hb_field_names(fields, "DownshiftAudioNames");
    rules->lacks_entries = !hb_field_present(fields, "AudioList");

    const char *mask_key = hb_field_present(fields, WHOLE_MASK_KEY) ? WHOLE_MASK_KEY : "AudioCopyMask";
    rules->policy = hb_copy_policy_read(fields, mask_key, "AudioEncoderFallback");
    rules->policy.fallback_always = hb_field_present(fields, "DownshiftAudioFallback");
    rules->policy.fallback = hb_field_audio_codec(fields, "DownshiftAudioFallback", rules->policy.fallback);

    int count = HB_MAX(count_outputs(fields), rules->choice.listed_count);
    rules->outputs = hb_fields_allocate(fields, count, sizeof *rules->outputs);
    for (; rules->outputs && rules->output_count < count; rules->output_count++)
        rules->outputs[rules->output_count] =
            read_output(fields, rules->output_count, rules->choice.listed_count > 0, mux);
}

void hb_audio_rules_clear(hb_audio_rules_t *rules)
{
    free(rules->outputs);
    hb_names_clear(&rules->names);
}

static bool spell_entries(const hb_audio_rules_t *rules, json_t *preset)
{
    /* Tracks that are chosen by number take their settings from the lists alone. */
    if (rules->choice.listed_count > 0)
        return json_object_set_new(preset, "AudioList",
                                   json_pack("[o]", hb_audio_wish_json(&stereo_aac, &entry_keys))) == 0;

    const char *lists[] = { list_keys.encoder,
                            list_keys.bitrate,
                            list_keys.mixdown,
                            list_keys.sample_rate,
                            list_keys.gain,
                            list_tuning_keys.quality,
                            list_tuning_keys.drc,
                            list_tuning_keys.normalize,
                            list_tuning_keys.compression,
                            list_tuning_keys.dither };
    for (size_t i = 0; i < HB_COUNT(lists); i++)
        json_object_del(preset, lists[i]);
    json_t *entries = json_array();
    for (int i = 0; i < rules->output_count; i++)
        entries = hb_json_append(entries, hb_audio_wish_json(&rules->outputs[i], &entry_keys));
    return json_object_set_new(preset, "AudioList", entries) == 0;
}

static bool needs_whole_mask(const hb_audio_rules_t *rules)
{
    for (int i = 0; i < rules->output_count; i++) {
        if (hb_audio_wish_uses_mask(&rules->outputs[i]))
            return true;
    }
    return false;
}

bool hb_audio_rules_spell(const hb_audio_rules_t *rules, json_t *preset)
{
    const unsigned mask = rules->policy.mask;
    if (rules->lacks_entries && !spell_entries(rules, preset))
        return false;
    if (!(mask & LATER_COPIES))
        return true;
    if (needs_whole_mask(rules) && json_object_set_new(preset, WHOLE_MASK_KEY, hb_copy_mask_json(mask)) != 0)
        return false;
    return json_object_set_new(preset, "AudioCopyMask", hb_copy_mask_json(mask & ~LATER_COPIES)) == 0;
}

/* Sound is never lost in silence. */
static hb_status_t review_picks(const hb_title_t *title, hb_picks_t *picks, hb_error_t *error)
{
    if (picks->no_match) {
        hb_log(HB_LOG_WARNING, "no audio track has a language of the list; keeping the first (%s)",
               title->audio[0].language);
        picks->tracks[picks->count++] = 0;
    }
    if (!picks->missing)
        return HB_OK;

    bool found_some = false;
    for (int i = 0; i < picks->count; i++)
        found_some = found_some || picks->tracks[i] >= 0;
    if (title->audio_count == 0)
        hb_log(HB_LOG_WARNING, "audio track %d was asked for, but the source has no sound", picks->missing);
    else if (found_some)
        hb_log(HB_LOG_WARNING, "the source has no audio track %d; its last is %d", picks->missing, title->audio_count);
    else
        return hb_fail(error, HB_ERR_INVALID, "%s: the source has no track %d; its last is %d", track_keys.numbers,
                       picks->missing, title->audio_count);
    return HB_OK;
}

static hb_status_t add_output(const hb_audio_rules_t *rules, int output, int track, hb_job_t *job, hb_error_t *error)
{
    if (track < 0 || rules->outputs[output].encoder == HB_AUDIO_NO_OUTPUT)
        return HB_OK;
    int position = rules->choice.listed_count ? output : job->audio_count;
    hb_job_audio_t *audio = &job->audio[job->audio_count++];
    *audio = hb_audio_wish_settle(&rules->outputs[output], &rules->policy);
    hb_audio_make_fit(audio, rules->policy.fallback, job->mux);
    audio->track = track;
    audio->drops_name = rules->drops_names;
    audio->naming = rules->naming;
    if (audio->copy_mask && (audio->gain_db != 0 || audio->tuning.drc != 0))
        hb_log(HB_LOG_WARNING, "the %s has no effect on audio track %d if it is copied",
               audio->gain_db != 0 ? "gain" : "DRC", track + 1);
    return hb_names_copy(&rules->names, rules->names.count == 1 ? 0 : position, &audio->name, error);
}

static hb_status_t add_outputs(const hb_audio_rules_t *rules, const hb_picks_t *picks, hb_job_t *job, hb_error_t *error)
{
    HB_TRY(hb_check_count("the preset", rules->output_count, HB_MAX_OUTPUT_TRACKS, "audio encodings", error));
    job->audio = calloc((size_t)picks->count * rules->output_count + 1, sizeof *job->audio);
    if (!job->audio)
        return hb_fail_memory(error);
    for (int i = 0; i < picks->count; i++) {
        if (rules->choice.listed_count) {
            HB_TRY(add_output(rules, i, picks->tracks[i], job, error));
            continue;
        }
        int count = i > 0 && rules->later_tracks_once ? HB_MIN(rules->output_count, 1) : rules->output_count;
        for (int output = 0; output < count; output++)
            HB_TRY(add_output(rules, output, picks->tracks[i], job, error));
    }
    return HB_OK;
}

/* The dub opens the output: in place of the first track, or before all the others. */
static void prefer_dub(const hb_audio_rules_t *rules, const hb_title_t *title, hb_picks_t *picks)
{
    const hb_track_choice_t *choice = &rules->choice;
    const int dub = hb_first_track_in(rules->dub_language, title->audio, title->audio_count);
    if (dub < 0 || choice->listed_count > 0 || choice->selection == HB_TRACKS_NONE)
        return;
    if (choice->selection == HB_TRACKS_FIRST && choice->language_count == 0)
        picks->count = 0;
    hb_picks_put_first(picks, dub);
    picks->no_match = false;
}

hb_status_t hb_audio_rules_apply(const hb_audio_rules_t *rules, const hb_title_t *title, hb_job_t *job,
                                 hb_error_t *error)
{
    hb_picks_t picks;
    HB_TRY(hb_track_choice_apply(&rules->choice, title->audio, title->audio_count, &picks, error));
    if (rules->dub_language[0])
        prefer_dub(rules, title, &picks);
    hb_status_t status = review_picks(title, &picks, error);
    if (status == HB_OK)
        status = add_outputs(rules, &picks, job, error);
    free(picks.tracks);
    return status;
}
