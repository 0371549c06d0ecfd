#include "filter_flags.h"

#include "console.h"
#include "option_actions.h"

#include <string.h>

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
static filter_flag_t *flag_for(request_t *request, const char *flag)
{
    int index = 0;
    while (strncmp(flag, filters[index].name, strlen(filters[index].name)) != 0)
        index++;
    return &request->filters[index];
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

static hb_status_t switch_on(request_t *request, const filter_keys_t *keys, const filter_flag_t *flag,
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
    /* The preset's tune may be another filter's. */
    if (status == HB_OK && flag->tuned)
        status = set_key(request, option_label(flag->tuned).text, keys->tune, flag->tune, error);
    else if (keys->tune)
        json_object_del(request->preset, keys->tune);
    return status;
}

static hb_status_t switch_off(request_t *request, const filter_keys_t *keys, const filter_flag_t *flag,
                              hb_error_t *error)
{
    const char *selected = keys->selector ? json_string_value(json_object_get(request->preset, keys->selector)) : NULL;
    if (keys->selector && (!selected || strcmp(selected, keys->name) != 0))
        return HB_OK;
    return set_key(request, option_label(flag->off).text, keys->selector ? keys->selector : keys->preset, "off", error);
}

hb_status_t filter_flags_finish(request_t *request, hb_error_t *error)
{
    hb_status_t status = HB_OK;
    for (int i = 0; status == HB_OK && i < FILTER_FLAG_COUNT; i++) {
        const filter_flag_t *flag = &request->filters[i];
        if (flag->on && !rival_of(request, i))
            status = switch_on(request, &filters[i], flag, error);
        else if (flag->off)
            status = switch_off(request, &filters[i], flag, error);
    }
    return status;
}

void filter_flags_warn(const request_t *request)
{
    for (int i = 0; i < FILTER_FLAG_COUNT; i++) {
        const filter_flag_t *flag = &request->filters[i];
        const option_spec_t *rival = rival_of(request, i);
        if (flag->on && rival)
            console_warning("--%s has no effect with --%s", flag->on->name, rival->name);
        else if (flag->tuned && (!flag->on || is_custom(flag)))
            console_warning("--%s has no effect without one of --%s's named presets", flag->tuned->name,
                            filters[i].name);
    }
}
