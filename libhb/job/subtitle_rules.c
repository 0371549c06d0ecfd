#include "libhb/job/subtitle_rules.h"

#include "libhb/base/log.h"
#include "libhb/job/language.h"
#include "libhb/job/subtitle_settings.h"

#include <stdlib.h>
#include <string.h>

#define BURNED_KEY  "DownshiftSubtitleBurned"
#define DEFAULT_KEY "DownshiftSubtitleDefault"
#define FORCED_KEY  "DownshiftSubtitleForced"

static const hb_track_keys_t track_keys = {
    .selection = "SubtitleTrackSelectionBehavior",
    .languages = "SubtitleLanguageList",
    .numbers = "DownshiftSubtitleTracks",
    .usual = HB_TRACKS_NONE,
    .may_search = true,
};

typedef struct file_list_keys {
    hb_subtitle_file_keys_t file;
    const char *offset, *burn, *is_default;
} file_list_keys_t;

static const file_list_keys_t file_lists[] = {
    { { "DownshiftSrtFiles", "DownshiftSrtCodesets", "DownshiftSrtLanguages" },
      "DownshiftSrtOffsets",
      "DownshiftSrtBurned",
      "DownshiftSrtDefault" },
    { { "DownshiftSsaFiles", "DownshiftSsaCodesets", "DownshiftSsaLanguages" },
      "DownshiftSsaOffsets",
      "DownshiftSsaBurned",
      "DownshiftSsaDefault" },
};

/* A place in a list, from 1; 0 for none. */
static int read_place(const hb_fields_t *fields, const char *key, int last, int fallback)
{
    return hb_field_is(fields, key, "none") ? 0 : hb_field_int(fields, key, 0, last, fallback);
}

static void read_files(const hb_fields_t *fields, const file_list_keys_t *keys, hb_subtitle_rules_t *rules)
{
    int count = hb_field_length(fields, keys->file.path);
    if (count == 0)
        return;
    int burned = read_place(fields, keys->burn, count, 0), preferred = read_place(fields, keys->is_default, count, 0);
    for (int i = 0; i < count; i++) {
        hb_job_subtitle_t *file = &rules->files[rules->file_count++];
        hb_fields_t items = hb_fields_at(fields, i);
        items.one_serves_all = true;
        hb_subtitle_file_read(&items, &keys->file, file);
        file->offset_ms = hb_field_subtitle_offset(&items, keys->offset);
        file->burn = i + 1 == burned;
        file->is_default = i + 1 == preferred;
    }
}

/* A place among the chosen tracks, which "scan" is wherever the list has that word. */
static int read_track_place(const hb_fields_t *fields, const char *key, const hb_track_choice_t *choice, int fallback)
{
    if (!hb_field_is(fields, key, "scan"))
        return read_place(fields, key, HB_MAX_LISTED, fallback);
    for (int i = 0; i < choice->listed_count; i++) {
        if (choice->listed[i] == HB_TRACK_SEARCH)
            return i + 1;
    }
    return 0;
}

static void read_burning(const hb_fields_t *fields, hb_subtitle_rules_t *rules)
{
    enum {
        FIRST = 1,
        FOREIGN = 2
    };
    static const hb_choice_t behaviors[] = {
        { "none", 0 }, { "first", FIRST }, { "foreign", FOREIGN }, { "foreign_first", FOREIGN | FIRST }, { 0 }
    };
    const int behavior = hb_field_choice(fields, "SubtitleBurnBehavior", behaviors, 0);
    const hb_burn_habits_t habits = {
        .foreign = behavior & FOREIGN,
        .blu_ray = hb_field_bool(fields, "SubtitleBurnBDSub", false),
        .dvd = hb_field_bool(fields, "SubtitleBurnDVDSub", false),
    };

    if (!hb_field_present(fields, BURNED_KEY)) {
        /* Tracks that are listed by number are burned in only by a word of their own. */
        const bool is_listed = rules->choice.listed_count > 0;
        rules->habits = is_listed ? (hb_burn_habits_t){ .foreign = habits.foreign } : habits;
        rules->burned = !is_listed && (behavior & FIRST);
        rules->burn_is_habit = true;
    } else {
        const bool is_native = hb_field_is(fields, BURNED_KEY, "native");
        rules->habits.foreign = is_native || hb_field_is(fields, BURNED_KEY, "scan");
        rules->burned = is_native ? 0 : read_track_place(fields, BURNED_KEY, &rules->choice, 0);
    }
}

static void read_native_language(const hb_fields_t *fields, hb_subtitle_rules_t *rules)
{
    const bool is_named = hb_field_present(fields, HB_NATIVE_LANGUAGE_KEY);
    char *language = rules->native_language;
    if (is_named)
        hb_field_language(fields, HB_NATIVE_LANGUAGE_KEY, language);
    else if (rules->choice.language_count > 0)
        memcpy(language, rules->choice.languages[0], sizeof rules->native_language);
    if (strcmp(language, "any") == 0 || strcmp(language, "und") == 0)
        language[0] = '\0';
    rules->translates = hb_field_bool(fields, "SubtitleAddForeignAudioSubtitle", false) || is_named;
}

void hb_subtitle_rules_read(const hb_fields_t *fields, hb_subtitle_rules_t *rules)
{
    hb_track_choice_read(fields, &track_keys, &rules->choice);
    const bool wants_none = rules->choice.listed_count == 1 && rules->choice.listed[0] == HB_TRACK_NONE;
    rules->search = hb_field_bool(fields, "SubtitleAddForeignAudioSearch", false) && !wants_none;
    rules->adds_captions = hb_field_bool(fields, "SubtitleAddCC", false);
    read_native_language(fields, rules);
    read_burning(fields, rules);
    rules->names = hb_field_names(fields, "DownshiftSubtitleNames");
    rules->drops_names = !hb_field_bool(fields, "SubtitleTrackNamePassthru", true);
    rules->preferred = read_track_place(fields, DEFAULT_KEY, &rules->choice, 0);
    rules->has_no_default = hb_field_is(fields, DEFAULT_KEY, "none") || hb_field_is(fields, DEFAULT_KEY, "0");
    for (int i = 0; i < hb_field_length(fields, FORCED_KEY); i++) {
        hb_fields_t item = hb_fields_at(fields, i);
        rules->forced[read_track_place(&item, FORCED_KEY, &rules->choice, 0)] = true;
    }

    int count = 0;
    for (size_t i = 0; i < HB_COUNT(file_lists); i++)
        count += hb_field_length(fields, file_lists[i].file.path);
    rules->files = hb_fields_allocate(fields, count, sizeof *rules->files);
    for (size_t i = 0; rules->files && i < HB_COUNT(file_lists); i++)
        read_files(fields, &file_lists[i], rules);
}

void hb_subtitle_rules_clear(hb_subtitle_rules_t *rules)
{
    for (int i = 0; i < rules->file_count; i++) {
        free(rules->files[i].path);
        free(rules->files[i].codeset);
    }
    free(rules->files);
    hb_names_clear(&rules->names);
}

/* Scripts pass these settings for every source, so one that has no subtitles draws no word. */
static void review_picks(const hb_subtitle_rules_t *rules, const hb_title_t *title, const hb_picks_t *picks)
{
    if (title->subtitle_count == 0)
        return;
    const int burned = rules->burn_is_habit ? 0 : rules->burned;
    if (picks->no_match)
        hb_log(HB_LOG_WARNING, "no subtitle track has a language of the list");
    else if (picks->missing)
        hb_log(HB_LOG_WARNING, "the source has no subtitle track %d; its last is %d", picks->missing,
               title->subtitle_count);
    else if (HB_MAX(burned, rules->preferred) > picks->count)
        hb_log(HB_LOG_WARNING, "chosen subtitle %d cannot be %s: the list of chosen tracks has %d",
               HB_MAX(burned, rules->preferred), burned >= rules->preferred ? "burned in" : "the default",
               picks->count);
}

static bool is_sound_foreign(const hb_subtitle_rules_t *rules, const hb_title_t *title, const hb_job_t *job)
{
    return rules->native_language[0] && job->audio_count > 0 &&
           !hb_language_equal(title->audio[job->audio[0].track].language, rules->native_language);
}

/* Returns the track that translates the sound, which is now the first; or HB_TRACK_NONE. */
static int pick_translation(const hb_subtitle_rules_t *rules, const hb_title_t *title, const hb_job_t *job,
                            hb_picks_t *picks)
{
    if (!rules->translates || title->subtitle_count == 0 || !is_sound_foreign(rules, title, job))
        return HB_TRACK_NONE;
    const int track = hb_first_track_in(rules->native_language, title->subtitles, title->subtitle_count);
    if (track < 0) {
        hb_log(HB_LOG_WARNING, "neither the sound nor any subtitle track is in the native language (%s)",
               rules->native_language);
    } else if (rules->choice.listed_count == 0) {
        hb_picks_put_first(picks, track);
    } else if (!hb_picks_have(picks, track)) {
        picks->tracks[picks->count++] = track;
    }
    return track;
}

static void pick_captions(const hb_title_t *title, hb_picks_t *picks)
{
    for (int i = 0; i < title->subtitle_count; i++) {
        if (title->subtitles[i].codec->codec_id == AV_CODEC_ID_EIA_608 && !hb_picks_have(picks, i)) {
            picks->tracks[picks->count++] = i;
            return;
        }
    }
}

static hb_status_t add_subtitles(hb_subtitle_rules_t *rules, const hb_picks_t *picks, hb_job_t *job, hb_error_t *error)
{
    job->subtitles = calloc((size_t)picks->count + rules->file_count + 1, sizeof *job->subtitles);
    if (!job->subtitles)
        return hb_fail_memory(error);
    for (int i = 0; i < picks->count; i++) {
        const bool burn = i + 1 == rules->burned && !rules->burn_is_habit, is_default = i + 1 == rules->preferred;
        const bool forced_only = i < HB_MAX_LISTED && rules->forced[i + 1];
        if (picks->tracks[i] == HB_TRACK_SEARCH)
            job->subtitle_search = (hb_subtitle_search_t){ true, burn, is_default, forced_only };
        if (picks->tracks[i] < 0)
            continue;
        hb_job_subtitle_t *subtitle = &job->subtitles[job->subtitle_count++];
        subtitle->track = picks->tracks[i];
        subtitle->burn = burn;
        subtitle->is_default = is_default;
        subtitle->forced_only = forced_only;
        subtitle->drops_name = rules->drops_names;
        HB_TRY(hb_names_copy(&rules->names, i, &subtitle->name, error));
    }
    for (int i = 0; i < rules->file_count; i++) {
        hb_job_subtitle_t *subtitle = &job->subtitles[job->subtitle_count++];
        *subtitle = rules->files[i];
        rules->files[i] = (hb_job_subtitle_t){ 0 };
        HB_TRY(hb_names_copy(&rules->names, picks->count + i, &subtitle->name, error));
    }
    return HB_OK;
}

typedef struct roles {
    int burned, preferred;
} roles_t;

static roles_t count_roles(const hb_job_t *job)
{
    roles_t roles = { 0 };
    for (int i = 0; i < job->subtitle_count; i++) {
        roles.burned += job->subtitles[i].burn;
        roles.preferred += job->subtitles[i].is_default;
    }
    return roles;
}

static bool is_burned_by_habit(const hb_subtitle_rules_t *rules, const hb_title_t *title, int track, int place)
{
    const enum AVCodecID codec = title->subtitles[track].codec->codec_id;
    return (rules->burn_is_habit && place == rules->burned) ||
           (rules->habits.blu_ray && codec == AV_CODEC_ID_HDMV_PGS_SUBTITLE) ||
           (rules->habits.dvd && codec == AV_CODEC_ID_DVD_SUBTITLE);
}

/* What the preset usually does, as far as nothing was asked for by name. */
static void follow_habits(const hb_subtitle_rules_t *rules, const hb_title_t *title, int translation, hb_job_t *job)
{
    roles_t taken = count_roles(job);
    const bool may_prefer = !taken.preferred && !rules->has_no_default;
    /* It finds subtitles in the language of the sound, which are no help if that is foreign too. */
    if (rules->search && !job->subtitle_search.on && !is_sound_foreign(rules, title, job)) {
        const bool burn = rules->habits.foreign && !taken.burned;
        job->subtitle_search = (hb_subtitle_search_t){ true, burn, may_prefer && !burn, .forced_only = true };
    }

    /* A listed search is burned in by the word "native", but not by the preset's habit. */
    if (job->subtitle_search.on && rules->habits.foreign && !rules->burn_is_habit && !taken.burned)
        job->subtitle_search.burn = true;

    for (int i = 0; i < job->subtitle_count && job->subtitles[i].track >= 0; i++) {
        hb_job_subtitle_t *subtitle = &job->subtitles[i];
        const bool translates = subtitle->track == translation;
        if (!taken.burned &&
            ((translates && rules->habits.foreign) || is_burned_by_habit(rules, title, subtitle->track, i + 1))) {
            subtitle->burn = true;
            taken.burned++;
        }
        if (translates) {
            subtitle->is_default |= may_prefer && !subtitle->burn;
            translation = HB_TRACK_NONE;
        }
    }
    job->keeps_default_subtitle = !rules->has_no_default;
}

static hb_status_t check_roles(const hb_job_t *job, hb_error_t *error)
{
    const roles_t roles = count_roles(job);
    const int burned = roles.burned + job->subtitle_search.burn;
    const int preferred = roles.preferred + job->subtitle_search.is_default;
    if (burned > 1 || preferred > 1)
        return hb_fail(error, HB_ERR_INVALID, "%d subtitle tracks are to be %s; choose one",
                       burned > 1 ? burned : preferred, burned > 1 ? "burned in" : "the default");
    return HB_OK;
}

hb_status_t hb_subtitle_rules_apply(hb_subtitle_rules_t *rules, const hb_title_t *title, hb_job_t *job,
                                    hb_error_t *error)
{
    hb_picks_t picks;
    HB_TRY(hb_track_choice_apply(&rules->choice, title->subtitles, title->subtitle_count, &picks, error));
    const int translation = pick_translation(rules, title, job, &picks);
    if (rules->adds_captions && rules->choice.listed_count == 0)
        pick_captions(title, &picks);
    review_picks(rules, title, &picks);
    hb_status_t status = add_subtitles(rules, &picks, job, error);
    free(picks.tracks);
    HB_TRY(status);
    HB_TRY(check_roles(job, error));
    follow_habits(rules, title, translation, job);
    return HB_OK;
}
