#include "flag_values.h"

#include "audio_flags.h"
#include "filter_flags.h"
#include "option_actions.h"
#include "values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_escaped(FILE *out, char byte, char separator)
{
    if (byte == separator)
        fputc('\\', out);
    fputc(byte, out);
}

/* An array here is a file name's bytes. */
static void write_item(FILE *out, const json_t *item, char separator)
{
    const double number = json_number_value(item);
    if (json_is_string(item)) {
        for (const char *text = json_string_value(item); *text; text++)
            write_escaped(out, *text, separator);
    } else if (json_is_array(item)) {
        for (size_t i = 0; i < json_array_size(item); i++)
            write_escaped(out, (char)json_integer_value(json_array_get(item, i)), separator);
    } else if (json_is_real(item) && number > -1e15 && number < 1e15 && number == (double)(long long)number) {
        fprintf(out, "%lld", (long long)number);
    } else if (item && !json_is_null(item)) {
        /* Unlike printf(), Jansson writes a point in any locale. */
        json_dumpf(item, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    }
}

static json_t *text_of(const json_t *value, char separator)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = value && !json_is_null(value) ? open_memstream(&bytes, &size) : NULL;
    if (!out)
        return NULL;
    const bool is_list = separator && json_is_array(value);
    for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++) {
        if (i > 0)
            fputc(separator, out);
        write_item(out, is_list ? json_array_get(value, i) : value, separator);
    }
    json_t *text = fclose(out) == 0 ? json_stringn_nocheck(bytes, size) : NULL;
    free(bytes);
    return text;
}

static bool reads(const json_t *settings, const char *key, const char *expected)
{
    json_t *text = text_of(json_object_get(settings, key), '\0');
    const bool is_equal = text && strcmp(json_string_value(text), expected) == 0;
    json_decref(text);
    return is_equal;
}

/* These keys count in one mode only, which their flags select. */
static bool is_in_effect(const json_t *settings, const char *key)
{
    static const char *const modes[][3] = {
        { "VideoQualitySlider", "VideoQualityType", "2" }, { "VideoAvgBitrate", "VideoQualityType", "1" },
        { "PictureTopCrop", "PictureCropMode", "3" },      { "PicturePARWidth", "PicturePAR", "custom" },
        { "PictureDARWidth", "PicturePAR", "custom" },
    };
    for (size_t i = 0; i < sizeof modes / sizeof modes[0]; i++) {
        if (strcmp(key, modes[i][0]) == 0)
            return reads(settings, modes[i][1], modes[i][2]) &&
                   !(strcmp(modes[i][1], "VideoQualityType") == 0 && has_target_size(settings));
    }
    return true;
}

/* Consumes `list`. */
static json_t *join(json_t *list, char separator)
{
    json_t *text = text_of(list, separator);
    json_decref(list);
    return text;
}

static json_t *parts_value(const json_t *settings, const char *const *keys)
{
    json_t *parts = is_in_effect(settings, keys[0]) ? json_array() : NULL;
    for (; *keys; keys++)
        json_array_append(parts, json_object_get(settings, *keys));
    return join(parts, ':');
}

static json_t *choice_at(const option_spec_t *option, json_int_t index)
{
    const char *choice = option->choices;
    for (; index > 0 && strchr(choice, ' '); index--)
        choice = strchr(choice, ' ') + 1;
    return json_stringn(choice, strcspn(choice, " "));
}

static json_t *key_value(const option_spec_t *option, const json_t *settings)
{
    const json_t *value = json_object_get(settings, option->key);
    if (option->setting)
        return reads(settings, option->key, option->setting) ? json_string("") : NULL;
    if (!is_in_effect(settings, option->key))
        return NULL;
    if (json_is_integer(value) && strcmp(option->key, "PictureCropMode") == 0)
        return choice_at(option, json_integer_value(value));
    if (!value || json_is_null(value))
        return join(audio_flags_items(settings, option->key), option->separator);
    return text_of(value, option->separator);
}

json_t *flag_value(const option_spec_t *option, const json_t *settings)
{
    if (option->apply == set_filter || option->apply == set_filter_tune || option->apply == unset_filter)
        return json_string(filter_flags_value(option, settings));
    if (option->apply == set_crop)
        return parts_value(settings, crop_keys);
    if (option->apply == set_pixel_aspect)
        return parts_value(settings, pixel_aspect_keys);
    if (option->path_key)
        return text_of(json_object_get(settings, option->path_key), option->separator);
    return option->key ? key_value(option, settings) : NULL;
}
