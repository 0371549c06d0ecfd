#include "apps/gtk/paths.h"
#include "apps/gtk/settings/pages.h"

#include <handbrake/menu.h>

typedef struct Method {
    const char *name, *label;
    int id;
} Method;

/* One row. With a `selector` it chooses among methods, and otherwise among the presets of its only one. */
typedef struct Filter {
    const char *title;
    const char *selector, *preset, *tune, *custom;
    Method methods[3];
} Filter;

#define KEYS(stem)       .preset = stem "Preset", .custom = stem "Custom"
#define TUNED_KEYS(stem) KEYS(stem), .tune = stem "Tune"

// clang-format off
static const Filter detail_filters[] = {
    { "Sharpen", "PictureSharpenFilter", TUNED_KEYS("PictureSharpen"),
      .methods = { { "unsharp", "Unsharp", HB_FILTER_UNSHARP }, { "lapsharp", "Lapsharp", HB_FILTER_LAPSHARP } } },
    { "Denoise", "PictureDenoiseFilter", TUNED_KEYS("PictureDenoise"),
      .methods = { { "nlmeans", "NLMeans", HB_FILTER_NLMEANS }, { "hqdn3d", "HQDN3D", HB_FILTER_HQDN3D } } },
    { "Chroma Smooth", TUNED_KEYS("PictureChromaSmooth"), .methods = { { .id = HB_FILTER_CHROMA_SMOOTH } } },
    { "Deblock", TUNED_KEYS("PictureDeblock"), .methods = { { .id = HB_FILTER_DEBLOCK } } },
    { "Blur", KEYS("DownshiftBlur"), .methods = { { .id = HB_FILTER_BLUR } } },
    { 0 },
};

static const Filter color_filters[] = {
    { "Stretch Contrast", KEYS("DownshiftStretchContrast"), .methods = { { .id = HB_FILTER_STRETCH_CONTRAST } } },
    { "Colour Space", KEYS("PictureColorspace"), .methods = { { .id = HB_FILTER_COLORSPACE } } },
    { 0 },
};

static const Filter interlace_filters[] = {
    { "Deinterlace", "PictureDeinterlaceFilter", KEYS("PictureDeinterlace"),
      .methods = { { "decomb", "Decomb", HB_FILTER_DECOMB }, { "deinterlace", "Yadif", HB_FILTER_YADIF },
                   { "bwdif", "Bwdif", HB_FILTER_BWDIF } } },
    { "Comb Detection", KEYS("PictureCombDetect"), .methods = { { .id = HB_FILTER_COMB_DETECT } } },
    { "Detelecine", .preset = "PictureDetelecine", .custom = "PictureDetelecineCustom",
      .methods = { { .id = HB_FILTER_DETELECINE } } },
    { 0 },
};
// clang-format on

/* It has one more choice: none of its methods, but frames that are flagged as interlaced are still mended. */
static const Filter *const deinterlacer = interlace_filters;

/* Takes over one of libhb's menus. "Custom" goes last. */
static json_t *choices_of(char *menu_json)
{
    json_t *menu = json_loads(menu_json, 0, NULL), *choices = json_array();
    for (int is_custom = 0; is_custom < 2; is_custom++) {
        for (size_t i = 0; i < json_array_size(menu); i++) {
            const char *name, *label;
            if (json_unpack(json_array_get(menu, i), "{ss ss}", "short_name", &name, "name", &label) == 0 &&
                g_str_equal(name, "custom") == is_custom)
                ds_choices_add(choices, json_string(name), label);
        }
    }
    json_decref(menu);
    free(menu_json);
    return choices;
}

static const Method *find_method(const Filter *filter, const char *name)
{
    if (g_ascii_strcasecmp(name, "yadif") == 0)
        name = "deinterlace";
    for (size_t i = 0; i < G_N_ELEMENTS(filter->methods) && filter->methods[i].name; i++) {
        if (g_ascii_strcasecmp(filter->methods[i].name, name) == 0)
            return &filter->methods[i];
    }
    return NULL;
}

/* Methods have different menus. */
static void keep_on_menu(DsDocument *document, json_t *changes, const char *key, char *menu_json)
{
    json_t *choices = choices_of(menu_json), *medium = json_string("medium");
    if (key && json_array_size(choices) > 0 && ds_choices_find(choices, ds_document_get(document, key)) < 0) {
        const gboolean is_level = g_str_has_suffix(key, "Preset") && ds_choices_find(choices, medium) >= 0;
        json_object_set(changes, key, is_level ? medium : json_array_get(choices, 0));
    }
    json_decref(medium);
    json_decref(choices);
}

static void set_method(DsDocument *document, const DsField *field, json_t *value)
{
    const Filter *filter = field->data;
    const Method *method = find_method(filter, json_string_value(value));
    json_t *changes = json_pack("{ss}", filter->selector, method ? method->name : "off");
    if (filter == deinterlacer)
        json_object_set_new(changes, "DownshiftDeinterlace",
                            g_str_equal(json_string_value(value), "auto") ? json_true() : json_null());
    if (method) {
        keep_on_menu(document, changes, filter->preset, hb_filter_get_presets_json(method->id));
        keep_on_menu(document, changes, filter->tune, hb_filter_get_tunes_json(method->id));
    }
    ds_document_update(document, changes);
    json_decref(value);
}

static const Method *describe_method(DsForm *form, DsDocument *document, const Filter *filter)
{
    const char *name = ds_document_get_string(document, filter->selector), *note = NULL;
    const Method *method = find_method(filter, name);
    json_t *choices = json_pack("[ss]", "off", "Off");
    name = method ? method->name : name[0] ? name : "off";
    if (filter == deinterlacer) {
        ds_choices_add(choices, json_string("auto"), "Automatic");
        if (g_str_equal(name, "off") && ds_document_get_boolean(document, "DownshiftDeinterlace"))
            name = "auto";
        if (json_is_true(json_object_get(ds_document_get_title_json(document), "InterlaceDetected")))
            note = "This video is interlaced";
    }
    for (size_t i = 0; i < G_N_ELEMENTS(filter->methods) && filter->methods[i].name; i++)
        ds_choices_add(choices, json_string(filter->methods[i].name), filter->methods[i].label);
    ds_form_choice(
        form,
        &(DsField){ .title = filter->title, .note = note, .key = filter->selector, .set = set_method, .data = filter },
        json_string(name), choices);
    return method;
}

static void describe_custom(DsForm *form, DsDocument *document, const Filter *filter, int id)
{
    char **keys = hb_filter_get_keys(id);
    g_autofree char *list = g_strjoinv(", ", keys);
    g_autofree char *note = g_strconcat("Write key=value:key=value, with any of ", list, NULL);
    hb_str_vfree(keys);
    ds_form_text(
        form, &(DsField){ .title = "Settings", .note = note, .key = filter->custom, .is_detail = TRUE, .data = filter },
        ds_document_get_string(document, filter->custom));
}

static void describe_filter(DsForm *form, DsDocument *document, const Filter *filter)
{
    const Method *method = filter->selector ? describe_method(form, document, filter) : filter->methods;
    if (!method)
        return;
    const char *title = !filter->selector ? filter->title : filter == deinterlacer ? "Mode" : "Strength";
    ds_form_key_choice(
        form,
        &(DsField){ .title = title, .key = filter->preset, .is_detail = filter->selector != NULL, .data = filter },
        choices_of(hb_filter_get_presets_json(method->id)));

    const char *preset = ds_document_get_string(document, filter->preset);
    json_t *tunes = choices_of(hb_filter_get_tunes_json(method->id));
    if (g_ascii_strcasecmp(preset, "custom") == 0)
        describe_custom(form, document, filter, method->id);
    else if (preset[0] && g_ascii_strcasecmp(preset, "off") != 0 && json_array_size(tunes) > 0)
        ds_form_key_choice(form, &(DsField){ .title = "Tune", .key = filter->tune, .is_detail = TRUE, .data = filter },
                           json_incref(tunes));
    json_decref(tunes);
}

static void describe_group(DsForm *form, DsDocument *document, const char *title, const Filter *filters)
{
    ds_form_group(form, title);
    for (const Filter *filter = filters; filter->title; filter++)
        describe_filter(form, document, filter);
}

void ds_describe_filters(DsForm *form, DsDocument *document)
{
    static const char *const lut_suffixes[] = { "cube", NULL };
    g_autofree char *lut = hb_json_path_text(ds_document_get(document, "DownshiftLut"));

    ds_form_needs_encoder(form);
    describe_group(form, document, "Detail", detail_filters);
    describe_group(form, document, "Colour", color_filters);
    ds_form_file(form, &(DsField){ .title = "Look-Up Table", .key = "DownshiftLut" }, lut, lut_suffixes);
    ds_form_key_switch(form, "Black and White", NULL, "VideoGrayScale");
    describe_group(form, document, "Interlacing", interlace_filters);
}
