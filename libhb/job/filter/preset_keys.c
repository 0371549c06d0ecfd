#include "libhb/job/filter/preset_keys.h"

#include "libhb/job/filter/frame.h"
#include "libhb/job/filter/spec.h"

enum {
    MAX_FAMILY = 3
};

static bool has_text(const hb_fields_t *preset, const char *key)
{
    return key && hb_field_text(preset, key, NULL);
}

static bool is_selected(const hb_fields_t *preset, const hb_filter_spec_t *spec)
{
    const hb_filter_slot_t *slot = spec->slot;
    if (!slot->selector)
        return has_text(preset, slot->preset ? slot->preset : slot->custom);

    hb_choice_t family[MAX_FAMILY + 3] = { { "off", 0 } };
    int count = 1;
    for (const hb_filter_spec_t *const *other = hb_filter_specs; *other; other++)
        if ((*other)->slot == slot)
            family[count++] = (hb_choice_t){ (*other)->name, (*other)->id };
    if (slot == hb_yadif_spec.slot)
        family[count] = (hb_choice_t){ "yadif", hb_yadif_spec.id };
    return has_text(preset, slot->selector) && hb_field_choice(preset, slot->selector, family, 0) == spec->id;
}

static int read_name(const hb_fields_t *preset, const char *key, const hb_choice_t *names, int fallback)
{
    return has_text(preset, key) && !hb_field_is(preset, key, "default") ? hb_field_choice(preset, key, names, fallback)
                                                                         : fallback;
}

void hb_filter_read_preset(const hb_filter_spec_t *spec, const hb_fields_t *fields, const char *preset_key,
                           const char *tune_key, hb_filters_t *filters)
{
    const int level = read_name(fields, preset_key, spec->presets, spec->default_preset);
    const int tune = spec->tunes ? read_name(fields, tune_key, spec->tunes, spec->tunes[0].value) : 0;
    hb_filter_apply_preset(spec, fields, level, tune, filters);
}

static void read_slot(const hb_fields_t *preset, const hb_filter_spec_t *spec, hb_filters_t *filters)
{
    const hb_filter_slot_t *slot = spec->slot;
    if (!is_selected(preset, spec) || (slot->preset && hb_field_is(preset, slot->preset, "off")))
        return;

    if (!slot->preset || hb_field_is(preset, slot->preset, "custom")) {
        hb_filter_key_names_t names;
        hb_filter_key_names(spec, &names);
        hb_fields_t settings = hb_field_pairs(preset, slot->custom, names.list);
        hb_filter_read(spec, &settings, filters);
        json_decref(settings.object);
        return;
    }
    hb_filter_read_preset(spec, preset, slot->preset, slot->tune, filters);
}

static int less_bars(int maximum, int bars)
{
    return maximum ? HB_MAX(maximum - bars, HB_MIN_SIDE) : 0;
}

static void read_pad_mode(const hb_fields_t *preset, hb_geometry_rules_t *geometry, hb_pad_settings_t *pad)
{
    enum {
        TO_WIDTH = 1,
        TO_HEIGHT = 2,
        BY_BARS = 4
    };
    static const hb_choice_t modes[] = {
        { "none", 0 },
        { "fill", TO_WIDTH | TO_HEIGHT },
        { "letterbox", TO_HEIGHT },
        { "pillarbox", TO_WIDTH },
        { "custom", BY_BARS },
        { 0 },
    };
    const int mode = read_name(preset, "PicturePadMode", modes, 0);
    if (!mode)
        return;

    *pad = (hb_pad_settings_t){
        .on = true,
        .color = hb_pad_color_read(preset, "PicturePadColor"),
        .asked = { -1, -1, mode & TO_WIDTH ? geometry->max_width : 0, mode & TO_HEIGHT ? geometry->max_height : 0 },
    };
    if (mode != BY_BARS)
        return;
    pad->top = hb_field_int(preset, "PicturePadTop", 0, HB_MAX_SIDE, 0);
    pad->bottom = hb_field_int(preset, "PicturePadBottom", 0, HB_MAX_SIDE, 0);
    pad->left = hb_field_int(preset, "PicturePadLeft", 0, HB_MAX_SIDE, 0);
    pad->right = hb_field_int(preset, "PicturePadRight", 0, HB_MAX_SIDE, 0);
    geometry->max_width = less_bars(geometry->max_width, pad->left + pad->right);
    geometry->max_height = less_bars(geometry->max_height, pad->top + pad->bottom);
}

void hb_filters_preset_read(const hb_fields_t *preset, hb_geometry_rules_t *geometry, hb_filters_t *filters)
{
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++)
        if ((*spec)->slot)
            read_slot(preset, *spec, filters);

    filters->grayscale.on = hb_field_bool(preset, "VideoGrayScale", false);
    filters->lut.file = hb_field_path(preset, "DownshiftLut");
    filters->lut.on = filters->lut.file != NULL;
    if (!filters->pad.on)
        read_pad_mode(preset, geometry, &filters->pad);
}
