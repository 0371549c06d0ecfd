#include "libhb/job/fields.h"

#include <handbrake/job.h>

#include "libhb/base/limits.h"
#include "libhb/base/number.h"
#include "libhb/job/json.h"

#include <libavutil/avstring.h>

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CHOICES = 32
};

/* A value as a message or a list of choices would spell it. */
typedef struct spelling {
    char text[80];
} spelling_t;

hb_fields_t hb_document_open(hb_document_t *document, const char *what, const char *text, hb_error_t *error)
{
    char name[64];
    snprintf(name, sizeof name, "the %s", what);
    *document = (hb_document_t){ .status = hb_check_json_limits(name, text, error), .error = error };
    if (document->status != HB_OK)
        return (hb_fields_t){ .document = document };

    json_error_t fault;
    if (!hb_json_load(text, &document->root, &fault))
        document->status = hb_fail_memory(error);
    else if (!document->root)
        document->status = hb_fail(error, HB_ERR_INVALID, "the %s is not JSON: line %d, column %d: %s", what,
                                   fault.line, fault.column, fault.text);
    else if (!json_is_object(document->root))
        document->status = hb_fail(error, HB_ERR_INVALID, "the %s is not a JSON object", what);
    return (hb_fields_t){ .document = document, .object = document->root };
}

hb_status_t hb_document_close(hb_document_t *document)
{
    json_decref(document->root);
    document->root = NULL;
    return document->status;
}

bool hb_fields_ok(const hb_fields_t *fields)
{
    return fields->document->status == HB_OK;
}

void hb_fields_out_of_memory(const hb_fields_t *fields)
{
    if (hb_fields_ok(fields))
        fields->document->status = hb_fail_memory(fields->document->error);
}

void hb_field_reject(const hb_fields_t *fields, const char *key, const char *format, ...)
{
    if (!hb_fields_ok(fields))
        return;
    hb_error_t *error = fields->document->error;
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    fields->document->status = hb_error_prefix(error, HB_ERR_INVALID, "%s%s", fields->prefix, key);
}

static json_t *item_of(json_t *list, const hb_fields_t *fields)
{
    size_t length = json_is_array(list) ? json_array_size(list) : 1;
    size_t index = length == 1 && fields->one_serves_all ? 0 : (size_t)fields->item - 1;
    if (index >= length)
        return NULL;
    json_t *item = json_is_array(list) ? json_array_get(list, index) : list;
    return json_is_string(item) && json_string_length(item) == 0 ? NULL : item;
}

static json_t *lookup(const hb_fields_t *fields, const char *key)
{
    json_t *value = hb_fields_ok(fields) ? json_object_get(fields->object, key) : NULL;
    if (fields->item)
        value = item_of(value, fields);
    return json_is_null(value) ? NULL : value;
}

static spelling_t spell(const json_t *value)
{
    spelling_t spelling = { "" };
    if (json_is_string(value))
        av_strlcpy(spelling.text, json_string_value(value), sizeof spelling.text);
    else if (json_is_number(value))
        snprintf(spelling.text, sizeof spelling.text, "%.15g", json_number_value(value));
    else if (json_is_boolean(value))
        av_strlcpy(spelling.text, json_is_true(value) ? "true" : "false", sizeof spelling.text);
    else
        av_strlcpy(spelling.text, json_is_array(value) ? "[...]" : "{...}", sizeof spelling.text);
    return spelling;
}

/* In any case; and a number saved as "90.0" is still 90. */
static bool is_same_word(const char *a, const char *b)
{
    return av_strcasecmp(a, b) == 0 || hb_parse_number(a) == hb_parse_number(b);
}

static void reject_with_advice(const hb_fields_t *fields, const char *key, const char *fault, const char *word,
                               const char *const *names)
{
    char list[512] = "";
    for (const char *const *name = names; *name; name++) {
        const char *last_separator = name[1] ? ", " : " or ";
        av_strlcatf(list, sizeof list, "%s%s", name == names ? "" : last_separator, *name);
    }
    const char *nearest = hb_nearest_name(word, names);
    if (nearest)
        hb_field_reject(fields, key, "%s; the nearest is %s (choose %s)", fault, nearest, list);
    else
        hb_field_reject(fields, key, "%s; choose %s", fault, list);
}

static void reject_word(const hb_fields_t *fields, const char *key, const char *word, const char *const *names)
{
    char fault[128];
    snprintf(fault, sizeof fault, "\"%.80s\" is not supported", word);
    reject_with_advice(fields, key, fault, word, names);
}

void hb_fields_allow_only(const hb_fields_t *fields, const char *const *keys)
{
    for (void *at = json_object_iter(fields->object); at; at = json_object_iter_next(fields->object, at)) {
        const char *key = json_object_iter_key(at);
        const char *const *known = keys;
        while (*known && strcmp(*known, key) != 0)
            known++;
        if (!*known)
            reject_with_advice(fields, key, "unknown key", key, keys);
    }
}

bool hb_field_present(const hb_fields_t *fields, const char *key)
{
    return lookup(fields, key) != NULL;
}

void hb_field_require(const hb_fields_t *fields, const char *key)
{
    if (!lookup(fields, key))
        hb_field_reject(fields, key, "this key is required");
}

bool hb_field_is(const hb_fields_t *fields, const char *key, const char *word)
{
    const json_t *value = lookup(fields, key);
    return value && is_same_word(spell(value).text, word);
}

bool hb_field_bool(const hb_fields_t *fields, const char *key, bool fallback)
{
    static const hb_choice_t truths[] = { { "true", 1 }, { "false", 0 }, { "1", 1 }, { "0", 0 }, { 0 } };
    return hb_field_choice(fields, key, truths, fallback);
}

static double read_number(const hb_fields_t *fields, const char *key, bool whole, double low, double high,
                          double fallback)
{
    const json_t *value = lookup(fields, key);
    if (!value)
        return fallback;
    double number = json_is_number(value) ? json_number_value(value) : hb_parse_number(json_string_value(value));
    double nearest = HB_CLAMP(whole ? round(number) : number, low, high);
    if (number == nearest)
        return number;

    spelling_t word = spell(value), advice = { "" };
    if (!isnan(number))
        snprintf(advice.text, sizeof advice.text, "; the nearest is %.15g", nearest);
    hb_field_reject(fields, key, "\"%s\" is not a %s from %.15g to %.15g%s", word.text,
                    whole ? "whole number" : "number", low, high, advice.text);
    return fallback;
}

int hb_field_int(const hb_fields_t *fields, const char *key, int low, int high, int fallback)
{
    return (int)read_number(fields, key, true, low, high, fallback);
}

int64_t hb_field_int64(const hb_fields_t *fields, const char *key, int64_t low, int64_t high, int64_t fallback)
{
    return (int64_t)read_number(fields, key, true, (double)low, (double)high, (double)fallback);
}

double hb_field_real(const hb_fields_t *fields, const char *key, double low, double high, double fallback)
{
    return read_number(fields, key, false, low, high, fallback);
}

/* 29.97 and its like stand for rates that no decimal spells. */
static AVRational rate_of_decimal(double rate)
{
    int whole = (int)ceil(rate);
    if (whole % 6 == 0 && fabs(whole / 1.001 - rate) < 0.005)
        return (AVRational){ whole * 1000, 1001 };
    return av_d2q(rate, 1000000);
}

static bool leaves_rate_open(const json_t *value)
{
    if (json_is_array(value) || json_is_object(value))
        return json_array_size(value) + json_object_size(value) == 0;
    spelling_t word = spell(value);
    return !word.text[0] || strcmp(word.text, "0") == 0 || strcmp(word.text, "false") == 0 ||
           av_strcasecmp(word.text, "auto") == 0;
}

AVRational hb_field_rate(const hb_fields_t *fields, const char *key)
{
    const json_t *value = lookup(fields, key);
    if (!value || leaves_rate_open(value))
        return (AVRational){ 0, 1 };

    spelling_t word = spell(value), parts = word;
    char *divisor = parts.text;
    double rate = hb_parse_number(strsep(&divisor, "/"));
    if (divisor)
        rate /= hb_parse_number(divisor);
    if (rate >= 1.0 / HB_MAX_FRAME_RATE && rate <= HB_MAX_FRAME_RATE)
        return divisor ? av_d2q(rate, 1000000) : rate_of_decimal(rate);
    hb_field_reject(fields, key, "\"%s\" is not a frame rate from %g to %d, such as 25, 29.97 or 30000/1001", word.text,
                    1.0 / HB_MAX_FRAME_RATE, HB_MAX_FRAME_RATE);
    return (AVRational){ 0, 1 };
}

const char *hb_field_text(const hb_fields_t *fields, const char *key, const char *fallback)
{
    const json_t *value = lookup(fields, key);
    if (value && !json_is_string(value))
        hb_field_reject(fields, key, "this must be a string");
    const char *text = json_string_value(value);
    return text && text[0] ? text : fallback;
}

char *hb_fields_keep(const hb_fields_t *fields, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy)
        hb_fields_out_of_memory(fields);
    return copy;
}

char *hb_field_path(const hb_fields_t *fields, const char *key)
{
    const json_t *bytes = lookup(fields, key);
    size_t length = json_array_size(bytes);
    if (length == 0)
        return hb_fields_keep(fields, hb_field_text(fields, key, NULL));

    for (size_t i = 0; i < length; i++) {
        json_int_t byte = json_integer_value(json_array_get(bytes, i));
        if (byte < 1 || byte > UCHAR_MAX)
            hb_field_reject(fields, key, "a file name is a string, or an array of bytes from 1 to 255");
    }
    char *path = hb_json_path_text(bytes);
    if (!path)
        hb_fields_out_of_memory(fields);
    return path;
}

char *hb_field_required_path(const hb_fields_t *fields, const char *key)
{
    char *path = hb_field_path(fields, key);
    if (!path)
        hb_field_reject(fields, key, "a file name is required");
    return path;
}

const char *hb_choice_name(const hb_choice_t *choices, int value)
{
    while (choices->name && choices->value != value)
        choices++;
    return choices->name;
}

int hb_field_choice(const hb_fields_t *fields, const char *key, const hb_choice_t *choices, int fallback)
{
    const json_t *value = lookup(fields, key);
    if (!value)
        return fallback;

    spelling_t word = spell(value);
    const char *offered[MAX_CHOICES + 1] = { 0 };
    int count = 0;
    for (const hb_choice_t *choice = choices; choice->name; choice++) {
        if (is_same_word(choice->name, word.text))
            return choice->value;
        if (count < MAX_CHOICES && hb_choice_name(choices, choice->value) == choice->name)
            offered[count++] = choice->name;
    }
    reject_word(fields, key, word.text, offered);
    return fallback;
}

int hb_field_match(const hb_fields_t *fields, const char *key, const char *word, const char *const *names)
{
    for (int i = 0; names[i]; i++) {
        if (av_strcasecmp(names[i], word) == 0)
            return i;
    }
    reject_word(fields, key, word, names);
    return -1;
}

const char *hb_field_one_of(const hb_fields_t *fields, const char *key, const char *const *names)
{
    const json_t *value = lookup(fields, key);
    if (!value)
        return NULL;
    const spelling_t word = spell(value);
    const int index = word.text[0] ? hb_field_match(fields, key, word.text, names) : -1;
    return index < 0 ? NULL : names[index];
}

static hb_fields_t descend(const hb_fields_t *fields, const char *name, const char *separator, json_t *object)
{
    hb_fields_t inner = *fields;
    inner.object = object;
    av_strlcatf(inner.prefix, sizeof inner.prefix, "%s%s", name, separator);
    if (object && !json_is_object(object))
        hb_field_reject(fields, name, "this must be an object");
    return inner;
}

hb_fields_t hb_field_object(const hb_fields_t *fields, const char *key)
{
    return descend(fields, key, ".", lookup(fields, key));
}

int hb_field_count(const hb_fields_t *fields, const char *key)
{
    const json_t *array = lookup(fields, key);
    if (array && !json_is_array(array))
        hb_field_reject(fields, key, "this must be an array");
    return (int)json_array_size(array);
}

hb_fields_t hb_field_item(const hb_fields_t *fields, const char *key, int index)
{
    char name[64];
    snprintf(name, sizeof name, "%s[%d]", key, index);
    return descend(fields, name, ".", json_array_get(lookup(fields, key), (size_t)index));
}

hb_fields_t hb_field_pairs(const hb_fields_t *fields, const char *key, const char *const *keys)
{
    json_t *pairs = json_object();
    char *text = hb_fields_keep(fields, hb_field_text(fields, key, ""));
    for (char *rest = text, *pair; (pair = strsep(&rest, ":"));) {
        char *equals = strchr(pair, '=');
        if (equals && equals != pair) {
            *equals = '\0';
            if (json_object_set_new(pairs, pair, json_string(equals + 1)) != 0)
                hb_fields_out_of_memory(fields);
        } else if (pair[0]) {
            char fault[128];
            snprintf(fault, sizeof fault, "\"%.80s\" is not of the form key=value", pair);
            reject_with_advice(fields, key, fault, pair, keys);
        }
    }
    free(text);
    return descend(fields, key, ": ", pairs);
}
