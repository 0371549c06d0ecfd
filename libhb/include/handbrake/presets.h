/* Presets: HandBrake's preset files of every release, the built-in presets, and export. docs/presets.md has the
 * formats.
 *
 * A preset is one JSON object, as hb_preset_check() and hb_job_resolve() take it. Text is UTF-8, and any `char *` that
 * comes back is the caller's, to release with free(). Every function may be called from any thread, but a list must not
 * be used while another thread changes it. Any of them fails with HB_ERR_FAILED, or NULL, if memory runs out. */
#ifndef HANDBRAKE_PRESETS_H
#define HANDBRAKE_PRESETS_H

#include <handbrake/status.h>

/* Presets in folders, all of the current version. A call that fails leaves the list as it was.
 *
 * The built-in presets never change; the user's are those that were imported or put. A `name` is a preset's own, or
 * "Folder/Name". If several presets have it, the user's win. */
typedef struct hb_preset_list hb_preset_list_t;

/* Makes an empty list; release it with hb_preset_list_close(). */
HB_API hb_status_t hb_preset_list_create(hb_preset_list_t **list, hb_error_t *error);

/* Sets *list to NULL. Does nothing if it is NULL already. */
HB_API void hb_preset_list_close(hb_preset_list_t **list);

/* Adds the built-in presets, of Type 0, in their folders. */
HB_API hb_status_t hb_preset_list_add_builtin(hb_preset_list_t *list, hb_error_t *error);

/* Adds the presets of a file, in any encoding and of any version, and logs one warning that names its unknown keys.
 * Settings are not judged until a preset is used, so one bad preset does not cost the others.
 *
 * HB_ERR_INVALID  The file is unreadable, is not JSON ("PATH:LINE:COLUMN: reason") or is no preset file. */
HB_API hb_status_t hb_preset_list_import_file(hb_preset_list_t *list, const char *path, hb_error_t *error);
HB_API hb_status_t hb_preset_list_import_json(hb_preset_list_t *list, const char *json, hb_error_t *error);

/* Gives a preset with every key of hb_preset_defaults_json(). Change it as you like; hb_preset_check() judges it.
 * A name that an older HandBrake had gives its successor. A NULL name gives the default preset: the imported one that
 * is marked Default, or the only imported one, or else "CLI Default", which even an empty list gives.
 *
 * HB_ERR_INVALID  There is no such preset. The message starts "Invalid preset NAME" and offers the nearest name. */
HB_API hb_status_t hb_preset_list_find(const hb_preset_list_t *list, const char *name, char **preset_json,
                                       hb_error_t *error);

/* The list as a preset file, the built-in folders first: {"PresetList": [...], "VersionMajor": ...}. Each entry has a
 * PresetName, a Type and "Folder": a folder's entries are in its ChildrenArray, and a preset has every key. */
HB_API char *hb_preset_list_json(const hb_preset_list_t *list);

/* Writes the user's presets to a file, which is replaced only by a complete one. HB_ERR_STARTUP if it cannot be. */
HB_API hb_status_t hb_preset_list_save(const hb_preset_list_t *list, const char *path, hb_error_t *error);

/* Stores a preset as the user's (Type 1) under its PresetName, in place of any of the user's that has that name in that
 * folder. `folder` is NULL for the top, and is made if need be. HB_ERR_INVALID if the preset has no name. */
HB_API hb_status_t hb_preset_list_put(hb_preset_list_t *list, const char *folder, const char *preset_json,
                                      hb_error_t *error);

/* These two also take a folder's name, and HB_ERR_INVALID means that the user has no such entry. A new name must not be
 * empty, or another's in the same folder. */
HB_API hb_status_t hb_preset_list_rename(hb_preset_list_t *list, const char *name, const char *new_name,
                                         hb_error_t *error);
HB_API hb_status_t hb_preset_list_remove(hb_preset_list_t *list, const char *name, hb_error_t *error);

/* Marks one of the user's presets as Default, and no other. */
HB_API hb_status_t hb_preset_list_set_default(hb_preset_list_t *list, const char *name, hb_error_t *error);

/* Every key of a preset, with the value that it has where a file lacks it. It is null for those that may be left out.
 */
HB_API char *hb_preset_defaults_json(void);

/* Makes the text of a preset file that holds one preset, for HandBrake 1.6 and later and for Downshift. `name` and
 * `description` replace the preset's own unless they are NULL. A warning names the settings that HandBrake will ignore.
 *
 * HB_ERR_INVALID  hb_preset_check() refuses the preset. */
HB_API hb_status_t hb_preset_export(const char *preset_json, const char *name, const char *description,
                                    char **file_json, hb_error_t *error);

/* Likewise, into a file, which is replaced only by a complete one. HB_ERR_STARTUP if it cannot be. */
HB_API hb_status_t hb_preset_export_file(const char *preset_json, const char *name, const char *description,
                                         const char *path, hb_error_t *error);

/* HandBrake's own calls. They give NULL on failure, and tell the error handler of handle.h why. */

/* An array of the built-in folders. */
HB_API char *hb_presets_builtin_get_json(void);

/* The JSON of a file as it is, not yet imported. */
HB_API char *hb_presets_read_file_json(const char *path);

/* Converts a preset file's JSON to the current version. Returns 1 if it was of another, 0 if not, and -1 on failure. */
HB_API int hb_presets_import_json(const char *in_json, char **out_json);

/* Drops unknown keys and adds missing ones, in a preset, an array of them or a file's JSON; the form stays the same. */
HB_API char *hb_presets_clean_json(const char *json);

HB_API void hb_presets_current_version(int *major, int *minor, int *micro);

#endif
