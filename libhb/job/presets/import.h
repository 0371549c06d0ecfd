/* Turns the JSON of a preset file into a tree (tree.h). */
#ifndef HB_JOB_PRESETS_IMPORT_H
#define HB_JOB_PRESETS_IMPORT_H

#include <handbrake/status.h>

#include <jansson.h>

/* `root` is a whole file, an array of entries or one entry, and is changed. Messages call it `name`.
 * *version is as for hb_preset_migrate(). */
hb_status_t hb_presets_import(json_t *root, const char *name, json_t **tree, int *version, hb_error_t *error);

/* One preset of the current version, from a caller of the library: *preset is respelled and has every key. */
hb_status_t hb_preset_adopt(const char *json, json_t **preset, hb_error_t *error);

#endif
