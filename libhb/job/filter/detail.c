/* The filters that sharpen and soften. */
#include "kernels/unsharp/unsharp.h"
#include "libhb/job/filter/tables.h"
#include "libhb/job/json.h"

#include <stdlib.h>
#include <string.h>

const hb_choice_t hb_filter_levels[] = {
    { "ultralight", ULTRALIGHT },
    { "light", LIGHT },
    { "medium", MEDIUM },
    { "strong", STRONG },
    { "stronger", STRONGER },
    { "verystrong", VERYSTRONG },
    { 0 },
};

static void set_mask(hb_mask_settings_t *mask, int component, double strength, int size)
{
    mask->component[component].strength = strength;
    mask->component[component].size_x = mask->component[component].size_y = size;
}

static const hb_filter_key_t chroma_smooth_keys[] = {
    { COMPONENT_KEY("strength", REAL, mask, strength), RANGE(0, HB_SMOOTH_MAX_STRENGTH, 1.2) },
    { COMPONENT_KEY("size", SIZE, mask, size_x), RANGE(HB_UNSHARP_MIN_SIZE, HB_UNSHARP_MAX_SIZE, 7) },
    { 0 },
};

static const hb_choice_t chroma_smooth_tunes[] = {
    { "none", 7 }, { "tiny", 3 }, { "small", 5 }, { "wide", 9 }, { "verywide", 11 }, { "medium", 7 }, { 0 },
};

static void leave_luma(const hb_fields_t *fields, void *settings)
{
    (void)fields;
    set_mask(settings, 0, 0, HB_UNSHARP_MIN_SIZE);
}

static void apply_chroma_smooth_preset(void *settings, int preset, int tune)
{
    static const double strengths[LEVEL_COUNT] = { .4, .8, 1.2, 1.6, 2, 2.4 };
    set_mask(settings, 1, strengths[preset], tune);
    set_mask(settings, 2, strengths[preset], tune);
}

const hb_filter_spec_t hb_chroma_smooth_spec = {
    FILTER("chroma-smooth", 11, chroma_smooth),
    .slot = &(hb_filter_slot_t){ NULL, "PictureChromaSmoothPreset", "PictureChromaSmoothTune",
                                 "PictureChromaSmoothCustom" },
    .keys = chroma_smooth_keys,
    .chroma_only = true,
    .read = leave_luma,
    .presets = hb_filter_levels,
    .tunes = chroma_smooth_tunes,
    .default_preset = MEDIUM,
    .apply_preset = apply_chroma_smooth_preset,
};

static const hb_filter_slot_t sharpener_slot = { "PictureSharpenFilter", "PictureSharpenPreset", "PictureSharpenTune",
                                                 "PictureSharpenCustom" };

static const hb_choice_t laplacians[] = {
    { "lap", HB_LAPLACIAN_LAP },
    { "isolap", HB_LAPLACIAN_ISOLAP },
    { "log", HB_LAPLACIAN_LOG },
    { "isolog", HB_LAPLACIAN_ISOLOG },
    { 0 },
};

static const hb_filter_key_t lapsharp_keys[] = {
    { COMPONENT_KEY("strength", REAL, lapsharp, strength), RANGE(0, HB_LAPSHARP_MAX_STRENGTH, .2) },
    { COMPONENT_KEY("kernel", CHOICE, lapsharp, kernel), .fallback = HB_LAPLACIAN_ISOLAP, .choices = laplacians },
    { 0 },
};

static const hb_choice_t lapsharp_tunes[] = {
    { "none", 0 }, { "film", 1 }, { "grain", 2 }, { "animation", 3 }, { "sprite", 4 }, { 0 },
};

static void apply_lapsharp_preset(void *settings, int preset, int tune)
{
    static const struct {
        hb_laplacian_t kernel;
        double strengths[2][LEVEL_COUNT]; /* For luma and chroma. */
    } tunes[] = {
        { HB_LAPLACIAN_ISOLAP, { { .05, .1, .2, .3, .5, 1.1 }, { .05, .1, .2, .3, .5, 1.1 } } },
        { HB_LAPLACIAN_ISOLAP, { { .05, .1, .2, .3, .5, 1.1 }, { .03, .06, .12, .2, .3, .65 } } },
        { HB_LAPLACIAN_ISOLOG, { { .05, .1, .2, .3, .5, 1.1 }, { .025, .05, .1, .15, .25, .55 } } },
        { HB_LAPLACIAN_ISOLAP, { { .0375, .075, .15, .225, .375, .75 }, { .0225, .05625, .09, .15, .225, .45 } } },
        { HB_LAPLACIAN_LAP, { { .0375, .075, .15, .225, .375, .75 }, { .0375, .075, .15, .225, .375, .75 } } },
    };
    hb_lapsharp_settings_t *lapsharp = settings;
    for (size_t i = 0; i < HB_COUNT(lapsharp->component); i++) {
        lapsharp->component[i].strength = tunes[tune].strengths[i > 0][preset];
        lapsharp->component[i].kernel = (int)tunes[tune].kernel;
    }
}

const hb_filter_spec_t hb_lapsharp_spec = {
    FILTER("lapsharp", 15, lapsharp),      .slot = &sharpener_slot, .keys = lapsharp_keys,
    .presets = hb_filter_levels,           .tunes = lapsharp_tunes, .default_preset = MEDIUM,
    .apply_preset = apply_lapsharp_preset,
};

static const hb_filter_key_t unsharp_keys[] = {
    { COMPONENT_KEY("strength", REAL, mask, strength), RANGE(0, HB_UNSHARP_MAX_STRENGTH, .25) },
    { COMPONENT_KEY("size", SIZE, mask, size_x), RANGE(HB_UNSHARP_MIN_SIZE, HB_UNSHARP_MAX_SIZE, 7) },
    { 0 },
};

static const hb_choice_t unsharp_tunes[] = {
    { "none", 0 }, { "ultrafine", 1 }, { "fine", 2 }, { "medium", 3 }, { "coarse", 4 }, { "verycoarse", 5 }, { 0 },
};

static void apply_unsharp_preset(void *settings, int preset, int tune)
{
    /* For luma and chroma. The tunes from "fine" on differ in size alone. */
    static const int sizes[][2] = { { 7, 7 }, { 3, 3 }, { 7, 5 }, { 9, 7 }, { 11, 7 }, { 13, 9 } };
    static const double strengths[][2][LEVEL_COUNT] = {
        { { .05, .15, .25, .5, .8, 1.2 }, { .05, .15, .25, .5, .8, 1.2 } },
        { { .15, .25, .4, .8, 1.2, 1.5 }, { .1, .15, .25, .5, .75, .9 } },
        { { .055, .165, .275, .55, .9, 1.35 }, { .033, .1, .165, .33, .6, .9 } },
    };
    for (int i = 0; i < 3; i++)
        set_mask(settings, i, strengths[HB_MIN(tune, 2)][i > 0][preset], sizes[tune][i > 0]);
}

const hb_filter_spec_t hb_unsharp_spec = {
    FILTER("unsharp", 16, unsharp),       .slot = &sharpener_slot, .keys = unsharp_keys,
    .presets = hb_filter_levels,          .tunes = unsharp_tunes,  .default_preset = MEDIUM,
    .apply_preset = apply_unsharp_preset,
};

#define MIN_SIGMA 0.3
#define MAX_SIGMA 100

static const hb_filter_key_t blur_keys[] = {
    { KEY("sigma", REAL, blur, sigma_x), RANGE(MIN_SIGMA, MAX_SIGMA, 2) },
    { .name = "sigma-y", .type = HB_KEY_OWN },
    { .name = "region", .type = HB_KEY_OWN },
    { 0 },
};

static bool parse_region(const char *text, hb_region_t *region)
{
    int *const parts[] = { &region->x, &region->y, &region->width, &region->height };
    for (size_t i = 0; i < HB_COUNT(parts); i++) {
        const size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > 5 || text[digits] != (i + 1 < HB_COUNT(parts) ? ',' : '\0'))
            return false;
        *parts[i] = (int)strtol(text, NULL, 10);
        text += digits + 1;
    }
    return region->width > 0 && region->height > 0;
}

static void read_blur(const hb_fields_t *fields, void *settings)
{
    hb_blur_settings_t *blur = settings;
    blur->sigma_y = hb_field_real(fields, "sigma-y", MIN_SIGMA, MAX_SIGMA, blur->sigma_x);
    /* A mistake here must not leave a number plate in view, so even an empty value is one. */
    const char *region = hb_field_text(fields, "region", "");
    if (hb_field_present(fields, "region") && !parse_region(region, &blur->region))
        hb_field_reject(fields, "region", "\"%.80s\" is not of the form X,Y,WIDTH,HEIGHT, in pixels and not empty",
                        region);
}

static json_t *write_blur(json_t *object, const void *settings)
{
    const hb_blur_settings_t *blur = settings;
    const hb_region_t at = blur->region;
    object = hb_json_with(object, "sigma-y", json_real(blur->sigma_y));
    return at.width ? hb_json_with(object, "region", json_sprintf("%d,%d,%d,%d", at.x, at.y, at.width, at.height))
                    : object;
}

const hb_filter_spec_t hb_blur_spec = {
    FILTER("blur", 1001, blur),
    .slot = &(hb_filter_slot_t){ .preset = "DownshiftBlurPreset", .custom = "DownshiftBlurCustom" },
    .keys = blur_keys,
    .read = read_blur,
    .write = write_blur,
    .presets = hb_filter_only_default,
};
