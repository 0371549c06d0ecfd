#include "libhb/base/text_file.h"

#include "kernels/common.h"
#include "libhb/base/file.h"
#include "libhb/base/log.h"
#include "libhb/base/text.h"

#include <libavutil/avstring.h>
#include <uchardet.h>

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"
#define BYTE_ORDER_MARK       "\xEF\xBB\xBF"

static const char *marked_codeset(hb_bytes_t bytes)
{
    static const struct {
        const char *mark, *codeset;
        size_t size;
    } marks[] = {
        { BYTE_ORDER_MARK, "UTF-8", 3 }, { "\xFF\xFE\0\0", "UTF-32LE", 4 }, { "\0\0\xFE\xFF", "UTF-32BE", 4 },
        { "\xFF\xFE", "UTF-16LE", 2 },   { "\xFE\xFF", "UTF-16BE", 2 },
    };
    for (size_t i = 0; i < HB_COUNT(marks); i++) {
        if (bytes.size >= marks[i].size && memcmp(bytes.data, marks[i].mark, marks[i].size) == 0)
            return marks[i].codeset;
    }
    return NULL;
}

/* uchardet knows UTF-16 only by its mark. Times and JSON's keys are ASCII, so one byte of most pairs is zero. */
static const char *unmarked_utf16(hb_bytes_t bytes)
{
    size_t zeros[2] = { 0 };
    for (size_t i = 0; i < bytes.size; i++)
        zeros[i % 2] += bytes.data[i] == 0;
    if (zeros[1] > zeros[0] + bytes.size / 8)
        return "UTF-16LE";
    return zeros[0] > zeros[1] + bytes.size / 8 ? "UTF-16BE" : NULL;
}

/* A few damaged characters do not make it something else. */
static bool is_utf8(hb_bytes_t bytes)
{
    size_t good = 0, bad = 0;
    for (const uint8_t *next = (uint8_t *)bytes.data, *end = next + bytes.size; next < end;) {
        int32_t code;
        if (av_utf8_decode(&code, &next, end, AV_UTF8_FLAG_ACCEPT_ALL) < 0)
            bad++;
        else
            good += code > 0x7F;
    }
    return bad * 10 <= good;
}

/* Files in these encodings are nearly always in Windows' extension of them. */
static const char *windows_superset(const char *codeset)
{
    static const char *const supersets[][2] = {
        { "", "WINDOWS-1252" },
        { "ISO-8859-1", "WINDOWS-1252" },
        { "ISO-8859-9", "WINDOWS-1254" },
        { "SHIFT_JIS", "CP932" },
        { "EUC-KR", "CP949" },
        { "TIS-620", "CP874" },
    };
    for (size_t i = 0; i < HB_COUNT(supersets); i++) {
        if (strcmp(codeset, supersets[i][0]) == 0)
            return supersets[i][1];
    }
    return codeset;
}

static void guess_codeset(const char *path, const hb_text_kind_t *kind, hb_bytes_t bytes, char *codeset, size_t size)
{
    const char *utf16 = unmarked_utf16(bytes);
    if (utf16 || is_utf8(bytes)) {
        av_strlcpy(codeset, utf16 ? utf16 : "UTF-8", size);
        if (!utf16)
            return;
    } else {
        uchardet_t detector = uchardet_new();
        uchardet_handle_data(detector, bytes.data, bytes.size);
        uchardet_data_end(detector);
        av_strlcpy(codeset, windows_superset(uchardet_get_charset(detector)), size);
        uchardet_delete(detector);
    }
    hb_log(HB_LOG_INFO, "%s is not UTF-8; reading it as %s (%s)", path, codeset, kind->advice);
}

/* To skip less than this after an error would garble all that follows. */
static size_t unit_size(const char *codeset)
{
    if (av_match_name(codeset, "UTF-16,UTF-16LE,UTF-16BE,UCS-2,UCS-2LE,UCS-2BE"))
        return 2;
    return av_match_name(codeset, "UTF-32,UTF-32LE,UTF-32BE,UCS-4,UCS-4LE,UCS-4BE") ? 4 : 1;
}

/* Counts in *bad the bytes that mean nothing in the encoding. NULL if memory ran out. */
static char *convert(iconv_t converter, size_t unit, hb_bytes_t input, size_t *size, size_t *bad)
{
    size_t room = input.size * 4 + 4;
    char *text = malloc(room + 1), *next = text;
    while (text && iconv(converter, &input.data, &input.size, &next, &room) == (size_t)-1 && room >= 3) {
        next = mempcpy(next, REPLACEMENT_CHARACTER, 3);
        room -= 3;
        const size_t skipped = HB_MIN(unit, input.size);
        input.data += skipped;
        input.size -= skipped;
        *bad += skipped;
    }
    if (text) {
        /* Some converters hold a letter back, in case an accent follows. */
        iconv(converter, NULL, NULL, &next, &room);
        *next = '\0';
        *size = next - text;
    }
    return text;
}

/* Also drops what padding, DOS and joining files leave behind: zeros, Ctrl-Z and byte order marks. */
static void tidy_line_ends(char *text, size_t size)
{
    char *to = text;
    for (const char *from = text; from < text + size; from++) {
        if (strncmp(from, BYTE_ORDER_MARK, 3) == 0)
            from += 2;
        else if (*from == '\r' && from[1] != '\n' && !(from[1] == '\r' && from[2] == '\n'))
            *to++ = '\n';
        else if (*from != '\r' && *from != '\0' && *from != '\x1A')
            *to++ = *from;
    }
    *to = '\0';
}

/* glibc's iconv lets through numbers beyond Unicode's last. Consumes `text`; NULL if memory ran out. */
static char *replace_non_unicode(char *text, size_t *bad)
{
    size_t count = 0;
    for (const char *at = text; *at; at += HB_MAX(1, hb_utf8_length(at)))
        count += hb_utf8_length(at) == 0;
    if (count == 0)
        return text;

    *bad += count;
    char *mended = malloc(strlen(text) + 2 * count + 1), *to = mended;
    for (const char *at = text; mended && *at; at += HB_MAX(1, hb_utf8_length(at))) {
        const size_t length = hb_utf8_length(at);
        to = length > 0 ? mempcpy(to, at, length) : mempcpy(to, REPLACEMENT_CHARACTER, 3);
    }
    if (mended)
        *to = '\0';
    free(text);
    return mended;
}

static hb_status_t decode(const char *path, const hb_text_kind_t *kind, hb_bytes_t bytes, const char *named,
                          char **text, hb_error_t *error)
{
    char guess[64];
    const char *marked = marked_codeset(bytes), *codeset = marked ? marked : named;
    if (!codeset) {
        guess_codeset(path, kind, bytes, guess, sizeof guess);
        codeset = guess;
    }

    iconv_t converter = iconv_open("UTF-8", codeset);
    if ((intptr_t)converter == -1)
        return hb_fail(error, HB_ERR_INVALID, "cannot read %s: \"%s\" is not an encoding that `iconv -l` lists", path,
                       codeset);
    size_t size = 0, bad = 0;
    *text = convert(converter, unit_size(codeset), bytes, &size, &bad);
    iconv_close(converter);
    if (!*text)
        return hb_fail_memory(error);
    tidy_line_ends(*text, size);
    if (!(*text = replace_non_unicode(*text, &bad)))
        return hb_fail_memory(error);
    if (bad > 0)
        hb_log(HB_LOG_WARNING, "%s has %zu bytes that are not %s; %s", path, bad, codeset, kind->advice);
    return HB_OK;
}

hb_status_t hb_text_file_read(const char *path, const hb_text_kind_t *kind, const char *codeset, char **text,
                              hb_error_t *error)
{
    hb_bytes_t bytes;
    *text = NULL;
    HB_TRY(hb_file_read(path, kind->max_bytes, kind->name, &bytes, error));
    const hb_status_t status = decode(path, kind, bytes, codeset, text, error);
    free(bytes.data);
    return status;
}
