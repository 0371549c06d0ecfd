#include "values.h"

#include "console.h"
#include "libhb/job/json_path.h"
#include "memory.h"

#include <handbrake/presets.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Spreadsheets choose by the locale. */
#define SEPARATORS ",;\t"

enum {
    MAX_CHAPTER = 9999, /* The library's limit. */
    MAX_LINE = 4096
};

json_t *list_json(const char *text, char separator, json_t *(*convert)(const char *item))
{
    char *item = memory_or_exit(strlen(text) + 1);
    json_t *list = json_array();
    for (size_t length = 0; list; text++) {
        if (*text && *text != separator) {
            text += text[0] == '\\' && text[1] == separator;
            item[length++] = *text;
            continue;
        }
        item[length] = '\0';
        length = 0;
        list = hb_json_append(list, convert(item));
        if (!*text)
            break;
    }
    free(item);
    return list;
}

json_t *known_keys_json(void)
{
    char *text = hb_preset_defaults_json();
    json_t *keys = json_loads(text, 0, NULL);
    free(text);
    return keys;
}

/* Undoes, in place, a spreadsheet's quotes or HandBrake's backslashes. */
static void unquote(char *name)
{
    size_t length = strlen(name);
    bool quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
    if (quoted)
        name[length - 1] = '\0';
    for (const char *from = name + quoted; *from; from++) {
        from += quoted ? from[0] == '"' && from[1] == '"' : from[0] == '\\' && (from[1] == ',' || from[1] == '\\');
        *name++ = *from;
    }
    *name = '\0';
}

/* A spreadsheet also writes its empty columns. */
static void trim_end(char *name, char separator)
{
    for (size_t length = strlen(name); length > 0; length--) {
        const char last = name[length - 1];
        if ((last != ' ' && last != separator) || (length > 1 && name[length - 2] == '\\'))
            return;
        name[length - 1] = '\0';
    }
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_chapter(char *line, json_t *names)
{
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    if (!line[strspn(line, " " SEPARATORS)])
        return NULL;

    char *name;
    const bool is_quoted = *line == '"';
    long number = strtol(line + is_quoted, &name, 10);
    name += is_quoted && *name == '"';
    if (number > MAX_CHAPTER)
        return "has too high a chapter number; the limit is 9999";
    if (number < 1 || !*name || !strchr(SEPARATORS, *name))
        return "is not a chapter's number, a comma and a name";
    const char separator = *name;
    name += 1 + strspn(name + 1, " ");
    trim_end(name, separator);
    unquote(name);
    while (json_array_size(names) < (size_t)number) {
        if (json_array_append_new(names, json_null()) != 0)
            return "does not fit in memory";
    }
    return json_array_set_new(names, (size_t)number - 1, json_string(name)) == 0 ? NULL : "is not UTF-8 text";
}

/* Up to LF, CR or both, which it drops. False if the line is too long, or holds a zero as UTF-16 does. */
static bool read_line(FILE *file, char line[MAX_LINE])
{
    int length = 0, c;
    while ((c = getc(file)) != EOF && c != '\n' && c != '\r') {
        if (c == '\0' || length == MAX_LINE - 1)
            return false;
        line[length++] = (char)c;
    }
    line[length] = '\0';
    if (c == '\r' && (c = getc(file)) != '\n')
        ungetc(c, file);
    return true;
}

hb_status_t chapter_names_json(const char *path, json_t **names, hb_error_t *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return cli_fail(error, HB_ERR_INVALID, "cannot read %s: %s", path, strerror(errno));

    *names = json_array();
    hb_status_t status = *names ? HB_OK : cli_fail_memory(error);
    char line[MAX_LINE] = "";
    for (int number = 1; status == HB_OK && !feof(file) && !ferror(file); number++) {
        const char *fault = read_line(file, line) ? read_chapter(line, *names) : "is not a line of UTF-8 text";
        if (fault)
            status = cli_fail(error, HB_ERR_INVALID, "line %d of %s %s", number, path, fault);
    }
    if (status == HB_OK && ferror(file))
        status = cli_fail(error, HB_ERR_INVALID, "cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (status != HB_OK)
        json_decref(*names);
    return status;
}

bool has_target_size(const json_t *settings)
{
    const json_t *size = json_object_get(settings, "DownshiftTargetSize");
    return json_number_value(size) > 0 ||
           (json_string_length(size) > 0 && strcasecmp(json_string_value(size), "none") != 0);
}
