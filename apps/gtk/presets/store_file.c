#include "store_file.h"

#include <handbrake/presets.h>

#include <errno.h>
#include <glib/gstdio.h>

#define LAST_PRESET_VERSION 1

static char *own_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "downshift", "presets.json", NULL);
}

static char *last_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "downshift", "last-preset.json", NULL);
}

static void set_error(GError **error, const char *reason)
{
    g_autofree char *text = g_utf8_make_valid(reason, -1);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, text);
}

/* Consumes `text`. */
static json_t *parse(char *text)
{
    json_t *json = json_loads(text, 0, NULL);
    free(text);
    return json;
}

json_t *ds_preset_file_builtin(void)
{
    return parse(hb_presets_builtin_get_json());
}

static void gather(const json_t *entries, json_t *presets)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (json_is_true(json_object_get(entry, "Folder")))
            gather(json_object_get(entry, "ChildrenArray"), presets);
        else
            json_array_append(presets, entry);
    }
}

static gboolean has_newer_preset(const json_t *presets)
{
    json_t *defaults = parse(hb_preset_defaults_json());
    const double known = json_number_value(json_object_get(defaults, "DownshiftVersion"));
    json_decref(defaults);
    for (size_t i = 0; i < json_array_size(presets); i++) {
        if (json_number_value(json_object_get(json_array_get(presets, i), "DownshiftVersion")) > known)
            return TRUE;
    }
    return FALSE;
}

static json_t *refuse_newer(json_t *presets, GError **error)
{
    set_error(error, "the file is from a newer version of Downshift");
    json_decref(presets);
    return NULL;
}

json_t *ds_preset_file_import(const char *path, GError **error)
{
    hb_preset_list_t *list = NULL;
    hb_error_t cause;
    json_t *presets = NULL;
    if (hb_preset_list_create(&list, &cause) == HB_OK && hb_preset_list_import_file(list, path, &cause) == HB_OK) {
        json_t *file = parse(hb_preset_list_json(list));
        presets = json_array();
        gather(json_object_get(file, "PresetList"), presets);
        json_decref(file);
    } else {
        set_error(error, cause.message);
    }
    hb_preset_list_close(&list);
    return has_newer_preset(presets) ? refuse_newer(presets, error) : presets;
}

/* Importing converts a newer HandBrake's file, but writing it back would lose what this release does not know. */
static gboolean is_newer_file(const char *path)
{
    int major, minor, micro;
    hb_presets_current_version(&major, &minor, &micro);
    json_t *file = parse(hb_presets_read_file_json(path));
    const gboolean is_newer = json_number_value(json_object_get(file, "VersionMajor")) > major;
    json_decref(file);
    return is_newer;
}

static char *free_name_beside(const char *path)
{
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s.unreadable-%d", path, number);
        GStatBuf status;
        if (g_lstat(name, &status) != 0)
            return g_steal_pointer(&name);
    }
}

json_t *ds_preset_file_read_own(char **notice, GError **error)
{
    g_autofree char *path = own_path();
    if (g_access(path, F_OK) != 0 && errno == ENOENT)
        return json_array();

    g_autoptr(GError) cause = NULL;
    json_t *presets = ds_preset_file_import(path, &cause);
    if (presets && is_newer_file(path))
        presets = refuse_newer(presets, &cause);
    if (presets)
        return presets;

    g_autofree char *aside = free_name_beside(path), *shown = g_filename_display_name(aside);
    g_free(*notice);
    if (g_rename(path, aside) == 0) {
        *notice = g_strdup_printf("Your presets could not be read: %s.\n\nThe file has been kept as “%s”.",
                                  cause->message, shown);
        return json_array();
    }
    *notice = g_strdup_printf("Your presets could not be read: %s.\n\nThe file is left as it is, so presets cannot be "
                              "saved.",
                              cause->message);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

static void make_folder_for(const char *path)
{
    /* If this fails, so does the write, which says why. */
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
}

gboolean ds_preset_file_write_own(const json_t *presets, GError **error)
{
    g_autofree char *path = own_path();
    make_folder_for(path);
    hb_preset_list_t *list = NULL;
    hb_error_t cause;
    hb_status_t status = hb_preset_list_create(&list, &cause);
    for (size_t i = 0; status == HB_OK && i < json_array_size(presets); i++) {
        g_autofree char *preset = json_dumps(json_array_get(presets, i), 0);
        status = hb_preset_list_put(list, NULL, preset, &cause);
    }
    if (status == HB_OK)
        status = hb_preset_list_save(list, path, &cause);
    if (status != HB_OK)
        set_error(error, cause.message);
    hb_preset_list_close(&list);
    return status == HB_OK;
}

char *ds_preset_file_read_last(void)
{
    g_autofree char *path = last_path();
    json_t *file = json_load_file(path, 0, NULL);
    const gboolean is_known = json_integer_value(json_object_get(file, "Version")) == LAST_PRESET_VERSION;
    char *name = is_known ? g_strdup(json_string_value(json_object_get(file, "Preset"))) : NULL;
    json_decref(file);
    return name;
}

void ds_preset_file_write_last(const char *name)
{
    g_autofree char *path = last_path();
    json_t *file = json_pack("{si ss}", "Version", LAST_PRESET_VERSION, "Preset", name);
    g_autofree char *text = json_dumps(file, 0);
    json_decref(file);
    make_folder_for(path);
    /* Losing this costs one click, which is not worth a wait for the disk or a message. */
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}
