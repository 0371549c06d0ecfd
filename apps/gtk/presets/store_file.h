/* The files behind a DsPresetStore. docs/gui.md has their formats. */
#ifndef DS_PRESETS_STORE_FILE_H
#define DS_PRESETS_STORE_FILE_H

#include <gio/gio.h>
#include <jansson.h>

/* A new array of the built-in folders. */
json_t *ds_preset_file_builtin(void);

/* The presets of any preset file, out of their folders, as a new array. NULL if the file cannot be used. */
json_t *ds_preset_file_import(const char *path, GError **error);

/* The user's presets, likewise. A file that cannot be used is set aside, which *notice then says, and the array is
 * empty. NULL if it could not even be moved, in which case it must not be written. */
json_t *ds_preset_file_read_own(char **notice, GError **error);
gboolean ds_preset_file_write_own(const json_t *presets, GError **error);

/* The name of the last preset used, to free; NULL if none is known. */
char *ds_preset_file_read_last(void);
void ds_preset_file_write_last(const char *name);

#endif
