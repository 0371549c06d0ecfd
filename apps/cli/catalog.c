#include "catalog.h"

#include "compose.h"
#include "console.h"
#include "help.h"
#include "preset_sources.h"

#include <stdlib.h>
#include <string.h>

enum {
    INDENT = 4,
    LINE_WIDTH = 80
};

static void print_line(int depth, const char *text, const char *end)
{
    fprintf(stderr, "%*s", depth * INDENT, "");
    console_write_safely(stderr, text);
    fputs(end, stderr);
}

static void print_description(int depth, const char *text)
{
    const size_t room = LINE_WIDTH - 2 * INDENT;
    while (*(text += strspn(text, " \t\r\n"))) {
        size_t length = strcspn(text, "\r\n");
        if (length > room) {
            const char *space = memrchr(text, ' ', room + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " \r\n");
        }
        char *line = strndup(text, length);
        if (line)
            print_line(depth, line, "\n");
        free(line);
        text += length;
    }
}

static const char *text_of(const json_t *entry, const char *key)
{
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

/* HandBrake's form, which scripts read by its indents. */
static void print_entries(const json_t *entries, int depth) // NOLINT(misc-no-recursion): folders nest.
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        bool is_folder = json_is_true(json_object_get(entry, "Folder"));
        print_line(depth, text_of(entry, "PresetName"), is_folder ? "/\n" : "\n");
        if (is_folder)
            print_entries(json_object_get(entry, "ChildrenArray"), depth + 1);
        else
            print_description(depth + 1, text_of(entry, "PresetDescription"));
    }
}

static hb_status_t list_presets(const request_t *request, hb_error_t *error)
{
    hb_preset_list_t *list = NULL;
    hb_status_t status = preset_sources_load(request, &list, error);
    char *json = status == HB_OK ? hb_preset_list_json(list) : NULL;
    json_t *file = json ? json_loads(json, 0, NULL) : NULL;
    if (status == HB_OK && !file)
        status = cli_fail_memory(error);
    print_entries(json_object_get(file, "PresetList"), 0);
    json_decref(file);
    free(json);
    hb_preset_list_close(&list);
    return status;
}

static hb_status_t reject_encoder(const char *kind, const char *name, hb_error_t *error)
{
    char names[256] = "";
    for (const hb_encoder_t *encoder = NULL; (encoder = hb_video_encoder_get_next(encoder));) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", encoder->short_name);
    }
    return cli_fail(error, HB_ERR_INVALID, "--encoder-%s-list: \"%s\" is not supported; choose one of %s", kind, name,
                    names);
}

/* On stderr, as HandBrake has it. */
static hb_status_t list_values(const char *name, const char *kind, const char *const *(*values_of)(int encoder),
                               hb_error_t *error)
{
    int encoder = hb_video_encoder_get_from_name(name);
    if (encoder == HB_VCODEC_INVALID)
        return reject_encoder(kind, name, error);
    const char *const *values = values_of(encoder);
    fprintf(stderr, "Available --encoder-%s values for '%s' encoder:\n", kind, name);
    if (!values)
        print_line(1, "Option not supported by encoder", "\n");
    for (; values && *values; values++)
        print_line(1, *values, "\n");
    return HB_OK;
}

hb_status_t catalog_serve(request_t *request, hb_error_t *error)
{
    switch (request->action) {
    case ACTION_LIST_PRESETS:
        return list_presets(request, error);
    case ACTION_EXPORT_PRESET:
        return compose_settings(request, error);
    case ACTION_LIST_SPEEDS:
        return list_values(request->listed_encoder, "preset", hb_video_encoder_get_presets, error);
    case ACTION_LIST_TUNES:
        return list_values(request->listed_encoder, "tune", hb_video_encoder_get_tunes, error);
    case ACTION_LIST_PROFILES:
        return list_values(request->listed_encoder, "profile", hb_video_encoder_get_profiles, error);
    case ACTION_LIST_LEVELS:
        return list_values(request->listed_encoder, "level", hb_video_encoder_get_levels, error);
    default:
        help_print();
        return HB_OK;
    }
}
