#include "libhb/job/presets/draft.h"

#include "libhb/base/number.h"

#include <libavutil/avstring.h>

#include <string.h>

bool hb_draft_has(const hb_draft_t *draft, const char *key)
{
    const json_t *value = json_object_get(draft->object, key);
    return value && !json_is_null(value);
}

const char *hb_draft_text(const hb_draft_t *draft, const char *key)
{
    const char *text = json_string_value(json_object_get(draft->object, key));
    return text ? text : "";
}

bool hb_draft_is(const hb_draft_t *draft, const char *key, const char *word)
{
    return av_strcasecmp(hb_draft_text(draft, key), word) == 0;
}

double hb_draft_number(const hb_draft_t *draft, const char *key)
{
    const json_t *value = json_object_get(draft->object, key);
    if (json_is_number(value))
        return json_number_value(value);
    if (json_is_true(value) || hb_draft_is(draft, key, "true") || hb_draft_is(draft, key, "yes"))
        return 1;
    if (json_is_false(value) || hb_draft_is(draft, key, "false") || hb_draft_is(draft, key, "no"))
        return 0;
    return hb_parse_number(json_string_value(value));
}

void hb_draft_set(hb_draft_t *draft, const char *key, json_t *value)
{
    if (json_object_set_new(draft->object, key, value) != 0)
        draft->out_of_memory = true;
}

void hb_draft_set_text(hb_draft_t *draft, const char *key, const char *text)
{
    hb_draft_set(draft, key, json_string(text));
}

void hb_draft_drop(hb_draft_t *draft, const char *key)
{
    json_object_del(draft->object, key);
}

void hb_draft_move(hb_draft_t *draft, const char *from, const char *to)
{
    if (hb_draft_has(draft, from))
        hb_draft_set(draft, to, json_incref(json_object_get(draft->object, from)));
    hb_draft_drop(draft, from);
}

size_t hb_trim_spaces(const char **text)
{
    *text += strspn(*text, " ");
    size_t length = strlen(*text);
    while (length > 0 && (*text)[length - 1] == ' ')
        length--;
    return length;
}
