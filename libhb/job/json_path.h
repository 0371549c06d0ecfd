/* File names in JSON: a string, or an array of bytes if the name is not UTF-8. The front-ends include this too, as the
 * public headers have no Jansson types; so it must need nothing else of libhb. */
#ifndef HB_JOB_JSON_PATH_H
#define HB_JOB_JSON_PATH_H

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

/* Consumes `value`. On failure releases `array` and returns NULL, so calls can be chained. */
static inline json_t *hb_json_append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* A new reference; NULL if memory ran out. */
static inline json_t *hb_json_path(const char *path)
{
    json_t *value = json_string(path);
    if (value)
        return value;
    value = json_array();
    for (; *path; path++)
        value = hb_json_append(value, json_integer((unsigned char)*path));
    return value;
}

/* The name again, to free(); NULL if `value` has neither form, or if memory ran out. */
static inline char *hb_json_path_text(const json_t *value)
{
    if (!json_is_array(value))
        return json_is_string(value) ? strdup(json_string_value(value)) : NULL;
    char *path = calloc(json_array_size(value) + 1, 1);
    for (size_t i = 0; path && i < json_array_size(value); i++)
        path[i] = (char)json_integer_value(json_array_get(value, i));
    return path;
}

#endif
