#include "libhb/job/presets/builtin.h"

#include "libhb/job/json.h"
#include "libhb/job/presets/keys.h"
#include "libhb/job/presets/tree.h"

#include <string.h>

#define DESCRIPTION "PresetDescription"

extern const unsigned char hb_builtin_presets_json[];

static json_t *load_table(void)
{
    json_t *table;
    return hb_json_load((const char *)hb_builtin_presets_json, &table, NULL) ? table : NULL;
}

static void add_settings(hb_draft_t *preset, json_t *settings)
{
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value) {
        if (strcmp(key, DESCRIPTION) == 0 && hb_draft_has(preset, key))
            hb_draft_set(preset, key, json_sprintf("%s %s", hb_draft_text(preset, key), json_string_value(value)));
        else if (strcmp(key, "Parts") != 0)
            hb_draft_set(preset, key, json_deep_copy(value));
    }
}

static json_t *assemble(const json_t *table, const json_t *keys, const char *name, json_t *recipe)
{
    hb_draft_t preset = { .object = json_object() };
    hb_draft_set_text(&preset, "PresetName", name);
    add_settings(&preset, json_object_get(table, "Base"));
    const json_t *parts = json_object_get(table, "Parts"), *names = json_object_get(recipe, "Parts");
    for (size_t i = 0; i < json_array_size(names); i++)
        add_settings(&preset, json_object_get(parts, json_string_value(json_array_get(names, i))));
    add_settings(&preset, recipe);
    hb_preset_respell(keys, &preset);
    hb_preset_complete(keys, &preset);
    if (!preset.out_of_memory)
        return preset.object;
    json_decref(preset.object);
    return NULL;
}

json_t *hb_builtin_presets(void)
{
    json_t *table = load_table(), *keys = hb_preset_keys_load(), *tree = table && keys ? json_array() : NULL;
    const char *folder, *name;
    json_t *recipes, *recipe;
    json_object_foreach (json_object_get(table, "Folders"), folder, recipes) {
        json_t *presets = json_array();
        json_object_foreach (recipes, name, recipe)
            presets = hb_json_append(presets, assemble(table, keys, name, recipe));
        tree = hb_json_append(tree, hb_tree_folder(folder, HB_PRESET_BUILTIN, presets));
    }
    json_decref(keys);
    json_decref(table);
    return tree;
}

json_t *hb_builtin_default(void)
{
    json_t *table = load_table(), *keys = hb_preset_keys_load();
    json_t *folder = json_object_get(json_object_get(table, "Folders"), "CLI Defaults");
    json_t *recipe = json_object_get(folder, HB_DEFAULT_PRESET);
    json_t *preset = recipe && keys ? assemble(table, keys, HB_DEFAULT_PRESET, recipe) : NULL;
    json_decref(keys);
    json_decref(table);
    return preset;
}

json_t *hb_builtin_successors(void)
{
    json_t *table = load_table(), *successors = json_incref(json_object_get(table, "Successors"));
    json_decref(table);
    return successors;
}
