#include "libhb/job/folder.h"

#include "libhb/base/hash.h"
#include "libhb/job/fields.h"
#include "libhb/job/json.h"
#include "libhb/job/preset.h"

#include <stdlib.h>

#define VERSION 1

static hb_status_t hash_settings(json_t *preset, uint64_t *hash, hb_error_t *error)
{
    static const char *const idle_keys[] = {
        "PresetName",
        "PresetDescription",
        "Default",
        "DownshiftBackend",
        "DownshiftParallel",
        "DownshiftResume",
        "DownshiftWorkDir",
        "DownshiftSegments",
        "DownshiftShortSegments",
        "DownshiftOpenCLDevice",
        "DownshiftHardwareDecode",
    };
    for (size_t i = 0; i < HB_COUNT(idle_keys); i++)
        json_object_del(preset, idle_keys[i]);
    /* Or a release that knows one more key would find nothing done. */
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (preset, next, key, value) {
        if (json_is_null(value))
            json_object_del(preset, key);
    }
    char *text = hb_json_dump(json_incref(preset));
    if (!text)
        return hb_fail_memory(error);
    *hash = hb_hash_text(0, text);
    free(text);
    return HB_OK;
}

/* Consumes `settings`, which is NULL if memory ran out. */
static hb_status_t take_preset(hb_folder_t *self, json_t *settings, hb_error_t *error)
{
    self->preset = hb_json_dump(json_incref(settings));
    const hb_status_t hashed = self->preset ? hash_settings(settings, &self->settings, error) : hb_fail_memory(error);
    json_decref(settings);
    HB_TRY(hashed);

    hb_preset_t preset;
    const hb_status_t status = hb_preset_read(self->preset, &preset, error);
    if (status == HB_OK) {
        const hb_mux_t mux = preset.job->mux;
        self->extension = mux == HB_MUX_MKV ? ".mkv" : mux == HB_MUX_WEBM ? ".webm" : ".mp4";
        self->scan = preset.scan;
        self->scan.size = sizeof self->scan;
    }
    hb_preset_clear(&preset);
    return status == HB_ERR_INVALID ? hb_error_prefix(error, status, "Preset") : status;
}

static hb_status_t read_folder(hb_folder_t *self, const char *json, hb_error_t *error)
{
    static const char *const keys[] = {
        "Version", "Source", "Destination", "Preset", "MinDuration", "MaxDuration", NULL
    };
    hb_document_t document;
    const hb_fields_t fields = hb_document_open(&document, "the folder job", json, error);
    hb_field_require(&fields, "Version");
    if (hb_field_int(&fields, "Version", 1, INT32_MAX, VERSION) > VERSION)
        hb_field_reject(&fields, "Version", "this folder job is for a newer Downshift");
    hb_fields_allow_only(&fields, keys);
    self->source = hb_field_required_path(&fields, "Source");
    self->destination = hb_field_required_path(&fields, "Destination");
    self->min_seconds = hb_field_int(&fields, "MinDuration", 0, INT32_MAX, 0);
    self->max_seconds = hb_field_int(&fields, "MaxDuration", 0, INT32_MAX, 0);
    json_t *preset = hb_field_object(&fields, "Preset").object;
    preset = preset ? json_incref(preset) : json_object();

    const hb_status_t status = hb_document_close(&document);
    if (status == HB_OK)
        return take_preset(self, preset, error);
    json_decref(preset);
    return status;
}

hb_status_t hb_folder_parse(const char *json, hb_folder_t **folder, hb_error_t *error)
{
    *folder = calloc(1, sizeof **folder);
    const hb_status_t status = *folder ? read_folder(*folder, json, error) : hb_fail_memory(error);
    if (status != HB_OK)
        hb_folder_close(folder);
    return status;
}

void hb_folder_close(hb_folder_t **folder)
{
    hb_folder_t *self = *folder;
    if (!self)
        return;
    free(self->source);
    free(self->destination);
    free(self->preset);
    free(self);
    *folder = NULL;
}
