#include "request.h"

#include "console.h"
#include "options.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

hb_status_t request_init(request_t *request, hb_error_t *error)
{
    *request = (request_t){
        .title = TITLE_NOT_GIVEN,
        .task = NO_TASK,
        .preset = json_object(),
        .flags = json_object(),
        .last_keys = json_object(),
        .warnings = json_array(),
        .log_level = HB_LOG_INFO,
    };
    const bool is_whole = request->preset && request->flags && request->last_keys && request->warnings;
    return is_whole ? HB_OK : cli_fail_memory(error);
}

void request_clear(request_t *request)
{
    free((void *)request->preset_files);
    json_decref(request->preset);
    json_decref(request->flags);
    json_decref(request->last_keys);
    json_decref(request->warnings);
    *request = (request_t){ 0 };
}

void request_note(request_t *request, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_array_append_new(request->warnings, json_string_nocheck(text));
}

void request_warn(request_t *request)
{
    for (size_t i = 0; i < json_array_size(request->warnings); i++)
        console_warning("%s", json_string_value(json_array_get(request->warnings, i)));
    json_array_clear(request->warnings);
}

const char *request_flag(const request_t *request, const char *key)
{
    return json_string_value(json_object_get(request->flags, key));
}

bool request_has(const request_t *request, const char *key, const char *text)
{
    const json_t *value = json_object_get(request->preset, key);
    if (json_is_boolean(value))
        return strcmp(text, json_is_true(value) ? "true" : "false") == 0;
    if (json_is_number(value))
        return json_number_value(value) == strtod(text, NULL);
    return json_is_string(value) && strcasecmp(json_string_value(value), text) == 0;
}

static const option_spec_t *option_that_sets(const char *key)
{
    for (const option_group_t *group = option_groups; group->heading; group++) {
        for (const option_spec_t *option = group->options; option->name; option++) {
            if (option->key && !option->setting && strcmp(option->key, key) == 0)
                return option;
        }
    }
    return NULL;
}

void request_blame_flag(const request_t *request, hb_error_t *error)
{
    hb_error_t cause = *error;
    size_t length = strcspn(cause.message, ": ");
    if (cause.message[length] != ':')
        return;
    cause.message[length] = '\0';
    const char *flag = request_flag(request, cause.message), *reason = cause.message + length + 1;
    const option_spec_t *option;
    if (flag)
        console_set_error(error, "%s:%s", flag, reason);
    else if (request->has_preset)
        console_set_error(error, "preset \"%s\": %s:%s", request->preset_name, cause.message, reason);
    else if (!request->queue_file && (option = option_that_sets(cause.message)))
        console_set_error(error, "%s:%s", option_label(option).text, reason);
}
