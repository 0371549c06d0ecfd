/* Choosing a preset from a list. */
#include <handbrake/job.h>

#include "kernels/common.h"
#include "libhb/base/log.h"
#include "libhb/job/json.h"
#include "libhb/job/presets/builtin.h"
#include "libhb/job/presets/list.h"
#include "libhb/job/presets/tree.h"

#include <stdlib.h>
#include <string.h>

static json_t *preset_named(json_t *tree, const char *name)
{
    json_t *entry = hb_tree_entry(hb_tree_find(tree, name));
    return hb_tree_children(entry) ? NULL : entry;
}

static const char *without_folder(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static json_t *successor_of(const hb_preset_list_t *list, const char *name)
{
    json_t *successors = hb_builtin_successors();
    const char *new_name = json_string_value(json_object_get(successors, without_folder(name)));
    json_t *preset = new_name ? preset_named(list->builtin, new_name) : NULL;
    if (preset)
        hb_log(HB_LOG_WARNING, "the preset \"%s\" is from an older HandBrake; using its successor, \"%s\"", name,
               new_name);
    json_decref(successors);
    return preset;
}

/* The built-in preset to use in place of one for a hardware encoder; NULL if `name` is not of that kind. */
static const char *software_equivalent(const char *name)
{
    static const char *const encoders[] = { " QSV ", " NVENC ", " VCN ", " VCE ", " MF ", " VideoToolbox " };
    for (size_t i = 0; i < HB_COUNT(encoders); i++) {
        if (!strstr(name, encoders[i]))
            continue;
        if (strstr(name, "AV1"))
            return "Fast 2160p60 4K AV1";
        return strstr(name, "2160p") ? "Fast 2160p60 4K HEVC" : "H.265 MKV 1080p30";
    }
    return NULL;
}

static const char *nearest_in(const hb_preset_list_t *list, const char *name)
{
    json_t *presets = hb_tree_presets(list->own), *builtin = hb_tree_presets(list->builtin);
    json_array_extend(presets, builtin);
    json_decref(builtin);
    const char **names = (const char **)calloc(json_array_size(presets) + 1, sizeof *names);
    for (size_t i = 0; names && i < json_array_size(presets); i++)
        names[i] = hb_tree_name(json_array_get(presets, i));
    const char *nearest = names ? hb_nearest_name(without_folder(name), names) : NULL;
    free((void *)names);
    json_decref(presets);
    return nearest;
}

static hb_status_t refuse_name(const hb_preset_list_t *list, const char *name, hb_error_t *error)
{
    const char *software = software_equivalent(name), *nearest = nearest_in(list, name);
    if (hb_tree_find(list->own, name).siblings || hb_tree_find(list->builtin, name).siblings)
        hb_error_set(error, "this is a folder; name a preset in it");
    else if (software)
        hb_error_set(error, "it needs a hardware encoder, and Downshift encodes in software; try \"%s\"", software);
    else if (nearest)
        hb_error_set(error, "there is none of that name; the nearest is \"%s\"", nearest);
    else
        hb_error_set(error, "there is none of that name");
    return hb_error_prefix(error, HB_ERR_INVALID, "Invalid preset %s", name);
}

static hb_status_t find_named(const hb_preset_list_t *list, const char *name, json_t **preset, hb_error_t *error)
{
    *preset = preset_named(list->own, name);
    if (!*preset)
        *preset = preset_named(list->builtin, name);
    if (!*preset)
        *preset = successor_of(list, name);
    return *preset ? HB_OK : refuse_name(list, name, error);
}

static hb_status_t find_default(const hb_preset_list_t *list, json_t **preset, hb_error_t *error)
{
    json_t *own = hb_tree_presets(list->own);
    if (!own)
        return hb_fail_memory(error);
    const size_t count = json_array_size(own);
    *preset = count == 1 ? json_array_get(own, 0) : NULL;
    for (size_t i = 0; !*preset && i < count; i++) {
        if (json_is_true(json_object_get(json_array_get(own, i), "Default")))
            *preset = json_array_get(own, i);
    }
    json_decref(own);
    if (*preset)
        return HB_OK;

    if (list->has_imported && count == 0)
        return hb_fail(error, HB_ERR_INVALID, "the imported files hold no preset");
    *preset = preset_named(list->builtin, HB_DEFAULT_PRESET);
    return *preset ? HB_OK : hb_fail(error, HB_ERR_INVALID, "none of the %zu presets is the default; name one", count);
}

hb_status_t hb_preset_list_find(const hb_preset_list_t *list, const char *name, char **preset_json, hb_error_t *error)
{
    *preset_json = NULL;
    if (!name && !list->has_imported && json_array_size(list->own) == 0) {
        *preset_json = hb_json_dump(hb_builtin_default());
    } else {
        json_t *preset;
        HB_TRY(name ? find_named(list, name, &preset, error) : find_default(list, &preset, error));
        *preset_json = hb_json_dump(json_incref(preset));
    }
    return *preset_json ? HB_OK : hb_fail_memory(error);
}
