/* A tree of presets is a JSON array of entries, as in a file's PresetList. Each is an object with a PresetName, and
 * either a preset of the current version with every key, or a folder that holds a tree in its ChildrenArray. */
#ifndef HB_JOB_PRESETS_TREE_H
#define HB_JOB_PRESETS_TREE_H

#include <jansson.h>

#include <stdbool.h>

typedef enum hb_preset_type {
    HB_PRESET_BUILTIN,
    HB_PRESET_CUSTOM
} hb_preset_type_t;

/* Where an entry is; `siblings` is NULL for nowhere. */
typedef struct hb_tree_place {
    json_t *siblings;
    size_t index;
} hb_tree_place_t;

json_t *hb_tree_entry(hb_tree_place_t place);
const char *hb_tree_name(const json_t *entry);

/* NULL for a preset. */
json_t *hb_tree_children(const json_t *entry);

/* The entry that "Name", "Folder/Name" and so on means. A custom preset wins, then any preset, then a folder. Spaces at
 * the ends of names count only where they tell two entries apart. */
hb_tree_place_t hb_tree_find(json_t *tree, const char *name);

/* The rest give a new reference, or NULL if memory ran out. */

/* An array of every preset, in any folder. */
json_t *hb_tree_presets(const json_t *tree);

/* These two consume `tree`, which may be NULL. */
json_t *hb_tree_folder(const char *name, hb_preset_type_t type, json_t *tree);
json_t *hb_tree_file(json_t *tree);

#endif
