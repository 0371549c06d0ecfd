#include "apps/gtk/paths.h"
#include "apps/gtk/settings/pages.h"

#include <handbrake/menu.h>

typedef enum Use {
    USE_OFF,
    USE_KEEP,
    USE_DEFAULT,
    USE_BURN,
} Use;

/* libhb tells SRT from SSA by a file's content, so one set of lists serves both. */
static const char *const file_lists[] = { "DownshiftSrtFiles", "DownshiftSrtLanguages", "DownshiftSrtOffsets" };

static const json_t *source_tracks(DsDocument *document)
{
    return json_object_get(ds_document_get_title_json(document), "SubtitleList");
}

static int file_count(DsDocument *document)
{
    return (int)json_array_size(ds_document_get(document, file_lists[0]));
}

/* The source's tracks are numbered first, and then the files. */
static Use use_of(DsDocument *document, int index)
{
    const int file = index - (int)json_array_size(source_tracks(document)) + 1;
    if (file > 0) {
        if (ds_document_get_int(document, "DownshiftSrtBurned") == file)
            return USE_BURN;
        return ds_document_get_int(document, "DownshiftSrtDefault") == file ? USE_DEFAULT : USE_KEEP;
    }
    const json_t *list =
        json_object_get(json_object_get(ds_document_get_last_job(document), "Subtitle"), "SubtitleList");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        if (json_object_get(entry, "Import") || json_integer_value(json_object_get(entry, "Track")) != index)
            continue;
        if (json_is_true(json_object_get(entry, "Burn")))
            return USE_BURN;
        return json_is_true(json_object_get(entry, "Default")) ? USE_DEFAULT : USE_KEEP;
    }
    return USE_OFF;
}

/* Only one can be burned in, and one the default: the latest choice takes the role from the other. */
static void set_use(DsDocument *document, const DsField *field, json_t *value)
{
    const Use chosen = (Use)json_integer_value(value);
    const int tracks = (int)json_array_size(source_tracks(document));
    json_t *numbers = json_array();
    json_t *changes = json_pack("{so si si sn sn}", "DownshiftSubtitleTracks", numbers, "DownshiftSubtitleBurned", 0,
                                "DownshiftSubtitleDefault", 0, "DownshiftSrtBurned", "DownshiftSrtDefault");
    for (int i = 0; i < tracks + file_count(document); i++) {
        Use use = i == field->index ? chosen : use_of(document, i);
        if (i != field->index && use == chosen)
            use = MIN(use, USE_KEEP);
        if (use != USE_OFF && i < tracks)
            json_array_append_new(numbers, json_integer(i + 1));
        if (use > USE_KEEP && i < tracks)
            json_object_set_new(changes, use == USE_BURN ? "DownshiftSubtitleBurned" : "DownshiftSubtitleDefault",
                                json_integer((json_int_t)json_array_size(numbers)));
        else if (use > USE_KEEP)
            json_object_set_new(changes, use == USE_BURN ? "DownshiftSrtBurned" : "DownshiftSrtDefault",
                                json_integer(i - tracks + 1));
    }
    if (json_array_size(numbers) == 0)
        json_array_append_new(numbers, json_string("none"));
    ds_document_update(document, changes);
    json_decref(value);
}

static json_t *uses(DsDocument *document, Use use, gboolean may_be_off)
{
    json_t *choices = may_be_off ? json_pack("[is]", USE_OFF, "Off") : json_array();
    ds_choices_add(choices, json_integer(USE_KEEP), "Keep");
    ds_choices_add(choices, json_integer(USE_DEFAULT), "Default");
    if (use == USE_BURN || !ds_document_copies_video(document))
        ds_choices_add(choices, json_integer(USE_BURN), "Burn In");
    return choices;
}

static void describe_tracks(DsForm *form, DsDocument *document)
{
    const json_t *tracks = source_tracks(document);
    const int format = hb_container_get_from_name(ds_document_get_string(document, "FileFormat"));
    gboolean has_bitmaps = FALSE;
    ds_form_group(form, "Tracks");
    if (json_array_size(tracks) == 0)
        ds_form_remark(form, "This video has no subtitles");
    for (int i = 0; i < (int)json_array_size(tracks); i++) {
        const json_t *track = json_array_get(tracks, i);
        const char *kind = json_string_value(json_object_get(track, "SourceName"));
        const gboolean is_bitmap = g_strcmp0(json_string_value(json_object_get(track, "Format")), "bitmap") == 0;
        const gboolean fits =
            !is_bitmap || format == HB_MUX_AV_MKV || (format == HB_MUX_AV_MP4 && g_str_equal(kind, "VOBSUB"));
        const Use use = use_of(document, i);
        const char *misfit = ds_document_copies_video(document)
                                 ? "Only MKV holds these, so this is left out"
                                 : "Only MKV holds these. One such track is burned in; others are left out";
        const char *note = !fits && (use == USE_KEEP || use == USE_DEFAULT)
                               ? misfit
                               : json_string_value(json_object_get(track, "Name"));
        const gboolean has_language = g_strcmp0(json_string_value(json_object_get(track, "LanguageCode")), "und") != 0;
        g_autofree char *number = g_strdup_printf("Track %d", i + 1);
        const DsField field = { .title = has_language ? json_string_value(json_object_get(track, "Language")) : number,
                                .note = note,
                                .key = "DownshiftSubtitleTracks",
                                .set = set_use,
                                .index = i };
        ds_form_choice(form, &field, json_integer(use), uses(document, use, TRUE));
        has_bitmaps |= is_bitmap;
    }
    const json_t *search = json_object_get(json_object_get(ds_document_get_last_job(document), "Subtitle"), "Search");
    if (has_bitmaps && json_is_true(json_object_get(search, "Enable")))
        ds_form_remark(form, "The preset also looks for a disc’s subtitles of passages in a foreign language");
}

/* Adds a file at the end, or removes one. */
static void set_file(DsDocument *document, const DsField *field, json_t *path)
{
    static const char *const roles[] = { "DownshiftSrtBurned", "DownshiftSrtDefault" };
    json_t *entries = json_pack("[osi]", path, "und", 0), *changes = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(file_lists); i++) {
        const json_t *before = ds_document_get(document, file_lists[i]);
        json_t *list = json_is_array(before) ? json_deep_copy(before) : json_array();
        if (json_is_null(path))
            json_array_remove(list, field->index);
        else
            json_array_append(list, json_array_get(entries, i));
        json_object_set(changes, file_lists[i], json_array_size(list) ? list : json_null());
        json_decref(list);
    }
    for (size_t i = 0; json_is_null(path) && i < G_N_ELEMENTS(roles); i++) {
        const int place = ds_document_get_int(document, roles[i]);
        if (place > field->index)
            json_object_set_new(changes, roles[i], place == field->index + 1 ? json_null() : json_integer(place - 1));
    }
    ds_document_update(document, changes);
    json_decref(entries);
}

static void set_item(DsDocument *document, const DsField *field, json_t *value)
{
    json_t *list = json_deep_copy(ds_document_get(document, field->key));
    json_array_set_new(list, field->index, value);
    ds_document_set(document, field->key, list);
}

static void describe_files(DsForm *form, DsDocument *document)
{
    static const char *const suffixes[] = { "srt", "ssa", "ass", NULL };
    ds_form_group(form, "Files");
    for (int i = 0; i < file_count(document); i++) {
        g_autofree char *path = hb_json_path_text(json_array_get(ds_document_get(document, file_lists[0]), i));
        ds_form_file(form, &(DsField){ .title = "Subtitle File", .key = file_lists[0], .set = set_file, .index = i },
                     path, suffixes);

        const int index = (int)json_array_size(source_tracks(document)) + i;
        ds_form_choice(form, &(DsField){ .title = "Use", .is_detail = TRUE, .set = set_use, .index = index },
                       json_integer(use_of(document, index)), uses(document, use_of(document, index), FALSE));

        DsField field = {
            .title = "Language, such as eng", .key = file_lists[1], .is_detail = TRUE, .set = set_item, .index = i
        };
        const char *language = json_string_value(json_array_get(ds_document_get(document, field.key), i));
        ds_form_text(form, &field, language ? language : "");

        field = (DsField){ .title = "Delay",
                           .note = "Milliseconds",
                           .key = file_lists[2],
                           .is_detail = TRUE,
                           .set = set_item,
                           .index = i };
        ds_form_number(form, &field, (int)json_integer_value(json_array_get(ds_document_get(document, field.key), i)),
                       (DsRange){ -3600000, 3600000, 100 });
    }
    ds_form_file(form, &(DsField){ .title = "Add a File", .note = "SRT or SSA", .set = set_file }, NULL, suffixes);
}

void ds_describe_subtitles(DsForm *form, DsDocument *document)
{
    describe_tracks(form, document);
    describe_files(form, document);
}
