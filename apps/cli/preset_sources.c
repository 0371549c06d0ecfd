#include "preset_sources.h"

#include "console.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static int is_json_file(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && strcasecmp(extension, ".json") == 0;
}

/* A folder stands for the JSON files in it. */
static hb_status_t import_path(hb_preset_list_t *list, const char *path, hb_error_t *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_json_file, alphasort);
    if (count < 0)
        return hb_preset_list_import_file(list, path, error);

    hb_status_t status = count ? HB_OK : cli_fail(error, HB_ERR_INVALID, "the folder %s has no .json file", path);
    for (int i = 0; i < count; i++) {
        char file[PATH_MAX + NAME_MAX + 1];
        snprintf(file, sizeof file, "%s/%s", path, entries[i]->d_name);
        if (status == HB_OK)
            status = hb_preset_list_import_file(list, file, error);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

/* Imports the file `name` from the first folder of settings that has it, if any does. */
static hb_status_t import_saved(hb_preset_list_t *list, const char *name, bool *found, hb_error_t *error)
{
    static const char *const places[][2] = {
        { "XDG_CONFIG_HOME", "" },
        { "HOME", "/.config" },
        { "HOME", "/.var/app/fr.handbrake.ghb/config" }, /* HandBrake's Flatpak. */
    };
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        const char *root = getenv(places[i][0]);
        if (!root || !root[0])
            continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s/%s", root, places[i][1], name);
        if (access(path, F_OK) == 0) {
            *found = true;
            return hb_preset_list_import_file(list, path, error);
        }
    }
    return HB_OK;
}

static hb_status_t import_gui_presets(const request_t *request, hb_preset_list_t *list, hb_error_t *error)
{
    /* Of two presets with one name, the first wins. */
    bool found = false;
    hb_status_t status = import_saved(list, "downshift/presets.json", &found, error);
    if (status == HB_OK)
        status = import_saved(list, "ghb/presets.json", &found, error);
    if (found)
        return status;

    /* A preset that is asked for by name is either found elsewhere or an error. */
    const char *absence =
        "--preset-import-gui: no presets are saved in ~/.config/downshift/presets.json or ~/.config/ghb/presets.json";
    if (!request->preset_choice && request->action != ACTION_LIST_PRESETS)
        return cli_fail(error, HB_ERR_INVALID, "%s", absence);
    console_warning("%s", absence);
    return HB_OK;
}

hb_status_t preset_sources_load(const request_t *request, hb_preset_list_t **list, hb_error_t *error)
{
    /* Putting the built-in presets together takes time that a short run would notice. */
    const bool needs_builtin = request->preset_choice || request->preset_file_count > 0 ||
                               request->imports_gui_presets || request->action == ACTION_LIST_PRESETS;
    hb_status_t status = hb_preset_list_create(list, error);
    if (status == HB_OK && needs_builtin)
        status = hb_preset_list_add_builtin(*list, error);
    if (status == HB_OK && request->imports_gui_presets)
        status = import_gui_presets(request, *list, error);
    for (int i = 0; status == HB_OK && i < request->preset_file_count; i++)
        status = import_path(*list, request->preset_files[i], error);
    return status;
}
