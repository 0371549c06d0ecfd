#include "libhb/job/filter/spec.h"

#include "libhb/job/json.h"

#include <assert.h>
#include <stdio.h>

// clang-format off
const hb_filter_spec_t *const hb_filter_specs[] = {
    &hb_detelecine_spec, &hb_comb_detect_spec, &hb_decomb_spec, &hb_yadif_spec, &hb_bwdif_spec,
    &hb_deblock_spec, &hb_hqdn3d_spec, &hb_nlmeans_spec, &hb_chroma_smooth_spec, &hb_rotate_spec,
    &hb_colorspace_spec, &hb_lut_spec, &hb_lapsharp_spec, &hb_unsharp_spec, &hb_blur_spec,
    &hb_stretch_contrast_spec, &hb_grayscale_spec, &hb_pad_spec, NULL,
};
// clang-format on

const hb_filter_spec_t *hb_filter_spec_for(int id)
{
    const hb_filter_spec_t *const *spec = hb_filter_specs;
    while (*spec && (*spec)->id != id)
        spec++;
    return *spec;
}

bool hb_filter_is_on(const hb_filter_spec_t *spec, const hb_filters_t *filters)
{
    return *(const bool *)((const char *)filters + spec->offset);
}

typedef struct key_name {
    char text[sizeof((hb_filter_key_names_t *)NULL)->text[0]];
} key_name_t;

static key_name_t name_of(const hb_filter_key_t *key, int component, const char *suffix)
{
    static const char *const prefixes[] = { "y-", "cb-", "cr-" };
    key_name_t name;
    snprintf(name.text, sizeof name.text, "%s%s%s", key->stride ? prefixes[component] : "", key->name, suffix);
    return name;
}

static int first_component(const hb_filter_spec_t *spec, const hb_filter_key_t *key)
{
    return key->stride && spec->chroma_only;
}

static int end_component(const hb_filter_key_t *key)
{
    return key->stride ? 3 : 1;
}

void hb_filter_key_names(const hb_filter_spec_t *spec, hb_filter_key_names_t *names)
{
    static const char *const suffixes[] = { "", "-x", "-y" };
    int count = 0;
    for (const hb_filter_key_t *key = spec->keys; key && key->name; key++) {
        for (int component = first_component(spec, key); component < end_component(key); component++) {
            for (int i = 0; i < (key->type == HB_KEY_SIZE ? 3 : 1); i++, count++) {
                assert(count < HB_MAX_FILTER_KEYS - 1);
                snprintf(names->text[count], sizeof names->text[count], "%s",
                         name_of(key, component, suffixes[i]).text);
                names->list[count] = names->text[count];
            }
        }
    }
    names->list[count++] = "disable";
    names->list[count] = NULL;
}

static int read_odd(const hb_fields_t *fields, const hb_filter_key_t *key, key_name_t name, int fallback)
{
    return (hb_field_int(fields, name.text, (int)key->low, (int)key->high, fallback) - 1) | 1;
}

/* `inherited` is the value of the component before; NULL for the first. */
static void read_key(const hb_fields_t *fields, const hb_filter_key_t *key, int component, void *value,
                     const void *inherited)
{
    const key_name_t name = name_of(key, component, "");
    int *whole = value;
    const int fallbacks[2] = { (int)key->fallback, (int)key->fallback };
    const int *before = inherited ? inherited : fallbacks;

    switch (key->type) {
    case HB_KEY_INT:
        *whole = hb_field_int(fields, name.text, (int)key->low, (int)key->high, *before);
        break;
    case HB_KEY_ODD:
        *whole = read_odd(fields, key, name, *before);
        break;
    case HB_KEY_REAL:
        *(double *)value = hb_field_real(fields, name.text, key->low, key->high,
                                         inherited ? *(const double *)inherited : key->fallback);
        break;
    case HB_KEY_CHOICE:
        *whole = hb_field_choice(fields, name.text, key->choices, *before);
        break;
    case HB_KEY_SIZE:
        whole[0] = read_odd(fields, key, name_of(key, component, "-x"), read_odd(fields, key, name, before[0]));
        whole[1] = read_odd(fields, key, name_of(key, component, "-y"), read_odd(fields, key, name, before[1]));
        break;
    case HB_KEY_INERT:
        if (key->choices)
            hb_field_choice(fields, name.text, key->choices, 0);
        else
            hb_field_real(fields, name.text, key->low, key->high, 0);
        break;
    case HB_KEY_OWN:
        break;
    }
}

void hb_filter_read(const hb_filter_spec_t *spec, const hb_fields_t *fields, hb_filters_t *filters)
{
    hb_filter_key_names_t names;
    hb_filter_key_names(spec, &names);
    hb_fields_allow_only(fields, names.list);

    char *settings = (char *)filters + spec->offset;
    *(bool *)settings = !hb_field_bool(fields, "disable", false);
    for (const hb_filter_key_t *key = spec->keys; key && key->name; key++) {
        const int first = first_component(spec, key);
        for (int component = first; component < end_component(key); component++) {
            char *value = settings + key->offset + component * key->stride;
            read_key(fields, key, component, value, component > first ? value - key->stride : NULL);
        }
    }
    if (spec->read)
        spec->read(fields, settings);
}

void hb_filter_apply_preset(const hb_filter_spec_t *spec, const hb_fields_t *fields, int preset, int tune,
                            hb_filters_t *filters)
{
    hb_filter_read(spec, &(hb_fields_t){ .document = fields->document }, filters);
    if (spec->apply_preset)
        spec->apply_preset((char *)filters + spec->offset, preset, tune);
}

static json_t *with_key(json_t *object, const hb_filter_key_t *key, int component, const void *value)
{
    const key_name_t name = name_of(key, component, "");
    const int *whole = value;
    switch (key->type) {
    case HB_KEY_SIZE:
        if (whole[0] == whole[1])
            return hb_json_with(object, name.text, json_integer(whole[0]));
        object = hb_json_with(object, name_of(key, component, "-x").text, json_integer(whole[0]));
        return hb_json_with(object, name_of(key, component, "-y").text, json_integer(whole[1]));
    case HB_KEY_INT:
    case HB_KEY_ODD:
        return hb_json_with(object, name.text, json_integer(*whole));
    case HB_KEY_REAL:
        return hb_json_with(object, name.text, json_real(*(const double *)value));
    case HB_KEY_CHOICE: {
        /* A fallback that has no name stands for "not given". */
        const char *choice = hb_choice_name(key->choices, *whole);
        return choice ? hb_json_with(object, name.text, json_string(choice)) : object;
    }
    case HB_KEY_INERT:
    case HB_KEY_OWN:
        break;
    }
    return object;
}

json_t *hb_filter_json(const hb_filter_spec_t *spec, const hb_filters_t *filters)
{
    const char *settings = (const char *)filters + spec->offset;
    json_t *object = json_object();
    for (const hb_filter_key_t *key = spec->keys; key && key->name; key++)
        for (int component = first_component(spec, key); component < end_component(key); component++)
            object = with_key(object, key, component, settings + key->offset + component * key->stride);
    return spec->write ? spec->write(object, settings) : object;
}
