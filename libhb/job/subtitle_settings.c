#include "libhb/job/subtitle_settings.h"

#include "libhb/job/json.h"
#include "libhb/job/language.h"
#include "libhb/job/track_choice.h"

#include <libavutil/avstring.h>

#include <iconv.h>
#include <stdint.h>

#define MAX_OFFSET_MS INT64_C(1000000000)

static const hb_subtitle_file_keys_t import_keys = { "Filename", "Codeset", "Language" };

static char *read_codeset(const hb_fields_t *fields, const char *key)
{
    const char *codeset = hb_field_text(fields, key, NULL);
    if (!codeset)
        return NULL;
    iconv_t converter = iconv_open("UTF-8", codeset);
    if ((intptr_t)converter == -1)
        hb_field_reject(fields, key, "\"%.80s\" is not a known encoding, such as UTF-8 or CP1252; iconv -l lists them",
                        codeset);
    else
        iconv_close(converter);
    return hb_fields_keep(fields, codeset);
}

void hb_subtitle_file_read(const hb_fields_t *fields, const hb_subtitle_file_keys_t *keys, hb_job_subtitle_t *subtitle)
{
    subtitle->track = -1;
    subtitle->path = hb_field_required_path(fields, keys->path);
    subtitle->codeset = read_codeset(fields, keys->codeset);
    hb_field_language(fields, keys->language, subtitle->language);
}

int64_t hb_field_subtitle_offset(const hb_fields_t *fields, const char *key)
{
    return hb_field_int64(fields, key, -MAX_OFFSET_MS, MAX_OFFSET_MS, 0);
}

static void read_entry(const hb_fields_t *entry, hb_job_subtitle_t *subtitle)
{
    subtitle->burn = hb_field_bool(entry, "Burn", false);
    subtitle->is_default = hb_field_bool(entry, "Default", false);
    subtitle->forced_only = hb_field_bool(entry, "Forced", false);
    subtitle->name = hb_fields_keep(entry, hb_field_text(entry, "Name", NULL));
    subtitle->drops_name = !hb_field_bool(entry, "KeepName", true);
    subtitle->offset_ms = hb_field_subtitle_offset(entry, "Offset");

    /* HandBrake called it SRT until it could read SSA too. */
    const char *file_key = hb_field_present(entry, "SRT") ? "SRT" : "Import";
    if (hb_field_present(entry, file_key)) {
        hb_fields_t file = hb_field_object(entry, file_key);
        hb_subtitle_file_read(&file, &import_keys, subtitle);
        return;
    }
    hb_field_require(entry, "Track");
    subtitle->track = hb_field_int(entry, "Track", 0, HB_MAX_TRACK, 0);
    if (subtitle->offset_ms)
        hb_field_reject(entry, "Offset", "only a subtitle file can be shifted");
}

void hb_subtitle_job_read(const hb_fields_t *subtitle, hb_job_t *job)
{
    hb_fields_t search = hb_field_object(subtitle, "Search");
    if (hb_field_bool(&search, "Enable", false))
        job->subtitle_search = (hb_subtitle_search_t){
            .on = true,
            .burn = hb_field_bool(&search, "Burn", false),
            .is_default = hb_field_bool(&search, "Default", false),
            .forced_only = hb_field_bool(&search, "Forced", false),
        };
    job->keeps_default_subtitle = hb_field_bool(subtitle, "KeepDefault", false);

    int count = hb_field_count(subtitle, "SubtitleList"), burned = 0;
    job->subtitles = hb_fields_allocate(subtitle, count, sizeof *job->subtitles);
    for (; job->subtitles && job->subtitle_count < count; job->subtitle_count++) {
        hb_fields_t entry = hb_field_item(subtitle, "SubtitleList", job->subtitle_count);
        read_entry(&entry, &job->subtitles[job->subtitle_count]);
        if (job->subtitles[job->subtitle_count].burn && ++burned > 1)
            hb_field_reject(&entry, "Burn", "only one subtitle track can be burned in");
    }
}

static json_t *entry_json(const hb_job_subtitle_t *subtitle)
{
    json_t *entry = json_pack("{sb sb sb ss*}", "Burn", subtitle->burn, "Default", subtitle->is_default, "Forced",
                              subtitle->forced_only, "Name", subtitle->name);
    if (subtitle->drops_name)
        entry = hb_json_with(entry, "KeepName", json_false());
    if (!subtitle->path)
        return hb_json_with(entry, "Track", json_integer(subtitle->track));

    const char *extension = strrchr(subtitle->path, '.');
    bool is_ssa = extension && av_match_name(extension + 1, "ssa,ass");
    json_t *file = json_pack("{ss ss* ss}", "Format", is_ssa ? "SSA" : "SRT", import_keys.codeset, subtitle->codeset,
                             import_keys.language, subtitle->language);
    entry = hb_json_with(entry, "Import", hb_json_with(file, import_keys.path, hb_json_path(subtitle->path)));
    return hb_json_with(entry, "Offset", json_integer(subtitle->offset_ms));
}

json_t *hb_subtitle_job_json(const hb_job_t *job)
{
    json_t *list = json_array();
    for (int i = 0; i < job->subtitle_count; i++)
        list = hb_json_append(list, entry_json(&job->subtitles[i]));
    const hb_subtitle_search_t *search = &job->subtitle_search;
    json_t *object =
        json_pack("{s{sb sb sb sb} sb}", "Search", "Enable", search->on, "Burn", search->burn, "Default",
                  search->is_default, "Forced", search->forced_only, "KeepDefault", job->keeps_default_subtitle);
    return hb_json_with(object, "SubtitleList", list);
}
