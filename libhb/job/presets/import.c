#include "libhb/job/presets/import.h"

#include "libhb/base/log.h"
#include "libhb/job/fields.h"
#include "libhb/job/json.h"
#include "libhb/job/json_file.h"
#include "libhb/job/presets/keys.h"
#include "libhb/job/presets/migrate.h"
#include "libhb/job/presets/tree.h"

#include <libavutil/avstring.h>

/* That of HandBrake 1.11. */
#define NEWEST_KNOWN_MAJOR 72

typedef struct import {
    const char *name;
    int version;
    json_t *keys;
    hb_draft_t unknown; /* A set of keys. */
    int presets, strays;
} import_t;

/* Another program's JSON must not pass for a preset that is all defaults. */
static bool is_preset(const import_t *import, json_t *entry)
{
    const char *key;
    json_t *value;
    json_object_foreach (entry, key, value) {
        if (hb_preset_has_key(import->keys, key))
            return true;
    }
    return false;
}

static void modernise(const json_t *keys, hb_draft_t *preset, int version)
{
    hb_preset_respell(keys, preset);
    hb_preset_migrate(preset, version);
    hb_preset_respell(keys, preset);
    if (!json_is_string(json_object_get(preset->object, "PresetName")))
        hb_draft_drop(preset, "PresetName");
    hb_draft_set(preset, "Folder", json_false());
    hb_draft_drop(preset, "ChildrenArray");
    hb_preset_complete(keys, preset);
}

static json_t *import_entries(import_t *import, json_t *entries);

/* Consumes `tree`, and returns it with the entry at its end. */
static json_t *import_entry(import_t *import, json_t *entry, json_t *tree)
{
    if (!is_preset(import, entry)) {
        import->strays++;
        return tree;
    }
    hb_draft_t draft = { .object = entry };
    json_t *children = json_object_get(entry, "ChildrenArray");
    if (hb_draft_number(&draft, "Folder") == 1 || json_array_size(children) > 0) {
        const hb_preset_type_t type = hb_draft_number(&draft, "Type") == 0 ? HB_PRESET_BUILTIN : HB_PRESET_CUSTOM;
        json_t *folder = hb_tree_folder(hb_draft_text(&draft, "PresetName"), type, import_entries(import, children));
        return hb_json_append(tree, folder);
    }

    import->presets++;
    modernise(import->keys, &draft, import->version);
    hb_preset_note_unknown(import->keys, entry, &import->unknown);
    return hb_json_append(tree, draft.out_of_memory ? NULL : json_incref(entry));
}

static json_t *import_entries(import_t *import, json_t *entries)
{
    json_t *tree = json_array();
    if (entries && !json_is_array(entries) && !json_is_null(entries))
        return import_entry(import, entries, tree);
    for (size_t i = 0; i < json_array_size(entries); i++)
        tree = import_entry(import, json_array_get(entries, i), tree);
    return tree;
}

static hb_status_t read_version(json_t *file, int *version, hb_error_t *error)
{
    hb_document_t document = { .error = error };
    const hb_fields_t fields = { .document = &document, .object = file };
    const int major = hb_field_int(&fields, "VersionMajor", 0, 999999, 0);
    *version = HB_PRESET_VERSION(major, hb_field_int(&fields, "VersionMinor", 0, 999, 0));
    return document.status;
}

static void report_omissions(const import_t *import)
{
    char list[700] = "";
    const char *key;
    json_t *value;
    json_object_foreach (import->unknown.object, key, value) {
        if (av_strlcatf(list, sizeof list, "%s%s", list[0] ? ", " : "", key) >= sizeof list)
            av_strlcpy(list + sizeof list - 4, "...", 4);
    }
    const bool newer = import->version >= HB_PRESET_VERSION(NEWEST_KNOWN_MAJOR + 1, 0);
    if (list[0])
        hb_log(HB_LOG_WARNING, "%s%s: unknown keys are ignored: %s", import->name,
               newer ? " is from a newer HandBrake" : "", list);
    if (import->strays)
        hb_log(HB_LOG_WARNING, "%s: entries that are not presets are left out: %d", import->name, import->strays);
}

hb_status_t hb_presets_import(json_t *root, const char *name, json_t **tree, int *version, hb_error_t *error)
{
    *tree = NULL;
    if (read_version(root, version, error) != HB_OK)
        return hb_error_prefix(error, HB_ERR_INVALID, "%s", name);

    import_t import = { name, *version, hb_preset_keys_load(), .unknown.object = json_object() };
    json_t *list = json_object_get(root, "PresetList");
    if (import.keys)
        *tree = import_entries(&import, list ? list : root);

    hb_status_t status = HB_OK;
    if (!*tree || import.unknown.out_of_memory)
        status = hb_fail_memory(error);
    else if (import.presets == 0 && (import.strays > 0 || !json_is_array(list)))
        status = hb_fail(error, HB_ERR_INVALID, "%s holds no preset: it has no PresetList of them", name);
    else
        report_omissions(&import);

    if (status != HB_OK) {
        json_decref(*tree);
        *tree = NULL;
    }
    json_decref(import.keys);
    json_decref(import.unknown.object);
    return status;
}

hb_status_t hb_preset_adopt(const char *json, json_t **preset, hb_error_t *error)
{
    hb_draft_t draft = { 0 };
    *preset = NULL;
    HB_TRY(hb_json_text_read(json, "the preset", &draft.object, error));
    json_t *keys = hb_preset_keys_load();
    hb_status_t status = HB_OK;
    if (!json_is_object(draft.object) || hb_draft_has(&draft, "PresetList") || hb_draft_number(&draft, "Folder") == 1)
        status = hb_fail(error, HB_ERR_INVALID, "the preset is a list or a folder; give one preset");
    else
        modernise(keys, &draft, HB_PRESET_CURRENT);

    if (status == HB_OK && (!keys || draft.out_of_memory))
        status = hb_fail_memory(error);
    if (status == HB_OK)
        *preset = json_incref(draft.object);
    json_decref(draft.object);
    json_decref(keys);
    return status;
}
