#include "libhb/job/subtitle_rules.h"

#include "libhb/base/log.h"
#include "libhb/job/subtitle_settings.h"

#include <stdlib.h>

#define BURNED_KEY "DownshiftSubtitleBurned"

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

void hb_subtitle_rules_read(const hb_fields_t *fields, hb_subtitle_rules_t *rules)
{
    static const hb_choice_t burns[] = {
        { "none", 0 }, { "first", 1 }, { "foreign", 0 }, { "foreign_first", 1 }, { 0 }
    };
    hb_track_choice_read(fields, &track_keys, &rules->choice);
    rules->search = hb_field_bool(fields, "SubtitleAddForeignAudioSearch", false);
    rules->names = hb_field_names(fields, "DownshiftSubtitleNames");
    int usual_burn = hb_field_choice(fields, "SubtitleBurnBehavior", burns, 0);
    /* HandBrake's two words for the track that its foreign audio search finds. */
    if (hb_field_is(fields, BURNED_KEY, "native") || hb_field_is(fields, BURNED_KEY, "scan"))
        rules->search = true;
    else
        rules->burned = read_place(fields, BURNED_KEY, HB_MAX_LISTED, usual_burn);
    rules->preferred = read_place(fields, "DownshiftSubtitleDefault", HB_MAX_LISTED, 0);
    for (int i = 0; i < hb_field_length(fields, "DownshiftSubtitleForced"); i++) {
        hb_fields_t item = hb_fields_at(fields, i);
        rules->forced[read_place(&item, "DownshiftSubtitleForced", HB_MAX_LISTED, 0)] = true;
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
    bool search = rules->search && rules->choice.listed_count == 0;
    for (int i = 0; i < picks->count; i++)
        search = search || picks->tracks[i] == HB_TRACK_SEARCH;
    if (search)
        hb_warn_of_no_search();
    if (picks->no_match)
        hb_log(HB_LOG_WARNING, "no subtitle track has a language of the list");
    else if (picks->missing)
        hb_log(HB_LOG_WARNING, "the source has no subtitle track %d; its last is %d", picks->missing,
               title->subtitle_count);
    else if (HB_MAX(rules->burned, rules->preferred) > picks->count)
        hb_log(HB_LOG_WARNING, "chosen subtitle %d cannot be %s: the list of chosen tracks has %d",
               HB_MAX(rules->burned, rules->preferred), rules->burned >= rules->preferred ? "burned in" : "the default",
               picks->count);
}

static hb_status_t add_subtitles(hb_subtitle_rules_t *rules, const hb_picks_t *picks, hb_job_t *job, hb_error_t *error)
{
    job->subtitles = calloc((size_t)picks->count + rules->file_count + 1, sizeof *job->subtitles);
    if (!job->subtitles)
        return hb_fail_memory(error);
    for (int i = 0; i < picks->count; i++) {
        if (picks->tracks[i] < 0)
            continue;
        hb_job_subtitle_t *subtitle = &job->subtitles[job->subtitle_count++];
        subtitle->track = picks->tracks[i];
        subtitle->burn = i + 1 == rules->burned;
        subtitle->is_default = i + 1 == rules->preferred;
        subtitle->forced_only = i < HB_MAX_LISTED && rules->forced[i + 1];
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

static hb_status_t check_roles(const hb_job_t *job, hb_error_t *error)
{
    int burned = 0, preferred = 0;
    for (int i = 0; i < job->subtitle_count; i++) {
        burned += job->subtitles[i].burn;
        preferred += job->subtitles[i].is_default;
    }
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
    review_picks(rules, title, &picks);
    hb_status_t status = add_subtitles(rules, &picks, job, error);
    free(picks.tracks);
    return status == HB_OK ? check_roles(job, error) : status;
}
