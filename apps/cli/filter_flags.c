#include "filter_flags.h"

#include "console.h"
#include "option_actions.h"

#include <string.h>
#include <strings.h>

typedef struct filter_keys {
    const char *name;
    const char *selector; /* Shared by a family, of which a job has one. */
    const char *preset, *tune, *custom;
} filter_keys_t;

#define FAMILY(stem) stem "Filter", stem "Preset", stem "Tune", stem "Custom"
#define ALONE(stem)  NULL, stem "Preset", stem "Tune", stem "Custom"

/* Within a family, the first that is asked for wins, as in HandBrake. */
static const filter_keys_t filters[FILTER_FLAG_COUNT] = {
    { "detelecine", NULL, "PictureDetelecine", NULL, "PictureDetelecineCustom" },
    { "comb-detect", ALONE("PictureCombDetect") },
    { "bwdif", FAMILY("PictureDeinterlace") },
    { "decomb", FAMILY("PictureDeinterlace") },
    { "deinterlace", FAMILY("PictureDeinterlace") },
    { "deblock", ALONE("PictureDeblock") },
    { "nlmeans", FAMILY("PictureDenoise") },
    { "hqdn3d", FAMILY("PictureDenoise") },
    { "chroma-smooth", ALONE("PictureChromaSmooth") },
    { "colorspace", ALONE("PictureColorspace") },
    { "lapsharp", FAMILY("PictureSharpen") },
    { "unsharp", FAMILY("PictureSharpen") },
    { "blur", ALONE("DownshiftBlur") },
    { "stretch-contrast", ALONE("DownshiftStretchContrast") },
};

/* `flag` starts with the name of a filter. */
static int index_of(const char *flag)
{
    int index = 0;
    while (strncmp(flag, filters[index].name, strlen(filters[index].name)) != 0)
        index++;
    return index;
}

static filter_flag_t *flag_for(request_t *request, const char *flag)
{
    return &request->filters[index_of(flag)];
}

hb_status_t set_filter(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)error;
    filter_flag_t *flag = flag_for(request, option->name);
    *flag = (filter_flag_t){ .on = option, .settings = value, .tuned = flag->tuned, .tune = flag->tune };
    return HB_OK;
}

hb_status_t set_filter_tune(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)error;
    filter_flag_t *flag = flag_for(request, option->name);
    flag->tuned = option;
    flag->tune = value;
    return HB_OK;
}

hb_status_t unset_filter(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    (void)value, (void)error;
    filter_flag_t *flag = flag_for(request, option->name + strlen("no-"));
    flag->on = NULL;
    flag->off = option;
    return HB_OK;
}

/* The flag that takes the place of filter `index`; NULL if none does. */
static const option_spec_t *rival_of(const request_t *request, int index)
{
    const char *family = filters[index].selector;
    for (int i = 0; family && i < index; i++)
        if (request->filters[i].on && filters[i].selector && strcmp(filters[i].selector, family) == 0)
            return request->filters[i].on;
    return NULL;
}

static bool is_custom(const filter_flag_t *flag)
{
    return strchr(flag->settings, '=') != NULL;
}

static bool is_selected(const json_t *base, const filter_keys_t *keys)
{
    const char *selected = keys->selector ? json_string_value(json_object_get(base, keys->selector)) : keys->name;
    return selected && strcasecmp(selected, keys->name) == 0;
}

static hb_status_t switch_on(request_t *request, json_t *base, const filter_keys_t *keys, const filter_flag_t *flag,
                             hb_error_t *error)
{
    const option_label_t label = option_label(flag->on);
    if (!flag->settings[0])
        return cli_fail(error, HB_ERR_INVALID, "%s: the value is empty", label.text);

    hb_status_t status = set_key(request, label.text, keys->preset, is_custom(flag) ? "custom" : flag->settings, error);
    if (status == HB_OK && is_custom(flag))
        status = set_key(request, label.text, keys->custom, flag->settings, error);
    if (status == HB_OK && keys->selector)
        status = set_key(request, label.text, keys->selector, keys->name, error);
    if (status == HB_OK && flag->tuned)
        status = set_key(request, option_label(flag->tuned).text, keys->tune, flag->tune, error);
    if (!is_selected(base, keys)) /* The preset's tune is another filter's. */
        json_object_del(base, keys->tune);
    return status;
}

/* As in HandBrake, any deinterlacer's flag switches off whichever the preset has. */
static hb_status_t switch_off(request_t *request, const json_t *base, const filter_keys_t *keys,
                              const filter_flag_t *flag, hb_error_t *error)
{
    const char *key = keys->selector ? keys->selector : keys->preset;
    if (request_flag(request, key) || !(is_selected(base, keys) || strcmp(key, "PictureDeinterlaceFilter") == 0))
        return HB_OK;
    return set_key(request, option_label(flag->off).text, key, "off", error);
}

static void note_idle_flags(request_t *request, int index)
{
    const filter_flag_t *flag = &request->filters[index];
    const option_spec_t *rival = rival_of(request, index);
    if (flag->on && rival)
        request_note(request, "--%s has no effect with --%s", flag->on->name, rival->name);
    else if (flag->tuned && (!flag->on || is_custom(flag)))
        request_note(request, "--%s has no effect without one of --%s's named presets", flag->tuned->name,
                     filters[index].name);
}

hb_status_t filter_flags_finish(request_t *request, json_t *base, hb_error_t *error)
{
    hb_status_t status = HB_OK;
    for (int i = 0; status == HB_OK && i < FILTER_FLAG_COUNT; i++) {
        const filter_flag_t *flag = &request->filters[i];
        note_idle_flags(request, i);
        if (flag->on && !rival_of(request, i))
            status = switch_on(request, base, &filters[i], flag, error);
        else if (flag->off)
            status = switch_off(request, base, &filters[i], flag, error);
    }
    return status;
}

const char *filter_flags_value(const option_spec_t *option, const json_t *settings)
{
    const bool switches_off = option->apply == unset_filter;
    const filter_keys_t *keys = &filters[index_of(option->name + (switches_off ? strlen("no-") : 0))];
    const char *level = json_string_value(json_object_get(settings, keys->preset));
    if (!is_selected(settings, keys) || !level || strcasecmp(level, "off") == 0)
        return switches_off ? "" : NULL;
    if (switches_off)
        return NULL;
    const bool is_named = strcasecmp(level, "custom") != 0;
    if (option->apply == set_filter_tune)
        return is_named ? json_string_value(json_object_get(settings, keys->tune)) : NULL;
    return is_named ? level : json_string_value(json_object_get(settings, keys->custom));
}
