/* The preset calls that have HandBrake's names. */
#include <handbrake/presets.h>

#include "libhb/api/global.h"
#include "libhb/job/json.h"
#include "libhb/job/json_file.h"
#include "libhb/job/presets/builtin.h"
#include "libhb/job/presets/import.h"
#include "libhb/job/presets/keys.h"
#include "libhb/job/presets/migrate.h"
#include "libhb/job/presets/tree.h"

#define TEXT_NAME "the preset text"

static bool succeeded(hb_status_t status, const hb_error_t *error)
{
    if (status != HB_OK)
        hb_report_failure(error);
    return status == HB_OK;
}

char *hb_presets_builtin_get_json(void)
{
    return hb_json_dump(hb_builtin_presets());
}

char *hb_presets_read_file_json(const char *path)
{
    json_t *root;
    hb_error_t error;
    return succeeded(hb_json_file_read(path, "a preset file", &root, &error), &error) ? hb_json_dump(root) : NULL;
}

int hb_presets_import_json(const char *in_json, char **out_json)
{
    json_t *root, *tree;
    int version = 0;
    hb_error_t error;
    *out_json = NULL;
    if (succeeded(hb_json_text_read(in_json, TEXT_NAME, &root, &error), &error) &&
        succeeded(hb_presets_import(root, TEXT_NAME, &tree, &version, &error), &error))
        *out_json = hb_json_dump(hb_tree_file(tree));
    json_decref(root);
    return *out_json ? version != HB_PRESET_CURRENT : -1;
}

/* Consumes `tree`, and gives it the form that `root` has. */
static json_t *shaped_like(const json_t *root, json_t *tree)
{
    if (json_is_array(root))
        return tree;
    if (json_object_get(root, "PresetList"))
        return hb_tree_file(tree);
    json_t *entry = json_incref(json_array_get(tree, 0));
    json_decref(tree);
    return entry;
}

static char *clean(json_t *root)
{
    json_t *tree, *file = json_object_get(root, "PresetList") ? json_incref(root) : hb_tree_file(json_incref(root));
    int version;
    hb_error_t error;
    const bool imported = file && succeeded(hb_presets_import(file, TEXT_NAME, &tree, &version, &error), &error);
    json_decref(file);
    if (!imported)
        return NULL;

    json_t *keys = hb_preset_keys_load(), *presets = hb_tree_presets(tree), *result = shaped_like(root, tree);
    for (size_t i = 0; i < json_array_size(presets); i++)
        hb_preset_strip(keys, json_array_get(presets, i));
    char *text = keys && presets ? hb_json_dump(json_incref(result)) : NULL;
    json_decref(result);
    json_decref(presets);
    json_decref(keys);
    return text;
}

char *hb_presets_clean_json(const char *json)
{
    json_t *root;
    hb_error_t error;
    char *text = succeeded(hb_json_text_read(json, TEXT_NAME, &root, &error), &error) ? clean(root) : NULL;
    json_decref(root);
    return text;
}

void hb_presets_current_version(int *major, int *minor, int *micro)
{
    *major = HB_PRESET_MAJOR;
    *minor = 0;
    *micro = 0;
}
