#include "libhb/job/unsharp_settings.h"

#include "libhb/job/json.h"

#include <math.h>

enum {
    AMOUNT_ONE = 1 << 16,
    LEVEL_COUNT = 6
};

/* Each component has these keys, in this order. */
enum {
    KEY_STRENGTH,
    KEY_SIZE,
    KEY_SIZE_X,
    KEY_SIZE_Y,
    KEY_COUNT
};

// clang-format off
static const char *const keys[] = {
    "y-strength",  "y-size",  "y-size-x",  "y-size-y",
    "cb-strength", "cb-size", "cb-size-x", "cb-size-y",
    "cr-strength", "cr-size", "cr-size-x", "cr-size-y", NULL,
};
// clang-format on

static const char *const level_names[] = { "ultralight", "light", "medium", "strong", "stronger", "verystrong", NULL };
static const char *const tune_names[] = { "none", "ultrafine", "fine", "medium", "coarse", "verycoarse", NULL };

/* For luma and chroma, by level. */
static const double plain_strengths[2][LEVEL_COUNT] = { { .05, .15, .25, .5, .8, 1.2 },
                                                        { .05, .15, .25, .5, .8, 1.2 } };
static const double ultrafine_strengths[2][LEVEL_COUNT] = { { .15, .25, .4, .8, 1.2, 1.5 },
                                                            { .1, .15, .25, .5, .75, .9 } };
static const double tuned_strengths[2][LEVEL_COUNT] = { { .055, .165, .275, .55, .9, 1.35 },
                                                        { .033, .1, .165, .33, .6, .9 } };

/* In the order of tune_names. */
static const struct {
    int size[2];
    const double (*strengths)[LEVEL_COUNT];
} tunes[] = {
    { { 7, 7 }, plain_strengths }, { { 3, 3 }, ultrafine_strengths }, { { 7, 5 }, tuned_strengths },
    { { 9, 7 }, tuned_strengths }, { { 11, 7 }, tuned_strengths },    { { 13, 9 }, tuned_strengths },
};

static int amount_of(double strength)
{
    return (int)floor(strength * AMOUNT_ONE);
}

/* The shortest decimal that gives `amount` back. */
static double strength_of(int amount)
{
    for (int64_t scale = 1;; scale *= 10) {
        int64_t digits = HB_DIVIDE_UP(amount * scale, AMOUNT_ONE);
        double strength = (double)digits / (double)scale;
        if (amount_of(strength) == amount)
            return strength;
    }
}

/* As in HandBrake, an even size drops by one. */
static int read_size(const hb_fields_t *settings, const char *key, int fallback)
{
    return (hb_field_int(settings, key, HB_UNSHARP_MIN_SIZE, HB_UNSHARP_MAX_SIZE, fallback) - 1) | 1;
}

hb_unsharp_params_t hb_unsharp_settings_read(const hb_fields_t *settings)
{
    hb_fields_allow_only(settings, keys);

    /* Each component starts from the one before it. */
    hb_unsharp_mask_t mask = { .size_x = 7, .size_y = 7, .amount_q16 = AMOUNT_ONE / 4 };
    hb_unsharp_params_t params;
    for (size_t i = 0; i < HB_COUNT(params.component); i++) {
        const char *const *key = &keys[i * KEY_COUNT];
        double inherited = (double)mask.amount_q16 / AMOUNT_ONE;
        mask.amount_q16 = amount_of(hb_field_real(settings, key[KEY_STRENGTH], 0, HB_UNSHARP_MAX_STRENGTH, inherited));
        mask.size_x = read_size(settings, key[KEY_SIZE_X], read_size(settings, key[KEY_SIZE], mask.size_x));
        mask.size_y = read_size(settings, key[KEY_SIZE_Y], read_size(settings, key[KEY_SIZE], mask.size_y));
        params.component[i] = mask;
    }
    return params;
}

json_t *hb_unsharp_settings_json(const hb_unsharp_params_t *params)
{
    json_t *settings = json_object();
    for (size_t i = 0; i < HB_COUNT(params->component); i++) {
        const char *const *key = &keys[i * KEY_COUNT];
        const hb_unsharp_mask_t *mask = &params->component[i];
        bool square = mask->size_x == mask->size_y;
        settings = hb_json_with(settings, key[KEY_STRENGTH], json_real(strength_of(mask->amount_q16)));
        settings = hb_json_with(settings, key[square ? KEY_SIZE : KEY_SIZE_X], json_integer(mask->size_x));
        if (!square)
            settings = hb_json_with(settings, key[KEY_SIZE_Y], json_integer(mask->size_y));
    }
    return settings;
}

static int read_index(const hb_fields_t *preset, const char *key, const char *const *names, const char *fallback)
{
    int index = hb_field_match(preset, key, hb_field_text(preset, key, fallback), names);
    return HB_MAX(index, 0);
}

hb_unsharp_params_t hb_unsharp_preset_read(const hb_fields_t *preset)
{
    hb_unsharp_params_t params;
    if (hb_field_is(preset, "PictureSharpenPreset", "custom")) {
        hb_fields_t settings = hb_field_pairs(preset, "PictureSharpenCustom");
        params = hb_unsharp_settings_read(&settings);
        json_decref(settings.object);
        return params;
    }

    int level = read_index(preset, "PictureSharpenPreset", level_names, "medium");
    int tune = read_index(preset, "PictureSharpenTune", tune_names, "none");
    for (size_t i = 0; i < HB_COUNT(params.component); i++) {
        bool chroma = i > 0;
        int size = tunes[tune].size[chroma];
        params.component[i] = (hb_unsharp_mask_t){ size, size, amount_of(tunes[tune].strengths[chroma][level]) };
    }
    return params;
}
