/* The filters' menus, read off their descriptions. */
#include <handbrake/menu.h>

#include "libhb/api/global.h"
#include "libhb/job/filter/preset_keys.h"
#include "libhb/job/json.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

/* Two stages that the job holds apart from the filters. */
static const char *const rate_keys[] = { "mode", "rate", NULL };
static const char *const crop_scale_keys[] = { "width",     "height",     "crop-top", "crop-bottom",
                                               "crop-left", "crop-right", NULL };
static const char *const no_keys[] = { NULL };

static const char *const *keys_without_spec(int id)
{
    if (id == HB_FILTER_VFR)
        return rate_keys;
    return id == HB_FILTER_CROP_SCALE ? crop_scale_keys : id == HB_FILTER_RENDER_SUB ? no_keys : NULL;
}

/* A name with a capital letter, unless people know it otherwise. */
static json_t *label_json(const char *name)
{
    static const char *const labels[][2] = {
        { "verystrong", "Very Strong" },
        { "highmotion", "High Motion" },
        { "ultrafine", "Ultrafine" },
        { "verycoarse", "Very Coarse" },
        { "verywide", "Very Wide" },
        { "permissive", "Less Sensitive" },
        { "skip-spatial", "Skip Spatial Check" },
        { "eedi2", "EEDI2" },
        { "eedi2bob", "EEDI2 Bob" },
        { "bt2020", "BT.2020" },
        { "bt709", "BT.709" },
        { "bt601-6-525", "BT.601 SMPTE-C" },
        { "bt601-6-625", "BT.601 EBU" },
    };
    for (size_t i = 0; i < HB_COUNT(labels); i++)
        if (strcmp(labels[i][0], name) == 0)
            return json_string(labels[i][1]);
    return json_sprintf("%c%s", av_toupper(name[0]), name + 1);
}

static json_t *with_entry(json_t *menu, const char *name)
{
    json_t *entry = json_pack("{sI ss}", "index", (json_int_t)json_array_size(menu), "short_name", name);
    return hb_json_append(menu, hb_json_with(entry, "name", label_json(name)));
}

static json_t *with_choices(json_t *menu, const hb_choice_t *choices)
{
    for (const hb_choice_t *choice = choices; choice && choice->name; choice++)
        if (hb_choice_name(choices, choice->value) == choice->name)
            menu = with_entry(menu, choice->name);
    return menu;
}

char *hb_filter_get_presets_json(int filter_id)
{
    const hb_filter_spec_t *spec = hb_filter_spec_for(filter_id);
    if (!spec || !spec->presets)
        return spec || keys_without_spec(filter_id) ? hb_json_dump(json_array()) : NULL;

    /* One of a family is switched off by choosing none of them. */
    json_t *menu = spec->slot->selector ? json_array() : with_entry(json_array(), "off");
    return hb_json_dump(with_choices(with_entry(menu, "custom"), spec->presets));
}

char *hb_filter_get_tunes_json(int filter_id)
{
    const hb_filter_spec_t *spec = hb_filter_spec_for(filter_id);
    return spec || keys_without_spec(filter_id) ? hb_json_dump(with_choices(json_array(), spec ? spec->tunes : NULL))
                                                : NULL;
}

static char **copy_names(const char *const *names)
{
    size_t count = 0;
    while (names[count])
        count++;
    char **copy = (char **)calloc(count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        if (!(copy[i] = strdup(names[i]))) {
            hb_str_vfree(copy);
            return NULL;
        }
    }
    return copy;
}

char **hb_filter_get_keys(int filter_id)
{
    const hb_filter_spec_t *spec = hb_filter_spec_for(filter_id);
    if (!spec)
        return keys_without_spec(filter_id) ? copy_names(keys_without_spec(filter_id)) : NULL;
    hb_filter_key_names_t names;
    hb_filter_key_names(spec, &names);
    return copy_names(names.list);
}

void hb_str_vfree(char **strv)
{
    for (char **string = strv; string && *string; string++)
        free(*string);
    free((void *)strv);
}

/* As it was typed, once it has passed: a front-end may show it again. */
static json_t *custom_settings(const hb_fields_t *request, int id, hb_filters_t *filters)
{
    const hb_filter_spec_t *spec = hb_filter_spec_for(id);
    hb_filter_key_names_t names;
    if (spec)
        hb_filter_key_names(spec, &names);
    const hb_fields_t pairs = hb_field_pairs(request, "custom", spec ? names.list : keys_without_spec(id));
    if (spec)
        hb_filter_read(spec, &pairs, filters);
    else
        hb_fields_allow_only(&pairs, keys_without_spec(id));
    return pairs.object;
}

static json_t *settings_json(const hb_fields_t *request, int id, hb_filters_t *filters)
{
    const hb_filter_spec_t *spec = hb_filter_spec_for(id);
    if (hb_field_is(request, "preset", "off"))
        return json_pack("{sb}", "disable", true);
    if (!spec || !spec->presets || !hb_field_present(request, "preset") || hb_field_is(request, "preset", "custom"))
        return custom_settings(request, id, filters);

    hb_filter_read_preset(spec, request, "preset", "tune", filters);
    return hb_fields_ok(request) ? hb_filter_json(spec, filters) : NULL;
}

static hb_status_t generate(int id, json_t *root, char **json, hb_error_t *error)
{
    hb_document_t document = { .root = root, .error = error };
    hb_filters_t filters = { 0 };
    json_t *settings = NULL;
    if (!root)
        document.status = hb_fail(error, HB_ERR_INVALID, "the settings are not UTF-8");
    else if (!hb_filter_spec_for(id) && !keys_without_spec(id))
        document.status = hb_fail(error, HB_ERR_INVALID, "there is no such filter");
    else
        settings = settings_json(&(hb_fields_t){ .document = &document, .object = root }, id, &filters);
    free(filters.lut.file);

    const hb_status_t status = hb_document_close(&document);
    *json = hb_json_dump(status == HB_OK ? json_incref(settings) : NULL);
    json_decref(settings);
    return status == HB_OK && !*json ? hb_fail_memory(error) : status;
}

char *hb_generate_filter_settings_json(int filter_id, const char *preset, const char *tune, const char *custom)
{
    char *json;
    hb_error_t error;
    json_t *request = json_pack("{ss* ss* ss*}", "preset", preset, "tune", tune, "custom", custom);
    if (generate(filter_id, request, &json, &error) != HB_OK) {
        hb_error_add_prefix(&error, "filter %d", filter_id);
        hb_report_failure(&error);
    }
    return json;
}
