/* The filters that remove noise and blocking. */
#include "libhb/job/filter/tables.h"

static const hb_choice_t deblock_strengths[] = { { "weak", 0 }, { "strong", 1 }, { 0 } };

static const hb_filter_key_t deblock_keys[] = {
    { KEY("strength", CHOICE, deblock, strong), .fallback = 1, .choices = deblock_strengths },
    { KEY("thresh", INT, deblock, thresh), RANGE(0, 100, 20) },
    { KEY("blocksize", INT, deblock, blocksize), RANGE(4, 512, 8) },
    { 0 },
};

static const hb_choice_t deblock_tunes[] = { { "medium", 8 }, { "small", 4 }, { "large", 16 }, { "none", 8 }, { 0 } };

static void apply_deblock_preset(void *settings, int preset, int tune)
{
    static const int thresholds[LEVEL_COUNT] = { 20, 50, 20, 50, 75, 100 };
    *(hb_deblock_settings_t *)settings = (hb_deblock_settings_t){ true, preset >= MEDIUM, thresholds[preset], tune };
}

const hb_filter_spec_t hb_deblock_spec = {
    FILTER("deblock", 8, deblock),
    .slot = &(hb_filter_slot_t){ NULL, "PictureDeblockPreset", "PictureDeblockTune", "PictureDeblockCustom" },
    .keys = deblock_keys,
    .presets = hb_filter_levels,
    .tunes = deblock_tunes,
    .default_preset = MEDIUM,
    .apply_preset = apply_deblock_preset,
};

static const hb_filter_slot_t denoiser_slot = { "PictureDenoiseFilter", "PictureDenoisePreset", "PictureDenoiseTune",
                                                "PictureDenoiseCustom" };

static const hb_choice_t denoiser_presets[] = {
    { "ultralight", ULTRALIGHT }, { "light", LIGHT }, { "medium", MEDIUM },
    { "strong", STRONG },         { "weak", LIGHT },  { 0 },
};

static const hb_filter_key_t hqdn3d_keys[] = {
    { KEY("spatial", REAL, hqdn3d, spatial), RANGE(0, 255, 3), .stride = sizeof(double) },
    { KEY("temporal", REAL, hqdn3d, temporal), RANGE(0, 255, 2), .stride = sizeof(double) },
    { 0 },
};

static void apply_hqdn3d_preset(void *settings, int preset, int tune)
{
    static const hb_hqdn3d_settings_t levels[] = {
        { true, { 1, .7, .7 }, { 1, 2, 2 } },
        { true, { 2, 1, 1 }, { 2, 3, 3 } },
        { true, { 3, 2, 2 }, { 2, 3, 3 } },
        { true, { 7, 7, 7 }, { 5, 5, 5 } },
    };
    (void)tune;
    *(hb_hqdn3d_settings_t *)settings = levels[preset];
}

const hb_filter_spec_t hb_hqdn3d_spec = {
    FILTER("hqdn3d", 9, hqdn3d), .slot = &denoiser_slot,   .keys = hqdn3d_keys,
    .presets = denoiser_presets, .default_preset = MEDIUM, .apply_preset = apply_hqdn3d_preset,
};

static const hb_choice_t no_prefilter[] = { { "0", 0 }, { 0 } };

static const hb_filter_key_t nlmeans_keys[] = {
    { COMPONENT_KEY("strength", REAL, nlmeans, strength), RANGE(0, 100, 6) },
    { COMPONENT_KEY("origin-tune", REAL, nlmeans, origin_tune), RANGE(0.01, 1, 1) },
    { COMPONENT_KEY("patch-size", ODD, nlmeans, patch_size), RANGE(1, 15, 7) },
    { COMPONENT_KEY("range", ODD, nlmeans, range), RANGE(1, 31, 3) },
    { COMPONENT_KEY("frame-count", INT, nlmeans, frame_count), RANGE(1, 8, 2) },
    { "prefilter", HB_KEY_INERT, .choices = no_prefilter, .stride = 1 },
    { "threads", HB_KEY_INERT, .low = -1, .high = 65535 },
    { 0 },
};

static const hb_choice_t nlmeans_tunes[] = {
    { "none", 0 },      { "film", 1 }, { "grain", 2 },  { "highmotion", 3 },
    { "animation", 4 }, { "tape", 5 }, { "sprite", 6 }, { 0 },
};

/* By tune, for luma and chroma; each list is by level. */
// clang-format off
static const struct {
    double strength[4], origin_tune[4];
    int patch_size[4], range[4], frame_count[4];
} nlmeans_presets[][2] = {
    { { { 1.5, 3, 6, 10 },      { 1, 1, 1, 1 },         { 7, 7, 7, 7 }, { 3, 3, 3, 3 },  { 2, 2, 2, 2 } },
      { { 1.5, 3, 6, 10 },      { 1, 1, 1, 1 },         { 7, 7, 7, 7 }, { 3, 3, 3, 3 },  { 2, 2, 2, 2 } } },
    { { { 1.5, 3, 6, 8 },       { .9, .9, .8, .6 },     { 7, 7, 7, 7 }, { 3, 3, 3, 3 },  { 2, 2, 2, 2 } },
      { { 2.4, 4, 8, 10 },      { .9, .9, .8, .6 },     { 7, 7, 7, 7 }, { 3, 3, 3, 3 },  { 2, 2, 2, 2 } } },
    { { { 0, 0, 0, 0 },         { .9, .9, .8, .6 },     { 7, 7, 7, 7 }, { 3, 3, 3, 3 },  { 2, 2, 2, 2 } },
      { { 2.4, 3.5, 6, 8 },     { .9, .9, .8, .6 },     { 7, 7, 7, 7 }, { 3, 3, 3, 3 },  { 2, 2, 2, 2 } } },
    { { { 1.5, 3, 6, 8 },       { .9, .9, .8, .6 },     { 7, 7, 7, 7 }, { 3, 3, 3, 3 },  { 2, 2, 2, 2 } },
      { { 2.4, 3.25, 6, 6.75 }, { .9, .8, .7, .5 },     { 7, 7, 7, 7 }, { 5, 5, 5, 5 },  { 1, 1, 1, 1 } } },
    { { { 2.5, 3, 5, 10 },      { .15, .15, .15, .15 }, { 5, 5, 5, 5 }, { 7, 7, 7, 7 },  { 2, 3, 4, 4 } },
      { { 2, 2.25, 4, 8 },      { .15, .15, .15, .15 }, { 5, 5, 5, 5 }, { 7, 7, 7, 7 },  { 2, 3, 4, 4 } } },
    { { { 1.5, 2, 3, 3.5 },     { .9, .9, .8, .6 },     { 3, 3, 3, 5 }, { 5, 5, 5, 5 },  { 1, 2, 2, 2 } },
      { { 5, 6, 6, 8 },         { .9, .9, .8, .6 },     { 5, 5, 5, 5 }, { 5, 5, 5, 5 },  { 1, 2, 2, 2 } } },
    { { { 1.5, 2, 3, 3 },       { .15, .15, .15, .15 }, { 5, 5, 5, 5 }, { 5, 5, 5, 7 },  { 1, 2, 2, 2 } },
      { { 3, 4, 4, 4 },         { .5, .5, .5, .5 },     { 5, 5, 5, 5 }, { 7, 9, 9, 11 }, { 2, 2, 4, 4 } } },
};
// clang-format on

static void apply_nlmeans_preset(void *settings, int preset, int tune)
{
    hb_nlmeans_settings_t *nlmeans = settings;
    for (size_t i = 0; i < HB_COUNT(nlmeans->component); i++) {
        const bool chroma = i > 0;
        nlmeans->component[i].strength = nlmeans_presets[tune][chroma].strength[preset];
        nlmeans->component[i].origin_tune = nlmeans_presets[tune][chroma].origin_tune[preset];
        nlmeans->component[i].patch_size = nlmeans_presets[tune][chroma].patch_size[preset];
        nlmeans->component[i].range = nlmeans_presets[tune][chroma].range[preset];
        nlmeans->component[i].frame_count = nlmeans_presets[tune][chroma].frame_count[preset];
    }
}

const hb_filter_spec_t hb_nlmeans_spec = {
    FILTER("nlmeans", 10, nlmeans),       .slot = &denoiser_slot, .keys = nlmeans_keys,
    .presets = denoiser_presets,          .tunes = nlmeans_tunes, .default_preset = MEDIUM,
    .apply_preset = apply_nlmeans_preset,
};
