#include "libhb/job/presets/tree.h"

#include "libhb/job/json.h"
#include "libhb/job/presets/migrate.h"

#include <libavutil/avstring.h>

#include <string.h>

typedef struct search {
    hb_tree_place_t best;
    int rank;
} search_t;

json_t *hb_tree_entry(hb_tree_place_t place)
{
    return json_array_get(place.siblings, place.index);
}

const char *hb_tree_name(const json_t *entry)
{
    return json_string_value(json_object_get(entry, "PresetName"));
}

json_t *hb_tree_children(const json_t *entry)
{
    return json_is_true(json_object_get(entry, "Folder")) ? json_object_get(entry, "ChildrenArray") : NULL;
}

/* 0 if the entry has another name. */
static int rank_of(const json_t *entry, const char *name)
{
    const char *own = hb_tree_name(entry);
    const bool exact = strcmp(own, name) == 0;
    const size_t length = hb_trim_spaces(&own);
    if (hb_trim_spaces(&name) != length || memcmp(own, name, length) != 0)
        return 0;
    const bool custom = json_integer_value(json_object_get(entry, "Type")) != HB_PRESET_BUILTIN;
    return 1 + custom + 2 * exact + 4 * !hb_tree_children(entry);
}

/* Once a name has begun with a folder, the rest of it must follow directly. */
static void search_in(json_t *tree, const char *name, bool any_depth, search_t *search)
{
    for (size_t i = 0; i < json_array_size(tree); i++) {
        const json_t *entry = json_array_get(tree, i);
        const int rank = rank_of(entry, name);
        if (rank > search->rank)
            *search = (search_t){ { tree, i }, rank };
    }
    for (size_t i = 0; i < json_array_size(tree); i++) {
        const json_t *entry = json_array_get(tree, i);
        const char *rest;
        if (av_strstart(name, hb_tree_name(entry), &rest) && rest[0] == '/')
            search_in(hb_tree_children(entry), rest + 1, false, search);
        if (any_depth)
            search_in(hb_tree_children(entry), name, true, search);
    }
}

hb_tree_place_t hb_tree_find(json_t *tree, const char *name)
{
    search_t search = { 0 };
    search_in(tree, name, true, &search);
    return search.best;
}

static json_t *gather_presets(const json_t *tree, json_t *presets)
{
    for (size_t i = 0; i < json_array_size(tree); i++) {
        json_t *entry = json_array_get(tree, i);
        const json_t *children = hb_tree_children(entry);
        presets = children ? gather_presets(children, presets) : hb_json_append(presets, json_incref(entry));
    }
    return presets;
}

json_t *hb_tree_presets(const json_t *tree)
{
    return gather_presets(tree, json_array());
}

json_t *hb_tree_folder(const char *name, hb_preset_type_t type, json_t *tree)
{
    json_t *folder = json_pack("{sb si}", "Folder", true, "Type", type);
    return hb_json_with(hb_json_with(folder, "PresetName", hb_json_label(name, strlen(name))), "ChildrenArray", tree);
}

json_t *hb_tree_file(json_t *tree)
{
    json_t *file = json_pack("{si si si}", "VersionMajor", HB_PRESET_MAJOR, "VersionMinor", 0, "VersionMicro", 0);
    return hb_json_with(file, "PresetList", tree);
}
