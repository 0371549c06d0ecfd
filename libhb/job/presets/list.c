/* Making and changing a list of presets. */
#include "libhb/job/presets/list.h"

#include "libhb/job/json.h"
#include "libhb/job/json_file.h"
#include "libhb/job/presets/builtin.h"
#include "libhb/job/presets/draft.h"
#include "libhb/job/presets/import.h"
#include "libhb/job/presets/tree.h"

#include <stdlib.h>
#include <string.h>

hb_status_t hb_preset_list_create(hb_preset_list_t **list, hb_error_t *error)
{
    *list = calloc(1, sizeof **list);
    if (*list && ((*list)->own = json_array()))
        return HB_OK;
    hb_preset_list_close(list);
    return hb_fail_memory(error);
}

void hb_preset_list_close(hb_preset_list_t **list)
{
    if (!*list)
        return;
    json_decref((*list)->builtin);
    json_decref((*list)->own);
    free(*list);
    *list = NULL;
}

hb_status_t hb_preset_list_add_builtin(hb_preset_list_t *list, hb_error_t *error)
{
    if (!list->builtin)
        list->builtin = hb_builtin_presets();
    return list->builtin ? HB_OK : hb_fail_memory(error);
}

/* Consumes `root`. */
static hb_status_t import(hb_preset_list_t *list, json_t *root, const char *name, hb_error_t *error)
{
    json_t *tree;
    int version;
    hb_status_t status = hb_presets_import(root, name, &tree, &version, error);
    if (status == HB_OK && json_array_extend(list->own, tree) != 0)
        status = hb_fail_memory(error);
    list->has_imported |= status == HB_OK;
    json_decref(tree);
    json_decref(root);
    return status;
}

hb_status_t hb_preset_list_import_file(hb_preset_list_t *list, const char *path, hb_error_t *error)
{
    json_t *root;
    HB_TRY(hb_json_file_read(path, "a preset file", &root, error));
    return import(list, root, path, error);
}

hb_status_t hb_preset_list_import_json(hb_preset_list_t *list, const char *json, hb_error_t *error)
{
    json_t *root;
    HB_TRY(hb_json_text_read(json, "the preset text", &root, error));
    return import(list, root, "the preset text", error);
}

char *hb_preset_list_json(const hb_preset_list_t *list)
{
    json_t *tree = json_array();
    if ((list->builtin && json_array_extend(tree, list->builtin) != 0) || json_array_extend(tree, list->own) != 0) {
        json_decref(tree);
        return NULL;
    }
    return hb_json_dump(hb_tree_file(tree));
}

hb_status_t hb_preset_list_save(const hb_preset_list_t *list, const char *path, hb_error_t *error)
{
    return hb_json_file_write(path, hb_tree_file(json_incref(list->own)), error);
}

/* The array's size if there is none. */
static size_t index_of(const json_t *siblings, const char *name, bool is_folder)
{
    size_t index = 0;
    for (; index < json_array_size(siblings); index++) {
        const json_t *entry = json_array_get(siblings, index);
        if (strcmp(hb_tree_name(entry), name) == 0 && (hb_tree_children(entry) != NULL) == is_folder)
            break;
    }
    return index;
}

/* Returns 0, as Jansson does, unless memory ran out. */
static int store(json_t *tree, const char *folder, json_t *preset)
{
    if (!folder || !folder[0]) {
        const size_t index = index_of(tree, hb_tree_name(preset), false);
        if (index == json_array_size(tree))
            return json_array_append(tree, preset);
        json_object_set(preset, "Default", json_object_get(json_array_get(tree, index), "Default"));
        return json_array_set(tree, index, preset);
    }
    json_t *children = hb_tree_children(json_array_get(tree, index_of(tree, folder, true)));
    if (!children)
        children = hb_tree_children(hb_tree_entry(hb_tree_find(tree, folder)));
    if (children)
        return store(children, NULL, preset);
    return json_array_append_new(tree, hb_tree_folder(folder, HB_PRESET_CUSTOM, json_pack("[O]", preset)));
}

static hb_status_t check_name(const char *preset_json, hb_error_t *error)
{
    hb_draft_t given = { 0 };
    HB_TRY(hb_json_text_read(preset_json, "the preset", &given.object, error));
    const bool named = hb_draft_text(&given, "PresetName")[0];
    json_decref(given.object);
    return named ? HB_OK : hb_fail(error, HB_ERR_INVALID, "PresetName: a preset in a list needs a name");
}

hb_status_t hb_preset_list_put(hb_preset_list_t *list, const char *folder, const char *preset_json, hb_error_t *error)
{
    hb_draft_t preset = { 0 };
    HB_TRY(hb_preset_adopt(preset_json, &preset.object, error));
    hb_draft_set(&preset, "Type", json_integer(HB_PRESET_CUSTOM));
    /* A copy of the default preset must not become a second one. */
    hb_draft_set(&preset, "Default", json_false());

    hb_status_t status = check_name(preset_json, error);
    if (status == HB_OK && (preset.out_of_memory || store(list->own, folder, preset.object) != 0))
        status = hb_fail_memory(error);
    json_decref(preset.object);
    return status;
}

static hb_status_t find_own(hb_preset_list_t *list, const char *name, hb_tree_place_t *place, hb_error_t *error)
{
    *place = hb_tree_find(list->own, name);
    if (place->siblings)
        return HB_OK;
    if (hb_tree_find(list->builtin, name).siblings)
        return hb_fail(error, HB_ERR_INVALID, "\"%s\" is built in, and cannot be changed", name);
    return hb_fail(error, HB_ERR_INVALID, "there is no preset or folder \"%s\"", name);
}

hb_status_t hb_preset_list_rename(hb_preset_list_t *list, const char *name, const char *new_name, hb_error_t *error)
{
    hb_tree_place_t place;
    HB_TRY(find_own(list, name, &place, error));
    json_t *entry = hb_tree_entry(place);
    const size_t namesake = index_of(place.siblings, new_name, hb_tree_children(entry) != NULL);
    if (!new_name[0])
        return hb_fail(error, HB_ERR_INVALID, "the new name is empty");
    if (namesake < json_array_size(place.siblings) && namesake != place.index)
        return hb_fail(error, HB_ERR_INVALID, "the name \"%s\" is taken", new_name);
    if (json_object_set_new(entry, "PresetName", hb_json_label(new_name, strlen(new_name))) != 0)
        return hb_fail_memory(error);
    return HB_OK;
}

hb_status_t hb_preset_list_remove(hb_preset_list_t *list, const char *name, hb_error_t *error)
{
    hb_tree_place_t place;
    HB_TRY(find_own(list, name, &place, error));
    json_array_remove(place.siblings, place.index);
    return HB_OK;
}

hb_status_t hb_preset_list_set_default(hb_preset_list_t *list, const char *name, hb_error_t *error)
{
    hb_tree_place_t place;
    HB_TRY(find_own(list, name, &place, error));
    const json_t *chosen = hb_tree_entry(place);
    if (hb_tree_children(chosen))
        return hb_fail(error, HB_ERR_INVALID, "\"%s\" is a folder", name);
    json_t *presets = hb_tree_presets(list->own);
    if (!presets)
        return hb_fail_memory(error);
    /* Every preset has the key, so this allocates nothing. */
    for (size_t i = 0; i < json_array_size(presets); i++) {
        json_t *preset = json_array_get(presets, i);
        json_object_set_new(preset, "Default", json_boolean(preset == chosen));
    }
    json_decref(presets);
    return HB_OK;
}
