#include "apps/gtk/settings/pages.h"

#include <handbrake/constants.h>

enum {
    CROP_NONE = 2,
    CROP_CUSTOM = 3,
    MIN_SIDE = 32,
    MAX_SIDE = 16384,
};

static const struct {
    const char *title, *crop_key, *crop_setting, *pad_key;
} sides[] = {
    { "Top", "PictureTopCrop", "crop-top", "PicturePadTop" },
    { "Bottom", "PictureBottomCrop", "crop-bottom", "PicturePadBottom" },
    { "Left", "PictureLeftCrop", "crop-left", "PicturePadLeft" },
    { "Right", "PictureRightCrop", "crop-right", "PicturePadRight" },
};

static const struct {
    const char *title, *key, *setting;
} axes[] = { { "Width", "PictureForceWidth", "width" }, { "Height", "PictureForceHeight", "height" } };

static int resolved(DsDocument *document, int filter, const char *setting)
{
    const json_t *value = json_object_get(ds_document_get_filter(document, filter), setting);
    return json_is_string(value) ? (int)g_ascii_strtoll(json_string_value(value), NULL, 10)
                                 : (int)json_integer_value(value);
}

static int crop_at(DsDocument *document, size_t side)
{
    return ds_document_get_int(document, "PictureCropMode") == CROP_CUSTOM
               ? ds_document_get_int(document, sides[side].crop_key)
               : resolved(document, HB_FILTER_CROP_SCALE, sides[side].crop_setting);
}

/* A custom crop starts from the one that is showing. */
static void set_crop_mode(DsDocument *document, const DsField *field, json_t *mode)
{
    json_t *changes = json_pack("{so}", field->key, mode);
    for (size_t i = 0; json_integer_value(mode) == CROP_CUSTOM && i < G_N_ELEMENTS(sides); i++)
        json_object_set_new(changes, sides[i].crop_key, json_integer(crop_at(document, i)));
    ds_document_update(document, changes);
}

static void describe_crop(DsForm *form, DsDocument *document)
{
    const int mode = ds_document_get_int(document, "PictureCropMode");
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (crop_at(document, i))
            g_string_append_printf(found, "%s%s %d", found->len ? ", " : "", sides[i].title, crop_at(document, i));
    }
    const char *note = mode >= CROP_NONE || ds_document_copies_video(document) ? NULL
                       : found->len                                            ? found->str
                                                                               : "No black bars found";

    ds_form_group(form, "Crop");
    ds_form_key_choice(
        form, &(DsField){ .title = "Mode", .note = note, .key = "PictureCropMode", .set = set_crop_mode },
        json_pack("[is is is is]", 0, "Automatic", 1, "Conservative", CROP_NONE, "None", CROP_CUSTOM, "Custom"));
    for (size_t i = 0; mode == CROP_CUSTOM && i < G_N_ELEMENTS(sides); i++)
        ds_form_number(form, &(DsField){ .title = sides[i].title, .key = sides[i].crop_key, .is_detail = TRUE },
                       crop_at(document, i), (DsRange){ 0, MAX_SIDE, 2 });
}

static int side_length(DsDocument *document, int axis)
{
    const int asked = ds_document_get_int(document, axes[axis].key);
    return asked && ds_document_get_problem(document) ? asked
                                                      : resolved(document, HB_FILTER_CROP_SCALE, axes[axis].setting);
}

static gboolean keeps_ratio(DsDocument *document)
{
    return !json_is_false(ds_document_get(document, "PictureKeepRatio"));
}

static void set_limit(DsDocument *document, const DsField *field, json_t *limit)
{
    ds_document_update(document, json_pack("{sO sO si si sb ss}", "PictureWidth", json_array_get(limit, 0),
                                           "PictureHeight", json_array_get(limit, 1), axes[0].key, 0, axes[1].key, 0,
                                           "PictureKeepRatio", TRUE, "PicturePAR", "off"));
    json_decref(limit);
}

/* A size that is typed has square pixels, and lifts a limit that would hold it back. */
static void set_length(DsDocument *document, const DsField *field, json_t *value)
{
    const int length = (int)json_integer_value(value), axis = field->index;
    const int other = keeps_ratio(document) ? 0 : side_length(document, !axis);
    ds_document_update(document,
                       json_pack("{so si ss}", axes[axis].key, value, axes[!axis].key, other, "PicturePAR", "off"));
    if (side_length(document, axis) < length)
        ds_document_update(document, json_pack("{si si}", "PictureWidth", 0, "PictureHeight", 0));
}

static void set_lock(DsDocument *document, const DsField *field, json_t *is_locked)
{
    ds_document_update(
        document, json_pack("{so si si ss}", field->key, is_locked, axes[0].key, side_length(document, 0), axes[1].key,
                            json_is_true(is_locked) ? 0 : side_length(document, 1), "PicturePAR", "off"));
}

static gboolean is_refitted(DsDocument *document, const char *key)
{
    return !ds_document_copies_video(document) &&
           json_integer_value(json_object_get(ds_document_get_fitted_settings(document), key)) !=
               json_integer_value(ds_document_get(document, key));
}

static void describe_size(DsForm *form, DsDocument *document)
{
    const int width = ds_document_get_int(document, "PictureWidth");
    const int height = ds_document_get_int(document, "PictureHeight");
    json_t *limit = json_pack("[ii]", width, height);
    json_t *limits =
        json_pack("[[ii]s [ii]s [ii]s [ii]s [ii]s [ii]s [ii]s]", 0, 0, "None", 3840, 2160, "2160p (4K)", 2560, 1440,
                  "1440p", 1920, 1080, "1080p", 1280, 720, "720p", 720, 576, "576p", 720, 480, "480p");
    if (ds_choices_find(limits, limit) < 0) {
        g_autofree char *label = width && height ? g_strdup_printf("%d × %d", width, height)
                                                 : g_strdup_printf("%d %s", width + height, width ? "Wide" : "High");
        ds_choices_add(limits, json_incref(limit), label);
    }
    ds_form_group(form, "Size");
    const DsField field = { .title = "Limit",
                            .note = is_refitted(document, "PictureWidth") ? "Turned for an upright video" : NULL,
                            .key = "PictureWidth",
                            .set = set_limit };
    ds_form_choice(form, &field, limit, limits);

    const int step = MAX(ds_document_get_int(document, "PictureModulus"), 2);
    for (int i = 0; i < 2; i++)
        ds_form_number(form,
                       &(DsField){ .title = axes[i].title,
                                   .note = is_refitted(document, axes[i].key) ? "Not enlarged" : NULL,
                                   .key = axes[i].key,
                                   .set = set_length,
                                   .index = i },
                       side_length(document, i), (DsRange){ MIN_SIDE, MAX_SIDE, step });

    const json_t *pixel = json_object_get(ds_document_get_last_job(document), "PAR");
    const double shape =
        json_number_value(json_object_get(pixel, "Num")) / MAX(json_number_value(json_object_get(pixel, "Den")), 1);
    const int shown = (int)(side_length(document, 0) * shape + 0.5);
    g_autofree char *note =
        pixel && shown != side_length(document, 0) ? g_strdup_printf("Plays %d pixels wide", shown) : NULL;
    ds_form_switch(form,
                   &(DsField){ .title = "Keep Aspect Ratio", .note = note, .key = "PictureKeepRatio", .set = set_lock },
                   keeps_ratio(document));
}

static void set_rotation(DsDocument *document, const DsField *field, json_t *value)
{
    const int was = resolved(document, HB_FILTER_ROTATE, "angle");
    const int angle = json_is_integer(value) ? (int)json_integer_value(value) : was;
    const int flip = json_is_boolean(value) ? json_is_true(value) : resolved(document, HB_FILTER_ROTATE, "hflip");
    json_t *changes = json_pack("{so}", "PictureRotate", json_sprintf("angle=%d:hflip=%d", angle, flip));
    /* A size speaks of the turned picture, so one that was typed turns with it. */
    for (int i = 0; (angle - was) % 180 != 0 && i < 2; i++)
        json_object_set_new(changes, axes[i].key, json_integer(ds_document_get_int(document, axes[!i].key)));
    ds_document_update(document, changes);
    json_decref(value);
}

static void describe_rotation(DsForm *form, DsDocument *document)
{
    ds_form_group(form, "Orientation");
    ds_form_choice(form, &(DsField){ .title = "Rotate", .key = "PictureRotate", .set = set_rotation },
                   json_integer(resolved(document, HB_FILTER_ROTATE, "angle")),
                   json_pack("[is is is is]", 0, "None", 90, "90° Right", 180, "180°", 270, "90° Left"));
    ds_form_switch(form, &(DsField){ .title = "Mirror", .set = set_rotation },
                   resolved(document, HB_FILTER_ROTATE, "hflip"));
}

static void set_bars(DsDocument *document, const DsField *field, json_t *mode)
{
    ds_document_update(document, json_pack("{so sn}", field->key, mode, "PicturePad"));
}

static void describe_bars(DsForm *form, DsDocument *document)
{
    ds_form_group(form, "Bars");
    if (ds_document_get_string(document, "PicturePad")[0]) {
        ds_form_text(form, &(DsField){ .title = "Bars", .key = "PicturePad" },
                     ds_document_get_string(document, "PicturePad"));
        return;
    }
    const char *mode = ds_document_get_string(document, "PicturePadMode");
    const gboolean is_custom = g_str_equal(mode, "custom"), is_on = mode[0] && !g_str_equal(mode, "none");
    const char *note = NULL;
    if (is_on && !is_custom && !ds_document_get_filter(document, HB_FILTER_PAD))
        note = ds_document_get_int(document, "PictureWidth") || ds_document_get_int(document, "PictureHeight")
                   ? "There is no room for any within the size limit"
                   : "Choose a size limit for the bars to fill";
    ds_form_key_choice(form, &(DsField){ .title = "Add Bars", .note = note, .key = "PicturePadMode", .set = set_bars },
                       json_pack("[ss ss ss ss ss]", "none", "None", "fill", "Fill the Limit", "letterbox",
                                 "Top and Bottom", "pillarbox", "Left and Right", "custom", "Custom"));
    for (size_t i = 0; is_custom && i < G_N_ELEMENTS(sides); i++)
        ds_form_number(form, &(DsField){ .title = sides[i].title, .key = sides[i].pad_key, .is_detail = TRUE },
                       ds_document_get_int(document, sides[i].pad_key), (DsRange){ 0, MAX_SIDE, 2 });
    if (is_on)
        ds_form_key_choice(
            form, &(DsField){ .title = "Colour", .key = "PicturePadColor", .is_detail = TRUE },
            json_pack("[ss ss ss ss]", "black", "Black", "gray", "Grey", "white", "White", "blur", "Blurred Picture"));
}

void ds_describe_picture(DsForm *form, DsDocument *document)
{
    ds_form_needs_encoder(form);
    describe_size(form, document);
    describe_crop(form, document);
    describe_rotation(form, document);
    describe_bars(form, document);
}
