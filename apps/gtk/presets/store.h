/* The built-in presets and the user's own, which are kept in $XDG_CONFIG_HOME/downshift/presets.json. A name means one
 * preset, whatever its folder. Main thread only.
 *
 * Each change is saved before it shows, and then emits "changed" (no arguments). One that fails changes nothing. */
#ifndef DS_PRESETS_STORE_H
#define DS_PRESETS_STORE_H

#include "apps/gtk/document.h"

#define DS_TYPE_PRESET_STORE ds_preset_store_get_type()
G_DECLARE_FINAL_TYPE(DsPresetStore, ds_preset_store, DS, PRESET_STORE, GObject)

/* Reads the user's presets. A file that cannot be used is set aside. */
DsPresetStore *ds_preset_store_new(void);
/* What the user has to be told of that, once; otherwise NULL. A DsPresetPicker does so. The caller frees it. */
char *ds_preset_store_take_notice(DsPresetStore *self);

/* Applies a preset, and remembers it as the last one used. NULL means that one, which suits a new document. */
void ds_preset_store_apply(DsPresetStore *self, const char *name, DsDocument *document);

/* [{"PresetName": FOLDER, "ChildrenArray": [PRESET, ...]}, ...], with the user's first. It lasts until a change. */
const json_t *ds_preset_store_get_folders(DsPresetStore *self);
/* Of a preset or a folder. */
const char *ds_preset_name(const json_t *preset);
/* NULL if there is none of that name. It lasts until a change. */
const json_t *ds_preset_store_lookup(DsPresetStore *self, const char *name);
gboolean ds_preset_store_is_own(DsPresetStore *self, const char *name);

/* Saves `settings` as one of the user's presets, in place of any of that name. */
gboolean ds_preset_store_save(DsPresetStore *self, const char *name, const char *description, const json_t *settings,
                              GError **error);
gboolean ds_preset_store_rename(DsPresetStore *self, const char *name, const char *new_name, GError **error);
gboolean ds_preset_store_delete(DsPresetStore *self, const char *name, GError **error);

/* Adds the presets of a file. None is replaced: a name that is taken gets a number. Returns the names given, or NULL.
 */
GStrv ds_preset_store_import(DsPresetStore *self, const char *path, GError **error);

#endif
