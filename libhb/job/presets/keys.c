#include "libhb/job/presets/keys.h"

#include <handbrake/presets.h>

#include "libhb/job/json.h"

#include <libavutil/avstring.h>

#include <limits.h>
#include <math.h>
#include <string.h>

extern const unsigned char hb_preset_keys_json[];

/* Changes one object, a preset or an entry of its AudioList, whose keys have `defaults`. */
typedef void (*change_t)(const json_t *keys, json_t *defaults, hb_draft_t *draft);

json_t *hb_preset_keys_load(void)
{
    json_t *table;
    return hb_json_load((const char *)hb_preset_keys_json, &table, NULL) ? table : NULL;
}

static json_t *preset_defaults(const json_t *keys)
{
    return json_object_get(keys, "Defaults");
}

static json_t *audio_defaults(const json_t *keys)
{
    return json_array_get(json_object_get(preset_defaults(keys), "AudioList"), 0);
}

bool hb_preset_has_key(const json_t *keys, const char *key)
{
    return json_object_get(preset_defaults(keys), key) != NULL;
}

static void change_all(const json_t *keys, change_t change, hb_draft_t *preset)
{
    change(keys, preset_defaults(keys), preset);
    const json_t *list = json_object_get(preset->object, "AudioList");
    for (size_t i = 0; i < json_array_size(list); i++) {
        hb_draft_t entry = { .object = json_array_get(list, i) };
        if (json_is_object(entry.object))
            change(keys, audio_defaults(keys), &entry);
        preset->out_of_memory |= entry.out_of_memory;
    }
}

static void shorten_name(const json_t *keys, hb_draft_t *draft, const char *key)
{
    const char *family = strcmp(key, "AudioEncoderFallback") == 0 ? "AudioEncoder" : key;
    const char *long_name;
    json_t *short_name;
    json_object_foreach (json_object_get(json_object_get(keys, "LongNames"), family), long_name, short_name) {
        if (hb_draft_is(draft, key, long_name))
            hb_draft_set(draft, key, json_deep_copy(short_name));
    }
}

/* Jansson writes a full stop in any locale. */
static json_t *number_as_text(double number)
{
    if (number == round(number))
        return json_sprintf("%.0f", number);
    char text[32];
    json_t *real = json_real(number);
    const size_t length = json_dumpb(real, text, sizeof text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(real);
    return length ? json_stringn(text, length) : NULL;
}

static bool trim_text(json_t *value)
{
    const char *text = json_string_value(value);
    const size_t length = text ? hb_trim_spaces(&text) : 0;
    return length == json_string_length(value) || json_string_setn(value, text, length) == 0;
}

/* Spaces around a name or a description may be meant. */
static void trim_value(hb_draft_t *draft, const char *key)
{
    if (av_strstart(key, "Preset", NULL))
        return;
    json_t *value = json_object_get(draft->object, key);
    draft->out_of_memory |= !trim_text(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        draft->out_of_memory |= !trim_text(json_array_get(value, i));
}

static void respell_value(hb_draft_t *draft, const char *key, const json_t *model)
{
    const json_t *value = json_object_get(draft->object, key);
    const double number = hb_draft_number(draft, key);
    const bool is_text = json_is_string(value);
    /* "no" is a name, and true no size. */
    const bool is_figure = json_is_number(value) || (is_text && strpbrk(json_string_value(value), "0123456789"));
    /* Only a filter's own settings can be empty and mean it. */
    const bool is_blank = is_text && json_string_length(value) == 0 && !strstr(key, "Custom");

    if (json_is_null(value) || is_blank)
        hb_draft_drop(draft, key);
    else if (json_is_boolean(model) && (number == 0 || number == 1))
        hb_draft_set(draft, key, json_boolean(number == 1));
    else if (json_is_integer(model) && is_figure && number == round(number) && fabs(number) <= INT_MAX)
        hb_draft_set(draft, key, json_integer((json_int_t)number));
    else if (json_is_real(model) && is_figure && isfinite(number))
        hb_draft_set(draft, key, json_real(number));
    else if (json_is_string(model) && json_is_number(value))
        hb_draft_set(draft, key, number_as_text(number));
    else if (json_is_array(model) && is_text)
        hb_draft_set(draft, key, json_pack("[s]", json_string_value(value)));
}

static void respell(const json_t *keys, json_t *defaults, hb_draft_t *draft)
{
    const char *key;
    json_t *model;
    json_object_foreach (defaults, key, model) {
        if (json_is_null(model))
            continue;
        trim_value(draft, key);
        respell_value(draft, key, model);
        shorten_name(keys, draft, key);
    }
}

void hb_preset_respell(const json_t *keys, hb_draft_t *preset)
{
    change_all(keys, respell, preset);
}

static void complete(const json_t *keys, json_t *defaults, hb_draft_t *draft)
{
    (void)keys;
    const char *key;
    json_t *model;
    json_object_foreach (defaults, key, model) {
        if (!hb_draft_has(draft, key))
            hb_draft_set(draft, key, json_deep_copy(model));
    }
}

void hb_preset_complete(const json_t *keys, hb_draft_t *preset)
{
    /* Only a preset that says "off" itself keeps an interlaced source interlaced. */
    if (!hb_draft_has(preset, "PictureDeinterlaceFilter") && !hb_draft_has(preset, "DownshiftDeinterlace"))
        hb_draft_set(preset, "DownshiftDeinterlace", json_true());
    /* The default, "medium", is not one of SVT-AV1's. */
    if (!hb_draft_has(preset, "VideoPreset") && av_stristart(hb_draft_text(preset, "VideoEncoder"), "svt_av1", NULL))
        hb_draft_set_text(preset, "VideoPreset", "");
    change_all(keys, complete, preset);
}

static bool is_idle(const json_t *keys, const char *key)
{
    const json_t *idle = json_object_get(keys, "Idle");
    for (size_t i = 0; i < json_array_size(idle); i++) {
        if (strcmp(json_string_value(json_array_get(idle, i)), key) == 0)
            return true;
    }
    return false;
}

static void note_unknown(const json_t *keys, const json_t *defaults, json_t *object, hb_draft_t *unknown)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (!json_object_get(defaults, key) && !is_idle(keys, key))
            hb_draft_set(unknown, key, json_true());
    }
}

void hb_preset_note_unknown(const json_t *keys, json_t *preset, hb_draft_t *unknown)
{
    note_unknown(keys, preset_defaults(keys), preset, unknown);
    const json_t *list = json_object_get(preset, "AudioList");
    for (size_t i = 0; i < json_array_size(list); i++)
        note_unknown(keys, audio_defaults(keys), json_array_get(list, i), unknown);
}

static void strip(const json_t *keys, json_t *defaults, hb_draft_t *draft)
{
    (void)keys;
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (draft->object, next, key, value) {
        if (!json_object_get(defaults, key))
            hb_draft_drop(draft, key);
    }
}

void hb_preset_strip(const json_t *keys, json_t *preset)
{
    change_all(keys, strip, &(hb_draft_t){ .object = preset });
}

char *hb_preset_defaults_json(void)
{
    json_t *keys = hb_preset_keys_load();
    char *text = hb_json_dump(json_incref(preset_defaults(keys)));
    json_decref(keys);
    return text;
}
