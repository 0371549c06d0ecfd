/* The part of migrate.h that converts filters. */
#include "libhb/job/presets/migrate.h"

#include "kernels/common.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

#define DEINTERLACER        "PictureDeinterlaceFilter"
#define DEINTERLACER_PRESET "PictureDeinterlacePreset"
#define DEINTERLACER_CUSTOM "PictureDeinterlaceCustom"

/* Until version 12 these were among decomb's, after its mode. */
#define COMB_KEYS "spatial-metric motion-thresh spatial-thresh filter-mode block-thresh block-width block-height"
#define EEDI2_KEYS                                                                                                     \
    "magnitude-thresh variance-thresh laplacian-thresh dilation-thresh erosion-thresh noise-thresh search-distance "   \
    "postproc"
#define NLMEANS_KEYS(c) c "strength " c "origin-tune " c "patch-size " c "range " c "frame-count " c "prefilter "

typedef struct settings {
    char text[1024];
} settings_t;

static void add_setting(settings_t *settings, const char *text, size_t length)
{
    av_strlcatf(settings->text, sizeof settings->text, "%s%.*s", settings->text[0] ? ":" : "", (int)length, text);
}

/* The length of the first word of *list, which then moves on to the next. */
static size_t take_word(const char **list, const char *separator)
{
    const size_t length = strcspn(*list, separator);
    *list += length + ((*list)[length] != '\0');
    return length;
}

/* `names` ends with NULL. */
static void name_index(hb_draft_t *preset, const char *key, const char *const *names)
{
    const double index = hb_draft_number(preset, key);
    for (int i = 0; names[i]; i++) {
        if (index == i)
            hb_draft_set_text(preset, key, names[i]);
    }
}

void hb_migrate_filter_indexes(hb_draft_t *preset)
{
    name_index(preset, "PictureDetelecine", (const char *const[]){ "off", "custom", "default", NULL });
    name_index(preset, "PictureDecomb", (const char *const[]){ "off", "custom", "default", "fast", "bob", NULL });
    name_index(preset, "PictureDeinterlace",
               (const char *const[]){ "off", "custom", "fast", "slow", "slower", "bob", NULL });

    /* At first hqdn3d was the only denoiser. */
    name_index(preset, "PictureDenoise", (const char *const[]){ "off", "custom", "light", "medium", "strong", NULL });
    if (hb_draft_has(preset, "PictureDenoise") && !hb_draft_has(preset, "PictureDenoiseFilter") &&
        !hb_draft_is(preset, "PictureDenoise", "off")) {
        hb_draft_set_text(preset, "PictureDenoiseFilter", "hqdn3d");
        hb_draft_move(preset, "PictureDenoise", "PictureDenoisePreset");
    }
    hb_draft_drop(preset, "PictureDenoise");
    name_index(preset, "PictureDenoiseFilter", (const char *const[]){ "off", NULL });
}

void hb_migrate_deinterlacer_choice(hb_draft_t *preset)
{
    const bool decombs = hb_draft_has(preset, "PictureDecombDeinterlace")
                             ? hb_draft_number(preset, "PictureDecombDeinterlace") == 1
                             : hb_draft_has(preset, "PictureDecomb") && !hb_draft_is(preset, "PictureDecomb", "off");
    const char *chosen = decombs ? "PictureDecomb" : "PictureDeinterlace";
    if (hb_draft_is(preset, chosen, "off")) {
        hb_draft_set_text(preset, DEINTERLACER, "off");
    } else if (hb_draft_has(preset, chosen)) {
        hb_draft_set_text(preset, DEINTERLACER, decombs ? "decomb" : "deinterlace");
        hb_draft_move(preset, chosen, DEINTERLACER_PRESET);
        if (decombs)
            hb_draft_move(preset, "PictureDecombCustom", DEINTERLACER_CUSTOM);
    }
    hb_draft_drop(preset, "PictureDecombDeinterlace");
    hb_draft_drop(preset, "PictureDecomb");
    hb_draft_drop(preset, "PictureDecombCustom");
    hb_draft_drop(preset, "PictureDeinterlace");
}

void hb_migrate_yadif_modes(hb_draft_t *preset)
{
    if (!hb_draft_is(preset, DEINTERLACER, "deinterlace"))
        return;
    if (hb_draft_is(preset, DEINTERLACER_PRESET, "fast") || hb_draft_is(preset, DEINTERLACER_PRESET, "slow"))
        hb_draft_set_text(preset, DEINTERLACER_PRESET, "skip-spatial");
    else if (hb_draft_is(preset, DEINTERLACER_PRESET, "slower"))
        hb_draft_set_text(preset, DEINTERLACER_PRESET, "default");

    /* Bobbing moved from bit 8 to bit 4, which had asked for a second pass. */
    const char *custom = hb_draft_text(preset, DEINTERLACER_CUSTOM);
    char *rest;
    const long mode = strtol(custom, &rest, 10);
    if (rest != custom)
        hb_draft_set(preset, DEINTERLACER_CUSTOM, json_sprintf("%ld%s", (mode & 3) | (mode & 8 ? 4 : 0), rest));
}

/* Turns "1:2" into "a=1:b=2", where `names` is "a b". Values beyond the last name were never read. */
static void name_positions(hb_draft_t *preset, const char *key, const char *names)
{
    const char *values = hb_draft_text(preset, key);
    if (!values[0] || values[strspn(values, "0123456789.-: ")])
        return;
    settings_t settings = { "" };
    while (*names && *values) {
        const char *name = names, *value = values;
        const size_t name_length = take_word(&names, " "), value_length = take_word(&values, ":");
        if (value_length == 0)
            continue;
        add_setting(&settings, name, name_length);
        av_strlcatf(settings.text, sizeof settings.text, "=%.*s", (int)value_length, value);
    }
    hb_draft_set_text(preset, key, settings.text);
}

/* Decomb's second value is the spatial metric, 0 to 2, unless comb detection's values are left out. */
static const char *decomb_positions(const char *values)
{
    take_word(&values, ":");
    return strtol(values, NULL, 10) > 2 ? "mode " EEDI2_KEYS " parity" : "mode " COMB_KEYS " " EEDI2_KEYS " parity";
}

void hb_migrate_positional_settings(hb_draft_t *preset)
{
    name_positions(preset, "PictureDetelecineCustom",
                   "skip-left skip-right skip-top skip-bottom strict-breaks plane parity");
    name_positions(preset, DEINTERLACER_CUSTOM,
                   hb_draft_is(preset, DEINTERLACER, "decomb")
                       ? decomb_positions(hb_draft_text(preset, DEINTERLACER_CUSTOM))
                       : "mode parity");
    name_positions(preset, "PictureDenoiseCustom",
                   hb_draft_is(preset, "PictureDenoiseFilter", "nlmeans")
                       ? NLMEANS_KEYS("y-") NLMEANS_KEYS("cb-") NLMEANS_KEYS("cr-")
                       : "y-spatial cb-spatial cr-spatial y-temporal cb-temporal cr-temporal");
}

static bool is_comb_setting(const char *setting)
{
    const size_t length = strcspn(setting, "=:");
    for (const char *names = COMB_KEYS; *names;) {
        const char *name = names;
        if (take_word(&names, " ") == length && strncmp(name, setting, length) == 0)
            return true;
    }
    return false;
}

static void split_custom_decomb(hb_draft_t *preset)
{
    enum {
        METHODS = 15,
        BOB = 64,
        GAMMA = 128,
        FILTER_MASK = 256,
        USUAL_MODE = 7 | GAMMA | FILTER_MASK
    };
    long mode = USUAL_MODE;
    settings_t decomb = { "" }, comb = { "" };
    for (const char *rest = hb_draft_text(preset, DEINTERLACER_CUSTOM), *value; *rest;) {
        const char *setting = rest;
        const size_t length = take_word(&rest, ":");
        if (av_strstart(setting, "mode=", &value) && av_isdigit(*value))
            mode = strtol(value, NULL, 10);
        else
            add_setting(is_comb_setting(setting) ? &comb : &decomb, setting, length);
    }
    hb_draft_set(
        preset, DEINTERLACER_CUSTOM,
        json_sprintf("mode=%ld%s%s", (mode & METHODS) | (mode & BOB ? 16 : 0), decomb.text[0] ? ":" : "", decomb.text));
    hb_draft_set(preset, "PictureCombDetectCustom",
                 json_sprintf("mode=%d%s%s", (mode & GAMMA ? 1 : 0) | (mode & FILTER_MASK ? 2 : 0),
                              comb.text[0] ? ":" : "", comb.text));
    hb_draft_set_text(preset, "PictureCombDetectPreset", "custom");
}

void hb_migrate_comb_detection(hb_draft_t *preset)
{
    if (!hb_draft_is(preset, DEINTERLACER, "decomb"))
        return;
    if (hb_draft_is(preset, DEINTERLACER_PRESET, "custom")) {
        split_custom_decomb(preset);
    } else if (hb_draft_is(preset, DEINTERLACER_PRESET, "fast")) {
        hb_draft_set_text(preset, "PictureCombDetectPreset", "fast");
        hb_draft_set_text(preset, DEINTERLACER_PRESET, "default");
    } else {
        hb_draft_set_text(preset, "PictureCombDetectPreset", "default");
    }
}

void hb_migrate_deblock(hb_draft_t *preset)
{
    if (!hb_draft_has(preset, "PictureDeblock"))
        return;
    const double strength = hb_draft_number(preset, "PictureDeblock");
    if (strength >= 5)
        hb_draft_set_text(preset, "PictureDeblockPreset", strength < 7 ? "medium" : "strong");
    else if (strength < 5)
        hb_draft_set_text(preset, "PictureDeblockPreset", "off");
    else
        hb_draft_move(preset, "PictureDeblock", "PictureDeblockPreset");
    hb_draft_drop(preset, "PictureDeblockCustom");
}

void hb_migrate_rotation(hb_draft_t *preset)
{
    name_positions(preset, "PictureRotate", "angle hflip");
}
