#include "apps/gtk/settings/pages.h"

#include <handbrake/menu.h>

#include <string.h>

enum {
    BY_BIT_RATE = 1,
    BY_QUALITY = 2,
    BY_SIZE = 3, /* Not a VideoQualityType: it is having a size that counts. */
};

#define SIZE_KEY     "DownshiftTargetSize"
#define DEFAULT_SIZE "25 MB"

/* An empty size would mean none; this one is a problem until something is typed. */
#define BLANK_SIZE " "

/* The settings whose menus depend on the encoder. `unset` leaves the choice to it. */
static const struct {
    const char *title, *key;
    const char *const *(*names)(int encoder);
    const char *unset, *unset_label;
} menus[] = {
    { "Speed", "VideoPreset", hb_video_encoder_get_presets, "", "Default" },
    { "Tune", "VideoTune", hb_video_encoder_get_tunes, "", "None" },
    { "Profile", "VideoProfile", hb_video_encoder_get_profiles, "auto", "Automatic" },
    { "Level", "VideoLevel", hb_video_encoder_get_levels, "auto", "Automatic" },
};

static int encoder_of(DsDocument *document)
{
    return hb_video_encoder_get_from_name(ds_document_get_string(document, "VideoEncoder"));
}

static void describe_container(DsForm *form, DsDocument *document)
{
    json_t *choices = json_array();
    for (const hb_container_t *entry = NULL; (entry = hb_container_get_next(entry));) {
        g_autofree char *label = g_ascii_strup(entry->default_extension, -1);
        ds_choices_add(choices, json_string(entry->short_name), entry->format == HB_MUX_AV_WEBM ? "WebM" : label);
    }
    const int format = hb_container_get_from_name(ds_document_get_string(document, "FileFormat"));
    ds_form_group(form, "Container");
    ds_form_key_choice(form, &(DsField){ .title = "Format", .key = "FileFormat" }, choices);
    if (format == HB_MUX_AV_MP4)
        ds_form_key_switch(form, "Optimize for the Web", "Plays while it downloads", "Mp4HttpOptimize");
    ds_form_key_switch(form, "Keep Chapters", NULL, "ChapterMarkers");
    ds_form_key_switch(form, "Keep Metadata", "Title, date and location", "MetadataPassthrough");
}

/* What the new encoder does not have goes back to its default. */
static void set_encoder(DsDocument *document, const DsField *field, json_t *name)
{
    const int encoder = hb_video_encoder_get_from_name(json_string_value(name));
    json_t *changes = json_pack("{so}", field->key, name);
    for (size_t i = 0; encoder != HB_VCODEC_INVALID && i < G_N_ELEMENTS(menus); i++) {
        const char *const *names = menus[i].names(encoder);
        if (!names || !g_strv_contains(names, ds_document_get_string(document, menus[i].key)))
            json_object_set_new(changes, menus[i].key, json_string(menus[i].unset));
    }
    float low, high, step;
    int direction;
    hb_video_quality_get_limits(encoder, &low, &high, &step, &direction);
    const double quality = ds_document_get_double(document, "VideoQualitySlider");
    if (high > low)
        json_object_set_new(changes, "VideoQualitySlider",
                            json_real(CLAMP(step < 1 ? quality : (int)quality, low, high)));
    ds_document_update(document, changes);
}

static void describe_menu(DsForm *form, DsDocument *document, size_t index)
{
    const char *const *names = menus[index].names(encoder_of(document));
    if (!names)
        return;
    json_t *choices = json_pack("[ss]", menus[index].unset, menus[index].unset_label);
    for (; *names; names++) {
        g_autofree char *label = g_strdup(*names);
        label[0] = g_ascii_toupper(label[0]);
        if (strcmp(*names, menus[index].unset) != 0 && strcmp(*names, "none") != 0)
            ds_choices_add(choices, json_string(*names), label);
    }
    ds_form_key_choice(form, &(DsField){ .title = menus[index].title, .key = menus[index].key }, choices);
}

static int aim_of(DsDocument *document)
{
    const json_t *size = ds_document_get(document, SIZE_KEY);
    if (json_number_value(size) > 0 ||
        (json_string_length(size) > 0 && g_ascii_strcasecmp(json_string_value(size), "none") != 0))
        return BY_SIZE;
    return ds_document_get_int(document, "VideoQualityType") == BY_BIT_RATE ? BY_BIT_RATE : BY_QUALITY;
}

static void set_aim(DsDocument *document, const DsField *field, json_t *aim)
{
    ds_document_update(document, json_integer_value(aim) == BY_SIZE ? json_pack("{ss}", SIZE_KEY, DEFAULT_SIZE)
                                                                    : json_pack("{sO sn}", field->key, aim, SIZE_KEY));
    json_decref(aim);
}

static void set_size(DsDocument *document, const DsField *field, json_t *text)
{
    ds_document_set_string(document, field->key, json_string_length(text) > 0 ? json_string_value(text) : BLANK_SIZE);
    json_decref(text);
}

static void describe_size(DsForm *form, DsDocument *document)
{
    const char *text = ds_document_get_string(document, SIZE_KEY);
    g_autofree char *bytes = g_strdup_printf("%.0f B", ds_document_get_double(document, SIZE_KEY));
    ds_form_text(form,
                 &(DsField){ .title = "Largest Size",
                             .note = "Of the whole file, such as 25 MB or 4.3 GiB",
                             .key = SIZE_KEY,
                             .set = set_size },
                 g_str_equal(text, BLANK_SIZE) ? ""
                 : text[0]                     ? text
                                               : bytes);
}

static void describe_rate_control(DsForm *form, DsDocument *document)
{
    const int aim = aim_of(document);
    ds_form_choice(form, &(DsField){ .title = "Aim For", .key = "VideoQualityType", .set = set_aim }, json_integer(aim),
                   json_pack("[is is is]", BY_QUALITY, "Quality", BY_BIT_RATE, "Bit Rate", BY_SIZE, "File Size"));
    if (aim == BY_SIZE) {
        describe_size(form, document);
        return;
    }
    if (aim == BY_BIT_RATE) {
        ds_form_number(form, &(DsField){ .title = "Bit Rate", .note = "kbit/s", .key = "VideoAvgBitrate" },
                       ds_document_get_int(document, "VideoAvgBitrate"), (DsRange){ 1, 1000000, 100 });
        ds_form_key_switch(form, "Two Passes", "Slower, and closer to the rate", "VideoTwoPass");
        return;
    }
    float low, high, step;
    int lower_is_better;
    hb_video_quality_get_limits(encoder_of(document), &low, &high, &step, &lower_is_better);
    if (high > low)
        ds_form_slider(form,
                       &(DsField){ .title = "Quality",
                                   .note = lower_is_better ? "Lower is better" : "Higher is better",
                                   .key = "VideoQualitySlider" },
                       ds_document_get_double(document, "VideoQualitySlider"), (DsRange){ low, high, MAX(step, 0.5) },
                       lower_is_better);
}

static void describe_encoder(DsForm *form, DsDocument *document)
{
    json_t *choices = json_array();
    for (const hb_encoder_t *entry = NULL; (entry = hb_video_encoder_get_next(entry));)
        ds_choices_add(choices, json_string(entry->short_name), entry->name);
    ds_choices_add(choices, json_string("copy"), "Copy");
    ds_form_group(form, "Encoding");
    ds_form_key_choice(form, &(DsField){ .title = "Encoder", .key = "VideoEncoder", .set = set_encoder }, choices);
    if (ds_document_copies_video(document)) {
        ds_form_remark(form, "The video stays as it is. A part of it starts at the keyframe before the chosen start");
        return;
    }
    describe_rate_control(form, document);
    describe_menu(form, document, 0);
}

static void describe_frame_rate(DsForm *form, DsDocument *document)
{
    json_t *choices = json_pack("[ss]", "auto", "Same as Source");
    for (const hb_rate_t *rate = NULL; (rate = hb_video_framerate_get_next(rate));) {
        g_autofree char *number = g_strndup(rate->name, strcspn(rate->name, " "));
        ds_choices_add(choices, json_string(number), number);
    }
    ds_form_group(form, "Frame Rate");
    ds_form_key_choice(form, &(DsField){ .title = "Frames a Second", .key = "VideoFramerate" }, choices);

    const gboolean has_rate = g_ascii_strtod(ds_document_get_string(document, "VideoFramerate"), NULL) > 0;
    const char *mode = ds_document_get_string(document, "VideoFramerateMode");
    const char *note = has_rate && g_str_equal(mode, "vfr") ? "Keeps the source’s timing" : NULL;
    ds_form_key_choice(form, &(DsField){ .title = "Timing", .note = note, .key = "VideoFramerateMode" },
                       json_pack("[ss ss ss]", "vfr", "Variable", "pfr", "At Most", "cfr", "Constant"));
}

void ds_describe_video(DsForm *form, DsDocument *document)
{
    describe_encoder(form, document);
    if (ds_document_copies_video(document)) {
        describe_container(form, document);
        return;
    }
    describe_frame_rate(form, document);
    describe_container(form, document);

    ds_form_group(form, "Advanced");
    for (size_t i = 1; i < G_N_ELEMENTS(menus); i++)
        describe_menu(form, document, i);
    ds_form_text(form, &(DsField){ .title = "Encoder Options", .key = "VideoOptionExtra" },
                 ds_document_get_string(document, "VideoOptionExtra"));
}
