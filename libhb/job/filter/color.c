/* The filters that change colour and tone. */
#include "libhb/job/filter/tables.h"
#include "libhb/job/json.h"

static const hb_choice_t primaries[] = {
    { "bt709", AVCOL_PRI_BT709 },
    { "bt470m", AVCOL_PRI_BT470M },
    { "bt470bg", AVCOL_PRI_BT470BG },
    { "smpte170m", AVCOL_PRI_SMPTE170M },
    { "smpte240m", AVCOL_PRI_SMPTE240M },
    { "film", AVCOL_PRI_FILM },
    { "bt2020", AVCOL_PRI_BT2020 },
    { "smpte431", AVCOL_PRI_SMPTE431 },
    { "smpte432", AVCOL_PRI_SMPTE432 },
    { "jedec-p22", AVCOL_PRI_JEDEC_P22 },
    { 0 },
};

static const hb_choice_t transfers[] = {
    { "bt709", AVCOL_TRC_BT709 },
    { "bt470m", AVCOL_TRC_GAMMA22 },
    { "bt470bg", AVCOL_TRC_GAMMA28 },
    { "smpte170m", AVCOL_TRC_SMPTE170M },
    { "smpte240m", AVCOL_TRC_SMPTE240M },
    { "linear", AVCOL_TRC_LINEAR },
    { "iec61966-2-1", AVCOL_TRC_IEC61966_2_1 },
    { "bt2020-10", AVCOL_TRC_BT2020_10 },
    { "bt2020-12", AVCOL_TRC_BT2020_12 },
    { "smpte2084", AVCOL_TRC_SMPTE2084 },
    { "arib-std-b67", AVCOL_TRC_ARIB_STD_B67 },
    { "gamma22", AVCOL_TRC_GAMMA22 },
    { "gamma28", AVCOL_TRC_GAMMA28 },
    { "srgb", AVCOL_TRC_IEC61966_2_1 },
    { 0 },
};

static const hb_choice_t matrices[] = {
    { "bt709", AVCOL_SPC_BT709 },          { "fcc", AVCOL_SPC_FCC },
    { "bt470bg", AVCOL_SPC_BT470BG },      { "smpte170m", AVCOL_SPC_SMPTE170M },
    { "smpte240m", AVCOL_SPC_SMPTE240M },  { "bt2020nc", AVCOL_SPC_BT2020_NCL },
    { "bt2020ncl", AVCOL_SPC_BT2020_NCL }, { 0 },
};

static const hb_choice_t ranges[] = {
    { "tv", AVCOL_RANGE_MPEG },
    { "pc", AVCOL_RANGE_JPEG },
    { "limited", AVCOL_RANGE_MPEG },
    { "full", AVCOL_RANGE_JPEG },
    { "mpeg", AVCOL_RANGE_MPEG },
    { "jpeg", AVCOL_RANGE_JPEG },
    { 0 },
};

static const hb_choice_t tonemaps[] = {
    { "auto", HB_TONEMAP_AUTO },     { "none", HB_TONEMAP_NONE },     { "clip", HB_TONEMAP_CLIP },
    { "linear", HB_TONEMAP_LINEAR }, { "gamma", HB_TONEMAP_GAMMA },   { "reinhard", HB_TONEMAP_REINHARD },
    { "hable", HB_TONEMAP_HABLE },   { "mobius", HB_TONEMAP_MOBIUS }, { 0 },
};

static const hb_filter_key_t colorspace_keys[] = {
    { KEY("primaries", CHOICE, colorspace, primaries), .fallback = AVCOL_PRI_UNSPECIFIED, .choices = primaries },
    { KEY("transfer", CHOICE, colorspace, transfer), .fallback = AVCOL_TRC_UNSPECIFIED, .choices = transfers },
    { KEY("matrix", CHOICE, colorspace, matrix), .fallback = AVCOL_SPC_UNSPECIFIED, .choices = matrices },
    { KEY("range", CHOICE, colorspace, range), .fallback = AVCOL_RANGE_UNSPECIFIED, .choices = ranges },
    { KEY("tonemap", CHOICE, colorspace, tonemap), .fallback = HB_TONEMAP_HABLE, .choices = tonemaps },
    { KEY("param", REAL, colorspace, param), RANGE(0, 100, 0) },
    { KEY("desat", REAL, colorspace, desat), RANGE(0, 100, 0) },
    { 0 },
};

static const hb_choice_t standards[] = {
    { "bt709", 0 }, { "bt2020", 1 }, { "bt601-6-525", 2 }, { "bt601-6-625", 3 }, { 0 },
};

static void apply_standard(void *settings, int preset, int tune)
{
    static const int tags[][3] = {
        { AVCOL_PRI_BT709, AVCOL_TRC_BT709, AVCOL_SPC_BT709 },
        { AVCOL_PRI_BT2020, AVCOL_TRC_BT2020_10, AVCOL_SPC_BT2020_NCL },
        { AVCOL_PRI_SMPTE170M, AVCOL_TRC_BT709, AVCOL_SPC_SMPTE170M },
        { AVCOL_PRI_BT470BG, AVCOL_TRC_BT709, AVCOL_SPC_SMPTE170M },
    };
    (void)tune;
    hb_colorspace_settings_t *colorspace = settings;
    colorspace->primaries = tags[preset][0];
    colorspace->transfer = tags[preset][1];
    colorspace->matrix = tags[preset][2];
}

const hb_filter_spec_t hb_colorspace_spec = {
    FILTER("colorspace", 19, colorspace),
    .slot = &(hb_filter_slot_t){ .preset = "PictureColorspacePreset", .custom = "PictureColorspaceCustom" },
    .keys = colorspace_keys,
    .presets = standards,
    .apply_preset = apply_standard,
};

static const hb_filter_key_t lut_keys[] = { { .name = "file", .type = HB_KEY_OWN }, { 0 } };

static void read_lut(const hb_fields_t *fields, void *settings)
{
    ((hb_lut_settings_t *)settings)->file = hb_field_required_path(fields, "file");
}

static json_t *write_lut(json_t *object, const void *settings)
{
    return hb_json_with(object, "file", hb_json_path(((const hb_lut_settings_t *)settings)->file));
}

const hb_filter_spec_t hb_lut_spec = { FILTER("lut", 1003, lut), .keys = lut_keys, .read = read_lut,
                                       .write = write_lut };

static const hb_filter_key_t stretch_keys[] = {
    { KEY("clip", REAL, stretch, clip), RANGE(0, 25, .1) },
    { KEY("window", INT, stretch, window), RANGE(1, 60, 15) },
    { KEY("max-gain", REAL, stretch, max_gain), RANGE(1, 255, 4) },
    { 0 },
};

const hb_filter_spec_t hb_stretch_contrast_spec = {
    FILTER("stretch-contrast", 1002, stretch_contrast),
    .slot =
        &(hb_filter_slot_t){ .preset = "DownshiftStretchContrastPreset", .custom = "DownshiftStretchContrastCustom" },
    .keys = stretch_keys,
    .presets = hb_filter_only_default,
};

const hb_filter_spec_t hb_grayscale_spec = { FILTER("grayscale", 17, grayscale) };
