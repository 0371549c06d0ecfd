#include "option_actions.h"

#include "console.h"
#include "libhb/job/json_path.h"
#include "values.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define DIGITS "0123456789"

/* Consumes `value`, which is NULL if it could not be made from the flag's text. */
static hb_status_t set_json(request_t *request, const char *flag, const char *key, json_t *value, hb_error_t *error)
{
    if (!value)
        return cli_fail(error, HB_ERR_INVALID, "the value is not UTF-8 text");
    if (json_object_set_new(request->preset, key, value) != 0 ||
        json_object_set_new(request->flags, key, json_string(flag)) != 0)
        return cli_fail_memory(error);
    return HB_OK;
}

hb_status_t set_key(request_t *request, const char *flag, const char *key, const char *value, hb_error_t *error)
{
    return set_json(request, flag, key, json_string(value), error);
}

/* Sets one key from each part of a value such as 0:0:8:8. `keys` ends with NULL. */
static hb_status_t set_keys_from_parts(request_t *request, const option_spec_t *option, const char *const *keys,
                                       const char *value, hb_error_t *error)
{
    option_label_t flag = option_label(option);
    hb_status_t status = HB_OK;
    for (const char *part = value; status == HB_OK && *keys; keys++) {
        size_t length = strcspn(part, ":");
        if (part[length] != (keys[1] ? ':' : '\0'))
            return cli_fail(error, HB_ERR_INVALID, "\"%s\" is not of the form %s", value, option->value);
        status = set_json(request, flag.text, *keys, json_stringn(part, length), error);
        part += length + 1;
    }
    return status;
}

hb_status_t option_apply(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    if (option->action != ACTION_TRANSCODE)
        request->action = option->action;
    hb_status_t status = HB_OK;
    if (!value)
        value = option->bare;
    if (option->key) {
        const char *text = option->setting ? option->setting : value;
        json_t *setting = option->separator ? list_json(text, option->separator, json_string) : json_string(text);
        status = set_json(request, option_label(option).text, option->key, setting, error);
    }
    return status == HB_OK && option->apply ? option->apply(request, option, value, error) : status;
}

static void *field_of(request_t *request, const option_spec_t *option)
{
    return (char *)request + option->field;
}

hb_status_t set_text(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    return value[0] ? set_note(request, option, value, error) : cli_fail(error, HB_ERR_INVALID, "the name is empty");
}

hb_status_t set_source(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    if (request->input && strcmp(request->input, value) != 0)
        request_note(request, "ignoring \"%s\" for a later source; " ONE_SOURCE_ADVICE, request->input);
    return set_text(request, option, value, error);
}

hb_status_t set_note(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)error;
    *(const char **)field_of(request, option) = value;
    return HB_OK;
}

hb_status_t set_switch(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)value, (void)error;
    *(bool *)field_of(request, option) = true;
    return HB_OK;
}

hb_status_t set_count(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    long count = strtol(value, NULL, 10);
    if (!value[0] || value[strspn(value, DIGITS)] || count > INT_MAX)
        return cli_fail(error, HB_ERR_INVALID, "\"%s\" is not a whole number from 0", value);
    *(int *)field_of(request, option) = (int)count;
    return HB_OK;
}

hb_status_t set_path(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    if (!value[0])
        return cli_fail(error, HB_ERR_INVALID, "the name is empty");
    return set_json(request, option_label(option).text, option->path_key, hb_json_path(value), error);
}

const char *const crop_keys[] = { "PictureTopCrop", "PictureBottomCrop", "PictureLeftCrop", "PictureRightCrop", NULL };
const char *const pixel_aspect_keys[] = { "PicturePARWidth", "PicturePARHeight", NULL };

hb_status_t set_crop(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    return set_keys_from_parts(request, option, crop_keys, value, error);
}

hb_status_t set_pixel_aspect(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    return set_keys_from_parts(request, option, pixel_aspect_keys, value, error);
}

hb_status_t set_paths(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    /* A film's name often has a comma in it. */
    bool is_one_file = access(value, F_OK) == 0;
    json_t *files =
        is_one_file ? json_pack("[o]", hb_json_path(value)) : list_json(value, option->separator, hb_json_path);
    return files ? set_json(request, option_label(option).text, option->path_key, files, error)
                 : cli_fail_memory(error);
}

hb_status_t set_any_key(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    const char *text = strchr(value, '=');
    if (!text)
        return cli_fail(error, HB_ERR_INVALID, "\"%s\" is not of the form %s", value, option->value);
    char key[64];
    snprintf(key, sizeof key, "%.*s", (int)(text - value), value);
    json_t *keys = known_keys_json();
    if (!keys)
        return cli_fail_memory(error);
    const bool is_known = json_object_get(keys, key) != NULL;
    json_decref(keys);
    if (!is_known)
        return cli_fail(error, HB_ERR_INVALID, "a preset has no key \"%s\"; --preset-export shows them", key);

    json_t *setting = json_loads(text + 1, JSON_DECODE_ANY, NULL);
    if (!setting && !(setting = json_string(text + 1)))
        return cli_fail(error, HB_ERR_INVALID, "the value is not UTF-8 text");
    return json_object_set_new(request->last_keys, key, setting) == 0 ? HB_OK : cli_fail_memory(error);
}

hb_status_t set_chapter_names(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    if (!value)
        return HB_OK;
    request->chapter_file = value;
    json_t *names;
    hb_status_t status = chapter_names_json(value, &names, error);
    return status == HB_OK ? set_json(request, option_label(option).text, "DownshiftChapterNames", names, error)
                           : status;
}

hb_status_t set_verbosity(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)option;
    if (value && (!value[0] || value[strspn(value, DIGITS)]))
        return cli_fail(error, HB_ERR_INVALID, "\"%s\" is not a level; choose 0, 1, 2 or 3", value);
    long level = value ? strtol(value, NULL, 10) : HB_LOG_INFO;
    request->log_level = level > HB_LOG_DEBUG ? HB_LOG_DEBUG : (hb_log_level_t)level;
    return HB_OK;
}

hb_status_t set_stats(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)option;
    bool json = value && strcasecmp(value, "json") == 0;
    if (value && !json && strcasecmp(value, "table") != 0)
        return cli_fail(error, HB_ERR_INVALID, "\"%s\" is not supported; choose table or json", value);
    request->stats = json ? STATS_JSON : STATS_TABLE;
    return HB_OK;
}

hb_status_t add_preset_file(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)option, (void)error;
    request->preset_files[request->preset_file_count++] = value;
    return HB_OK;
}

hb_status_t accept_first_angle(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)request, (void)option;
    if (strcmp(value, "0") == 0 || strcmp(value, "1") == 0)
        return HB_OK;
    return cli_fail(error, HB_ERR_INVALID, "a file has only angle 1, and discs are not supported");
}

hb_status_t refuse(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)request, (void)value;
    return cli_fail(error, HB_ERR_INVALID, "%s", option->help);
}
