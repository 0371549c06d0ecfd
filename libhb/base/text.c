#include "libhb/base/text.h"

#include <handbrake/log.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Not libavutil's, as the probe program does without FFmpeg. */
static size_t decode(const char *text, int32_t *code)
{
    static const int32_t least[] = { 0, 1, 0x80, 0x800, 0x10000 };
    const uint8_t *bytes = (const uint8_t *)text, first = bytes[0];
    const size_t length = first < 0x80 ? 1 : first < 0xc0 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    *code = first & (length == 1 ? 0x7f : 0xff >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    const bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= least[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

size_t hb_utf8_length(const char *text)
{
    int32_t code;
    return decode(text, &code);
}

char *hb_utf8_mend(char *text)
{
    for (char *at = text; at && *at; at += hb_utf8_length(at)) {
        if (hb_utf8_length(at) == 0)
            *at = '?';
    }
    return text;
}

/* Returns how much of `text` the spelling stands for. */
static size_t spell_character(const char *text, char *spelling, size_t size)
{
    int32_t code;
    const size_t length = decode(text, &code);
    if (length == 0)
        snprintf(spelling, size, "\\x%02x", (unsigned char)*text);
    else if (code < ' ' || (code >= 0x7f && code <= 0x9f)) /* Terminals obey 0x80 to 0x9f too. */
        snprintf(spelling, size, "\\x%02x", code);
    else if (code == 0x2028 || code == 0x2029) /* Python and JavaScript end a line at these. */
        snprintf(spelling, size, "\\u%04x", code);
    else
        *(char *)mempcpy(spelling, text, length) = '\0';
    return length ? length : 1;
}

const char *hb_printable_text(const char *text, char *buffer, size_t size)
{
    size_t used = 0;
    while (*text) {
        char spelling[16];
        const size_t taken = spell_character(text, spelling, sizeof spelling), length = strlen(spelling);
        if (used + length >= size)
            break;
        memcpy(buffer + used, spelling, length);
        used += length;
        text += taken;
    }
    buffer[used] = '\0';
    return text;
}
