/* The filters that undo interlacing and telecine. */
#include "libhb/job/filter/tables.h"

const hb_choice_t hb_filter_only_default[] = { { "default", 0 }, { 0 } };

static const hb_filter_key_t detelecine_keys[] = {
    { KEY("skip-left", INT, detelecine, skip_left), RANGE(0, 1024, 1) },
    { KEY("skip-right", INT, detelecine, skip_right), RANGE(0, 1024, 1) },
    { KEY("skip-top", INT, detelecine, skip_top), RANGE(0, 1024, 4) },
    { KEY("skip-bottom", INT, detelecine, skip_bottom), RANGE(0, 1024, 4) },
    { KEY("strict-breaks", INT, detelecine, strict_breaks), RANGE(-1, 1, -1) },
    { KEY("plane", INT, detelecine, plane), RANGE(0, 2, 0) },
    { KEY("parity", INT, detelecine, parity), RANGE(-1, 1, -1) },
    { 0 },
};

const hb_filter_spec_t hb_detelecine_spec = {
    FILTER("detelecine", 2, detelecine),
    .slot = &(hb_filter_slot_t){ .preset = "PictureDetelecine", .custom = "PictureDetelecineCustom" },
    .keys = detelecine_keys,
    .presets = hb_filter_only_default,
};

static const hb_filter_key_t comb_keys[] = {
    { KEY("mode", INT, comb, mode), RANGE(0, 3, 3) },
    { KEY("spatial-metric", INT, comb, spatial_metric), RANGE(0, 2, 2) },
    { KEY("motion-thresh", INT, comb, motion_thresh), RANGE(-1, 255, 1) },
    { KEY("spatial-thresh", INT, comb, spatial_thresh), RANGE(0, 255, 1) },
    { KEY("filter-mode", INT, comb, filter_mode), RANGE(0, 2, 2) },
    { KEY("block-thresh", INT, comb, block_thresh), RANGE(1, 65536, 40) },
    { KEY("block-width", INT, comb, block_width), RANGE(1, 256, 16) },
    { KEY("block-height", INT, comb, block_height), RANGE(1, 256, 16) },
    { 0 },
};

static const hb_choice_t comb_presets[] = { { "default", 0 }, { "permissive", 1 }, { "fast", 2 }, { 0 } };

static void apply_comb_preset(void *settings, int preset, int tune)
{
    static const hb_comb_settings_t others[] = {
        [1] = { true, 3, 2, 3, 3, 2, 40, 16, 16 },
        [2] = { true, 0, 2, 2, 3, 1, 80, 16, 16 },
    };
    (void)tune;
    if (preset)
        *(hb_comb_settings_t *)settings = others[preset];
}

const hb_filter_spec_t hb_comb_detect_spec = {
    FILTER("comb-detect", 3, comb_detect),
    .slot = &(hb_filter_slot_t){ .preset = "PictureCombDetectPreset", .custom = "PictureCombDetectCustom" },
    .keys = comb_keys,
    .presets = comb_presets,
    .apply_preset = apply_comb_preset,
};

static const hb_filter_slot_t deinterlacer_slot = {
    .selector = "PictureDeinterlaceFilter",
    .preset = "PictureDeinterlacePreset",
    .custom = "PictureDeinterlaceCustom",
};

static const hb_filter_key_t decomb_keys[] = {
    { KEY("mode", INT, decomb, mode), RANGE(0, 63, 7) },
    { KEY("parity", INT, decomb, parity), RANGE(-1, 1, -1) },
    { "magnitude-thresh", HB_KEY_INERT, .high = 65535 },
    { "variance-thresh", HB_KEY_INERT, .high = 65535 },
    { "laplacian-thresh", HB_KEY_INERT, .high = 65535 },
    { "dilation-thresh", HB_KEY_INERT, .high = 65535 },
    { "erosion-thresh", HB_KEY_INERT, .high = 65535 },
    { "noise-thresh", HB_KEY_INERT, .high = 65535 },
    { "search-distance", HB_KEY_INERT, .high = 65535 },
    { "postproc", HB_KEY_INERT, .high = 3 },
    { 0 },
};

/* A deinterlacer's preset is its mode. */
static const hb_choice_t decomb_presets[] = {
    { "default", 7 }, { "bob", 23 }, { "eedi2", 15 }, { "eedi2bob", 31 }, { "fast", 7 }, { 0 },
};

static void apply_decomb_preset(void *settings, int preset, int tune)
{
    (void)tune;
    ((hb_decomb_settings_t *)settings)->mode = preset;
}

const hb_filter_spec_t hb_decomb_spec = {
    FILTER("decomb", 4, decomb), .slot = &deinterlacer_slot, .keys = decomb_keys,
    .presets = decomb_presets,   .default_preset = 7,        .apply_preset = apply_decomb_preset,
};

static const hb_filter_key_t yadif_keys[] = {
    { KEY("mode", INT, yadif, mode), RANGE(0, 15, 3) },
    { KEY("parity", INT, yadif, parity), RANGE(-1, 1, -1) },
    { 0 },
};

static const hb_choice_t yadif_presets[] = {
    { "default", 3 }, { "skip-spatial", 1 }, { "bob", 7 }, { "fast", 1 }, { "slow", 1 }, { "slower", 3 }, { 0 },
};
static const hb_choice_t bwdif_presets[] = { { "default", 3 }, { "bob", 7 }, { 0 } };

static void apply_yadif_preset(void *settings, int preset, int tune)
{
    (void)tune;
    ((hb_yadif_settings_t *)settings)->mode = preset;
}

const hb_filter_spec_t hb_yadif_spec = {
    FILTER("deinterlace", 5, yadif), .slot = &deinterlacer_slot, .keys = yadif_keys,
    .presets = yadif_presets,        .default_preset = 3,        .apply_preset = apply_yadif_preset,
};

const hb_filter_spec_t hb_bwdif_spec = {
    FILTER("bwdif", 6, bwdif), .slot = &deinterlacer_slot, .keys = yadif_keys,
    .presets = bwdif_presets,  .default_preset = 3,        .apply_preset = apply_yadif_preset,
};
