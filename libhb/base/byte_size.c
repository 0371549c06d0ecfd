#include "libhb/base/byte_size.h"

#include "kernels/common.h"
#include "libhb/base/error.h"

#include <libavutil/avstring.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

/* The decimal ones first, in order. */
static const struct {
    const char *name;
    int64_t bytes;
} units[] = {
    { "B", 1 },         { "kB", 1000 },     { "MB", 1000000 },  { "GB", 1000000000 },        { "TB", 1000000000000 },
    { "KiB", 1 << 10 }, { "MiB", 1 << 20 }, { "GiB", 1 << 30 }, { "TiB", INT64_C(1) << 40 },
};

/* File managers and web pages put a no-break space before the unit. */
static const char *after_spaces(const char *text)
{
    do {
        text += strspn(text, " \t\r\n");
    } while (av_strstart(text, "\u00a0", &text) || av_strstart(text, "\u202f", &text));
    return text;
}

static bool is_word(const char *text, const char *word, size_t length)
{
    return av_strncasecmp(text, word, length) == 0 && !*after_spaces(text + length);
}

/* 0 if it is none. A letter alone, as in 25M, is the decimal unit: the smaller of its two readings. */
static int64_t unit_named(const char *name)
{
    for (size_t i = 0; i < HB_COUNT(units); i++) {
        if (is_word(name, units[i].name, strlen(units[i].name)) || is_word(name, units[i].name, 1))
            return units[i].bytes;
    }
    return is_word(name, "bytes", strlen("bytes"));
}

hb_status_t hb_byte_size_parse(const char *text, int64_t *bytes, hb_error_t *error)
{
    const char *whole = after_spaces(text), *mark = whole + strspn(whole, DIGITS);
    const char *fraction = mark + (*mark == '.' || *mark == ','), *end = fraction + strspn(fraction, DIGITS);
    const int64_t unit = unit_named(after_spaces(end));
    if (!unit || (mark == whole && end == fraction))
        return hb_fail(error, HB_ERR_INVALID,
                       "\"%.80s\" is not a size; give a number and one of kB, MB, GB, KiB, MiB or GiB, such as 25MB",
                       text);
    if (*mark == ',' && end - fraction == 3 && mark > whole && mark - whole <= 3 && *whole != '0')
        return hb_fail(error, HB_ERR_INVALID, "\"%.80s\" can be read in two ways; write %.*s%.40s or %.*s.%.40s", text,
                       (int)(mark - whole), whole, fraction, (int)(mark - whole), whole, fraction);

    /* In integers, where 4.1 MB is not a byte short. */
    int64_t total = 0, part = 0;
    for (const char *digit = whole; digit < mark && total <= HB_MAX_BYTE_SIZE; digit++)
        total = 10 * total + (*digit - '0') * unit;
    while (end > fraction)
        part = (part + (*--end - '0') * unit) / 10;
    if (total + part < 1 || total + part > HB_MAX_BYTE_SIZE)
        return hb_fail(error, HB_ERR_INVALID, "\"%.80s\" is not a size from 1 B to 1000 TB", text);
    *bytes = total + part;
    return HB_OK;
}

hb_byte_size_text_t hb_byte_size_text(int64_t bytes)
{
    size_t unit = 0;
    while (units[unit + 1].bytes == 1000 * units[unit].bytes && bytes >= units[unit + 1].bytes)
        unit++;
    int64_t step = 1;
    while (bytes / step >= 1000 && step < units[unit].bytes)
        step *= 10;

    int64_t figures = HB_DIVIDE_UP(bytes, step), scale = units[unit].bytes / step;
    for (; scale > 1 && figures % 10 == 0; scale /= 10)
        figures /= 10;
    hb_byte_size_text_t size;
    if (scale == 1)
        snprintf(size.text, sizeof size.text, "%" PRId64 " %s", figures, units[unit].name);
    else
        snprintf(size.text, sizeof size.text, "%d.%0*d %s", (int)(figures / scale), scale == 10 ? 1 : 2,
                 (int)(figures % scale), units[unit].name);
    return size;
}
