#include "libhb/base/limits.h"

#include "libhb/base/error.h"

#include <string.h>

bool hb_picture_is_too_large(int width, int height)
{
    return width > HB_MAX_SOURCE_SIDE || height > HB_MAX_SOURCE_SIDE || (long long)width * height > HB_MAX_PIXELS;
}

hb_status_t hb_check_picture_size(const char *name, int width, int height, hb_error_t *error)
{
    if (!hb_picture_is_too_large(width, height))
        return HB_OK;
    return hb_fail(error, HB_ERR_INVALID, "%s has a picture of %dx%d; the limit is %d pixels, and %d a side", name,
                   width, height, HB_MAX_PIXELS, HB_MAX_SOURCE_SIDE);
}

hb_status_t hb_check_count(const char *name, long long count, int limit, const char *things, hb_error_t *error)
{
    return count <= limit
               ? HB_OK
               : hb_fail(error, HB_ERR_INVALID, "%s has %lld %s; the limit is %d", name, count, things, limit);
}

/* From the opening quote to the closing one, or to the last character. */
static const char *skip_string(const char *text)
{
    while (text[1] && *++text != '"')
        text += *text == '\\' && text[1];
    return text;
}

hb_status_t hb_check_json_limits(const char *name, const char *text, hb_error_t *error)
{
    if (strnlen(text, HB_MAX_JSON_BYTES + 1) > HB_MAX_JSON_BYTES)
        return hb_fail(error, HB_ERR_INVALID, "%s is too large; the limit is %d MiB", name, HB_MAX_JSON_BYTES >> 20);

    int values = 1, depth = 0, deepest = 0;
    for (; *text; text++) {
        if (*text == '"') {
            text = skip_string(text);
        } else if (*text == '[' || *text == '{') {
            const char next = text[1 + strspn(text + 1, " \t\r\n")];
            values += next != ']' && next != '}';
            deepest += ++depth > deepest;
        } else {
            values += *text == ',';
            depth -= *text == ']' || *text == '}';
        }
    }
    HB_TRY(hb_check_count(name, deepest, HB_MAX_JSON_DEPTH, "levels of nesting", error));
    return hb_check_count(name, values, HB_MAX_JSON_VALUES, "values", error);
}
