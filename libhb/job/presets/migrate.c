#include "libhb/job/presets/migrate.h"

#include "kernels/common.h"
#include "libhb/job/json.h"

#include <libavutil/avstring.h>

#include <limits.h>

static void gather_copy_mask(hb_draft_t *preset)
{
    static const char *const switches[][2] = {
        { "AudioAllowAACPass", "copy:aac" },       { "AudioAllowAC3Pass", "copy:ac3" },
        { "AudioAllowEAC3Pass", "copy:eac3" },     { "AudioAllowDTSPass", "copy:dts" },
        { "AudioAllowDTSHDPass", "copy:dtshd" },   { "AudioAllowMP2Pass", "copy:mp2" },
        { "AudioAllowMP3Pass", "copy:mp3" },       { "AudioAllowFLACPass", "copy:flac" },
        { "AudioAllowTRUEHDPass", "copy:truehd" }, { "AudioAllowOPUSPass", "copy:opus" },
    };
    json_t *mask = json_array();
    for (size_t i = 0; i < HB_COUNT(switches); i++) {
        if (hb_draft_number(preset, switches[i][0]) == 1)
            mask = hb_json_append(mask, json_string(switches[i][1]));
        hb_draft_drop(preset, switches[i][0]);
    }
    if (hb_draft_has(preset, "AudioCopyMask"))
        json_decref(mask);
    else
        hb_draft_set(preset, "AudioCopyMask", mask);
}

static void convert_unversioned_video(hb_draft_t *preset)
{
    hb_draft_move(preset, "x264Preset", "VideoPreset");
    hb_draft_move(preset, "x264Tune", "VideoTune");
    hb_draft_move(preset, "x264OptionExtra", "VideoOptionExtra");
    hb_draft_move(preset, "h264Profile", "VideoProfile");
    hb_draft_move(preset, "h264Level", "VideoLevel");
    if (!hb_draft_has(preset, "VideoFramerateMode") && hb_draft_has(preset, "VideoFrameratePFR") &&
        hb_draft_number(preset, "VideoFramerate") > 0)
        hb_draft_set_text(preset, "VideoFramerateMode",
                          hb_draft_number(preset, "VideoFrameratePFR") == 1 ? "pfr" : "cfr");

    /* Type 0 was a target size, which has no successor but the bit rate. */
    const bool implied = !hb_draft_has(preset, "VideoQualityType") && hb_draft_has(preset, "VideoAvgBitrate");
    if (implied || hb_draft_number(preset, "VideoQualityType") == 0)
        hb_draft_set(preset, "VideoQualityType", json_integer(1));
}

static void name_anamorphic_mode(hb_draft_t *preset)
{
    static const char *const modes[] = { "off", "strict", "loose", "custom", "auto" };
    for (size_t i = 0; i < HB_COUNT(modes); i++) {
        if (hb_draft_number(preset, "PicturePAR") == (double)i)
            hb_draft_set_text(preset, "PicturePAR", modes[i]);
    }
}

static void clear_maximum_size(hb_draft_t *preset)
{
    hb_draft_drop(preset, "PictureWidth");
    hb_draft_drop(preset, "PictureHeight");
}

static void loosen_strict(hb_draft_t *preset)
{
    if (!hb_draft_is(preset, "PicturePAR", "strict"))
        return;
    hb_draft_set_text(preset, "PicturePAR", "loose");
    hb_draft_drop(preset, "PictureModulus");
    clear_maximum_size(preset);
}

static void drop_scaler(hb_draft_t *preset)
{
    hb_draft_drop(preset, "VideoScaler");
}

static void widen_unknown_language(hb_draft_t *preset)
{
    static const char *const keys[] = { "AudioLanguageList", "SubtitleLanguageList" };
    for (size_t k = 0; k < HB_COUNT(keys); k++) {
        json_t *list = json_object_get(preset->object, keys[k]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            const char *language = json_string_value(json_array_get(list, i));
            if (language && av_strcasecmp(language, "und") == 0)
                preset->out_of_memory |= json_array_set_new(list, i, json_string("any")) != 0;
        }
    }
}

static void convert_size_rules(hb_draft_t *preset)
{
    if (hb_draft_number(preset, "UsesPictureSettings") != 1)
        clear_maximum_size(preset);
    if (hb_draft_is(preset, "PicturePAR", "loose"))
        hb_draft_set_text(preset, "PicturePAR", "auto");
}

static void convert_auto_crop(hb_draft_t *preset)
{
    static const char *const sides[] = { "PictureTopCrop", "PictureBottomCrop", "PictureLeftCrop", "PictureRightCrop" };
    const double automatic = hb_draft_number(preset, "PictureAutoCrop");
    if (automatic != 0 && automatic != 1)
        return;
    bool crops = false;
    for (size_t i = 0; i < HB_COUNT(sides); i++)
        crops = crops || (hb_draft_has(preset, sides[i]) && hb_draft_number(preset, sides[i]) != 0);
    const int by_hand = crops ? 3 : 2;
    hb_draft_set(preset, "PictureCropMode", json_integer(automatic == 1 ? 0 : by_hand));
}

static void supply_crop_mode(hb_draft_t *preset)
{
    if (!hb_draft_has(preset, "PictureCropMode"))
        convert_auto_crop(preset);
}

/* The "advanced" string stood in for x264's preset, tune, profile and level. */
static void adopt_advanced_options(hb_draft_t *preset)
{
    static const char *const replaced[] = { "VideoPreset", "VideoTune",        "VideoProfile",
                                            "VideoLevel",  "VideoOptionExtra", "x264UseAdvancedOptions" };
    const bool is_x264 =
        !hb_draft_has(preset, "VideoEncoder") || av_stristart(hb_draft_text(preset, "VideoEncoder"), "x264", NULL);
    if (!is_x264 || hb_draft_number(preset, "x264UseAdvancedOptions") != 1)
        return;
    for (size_t i = 0; i < HB_COUNT(replaced); i++)
        hb_draft_drop(preset, replaced[i]);
    hb_draft_move(preset, "x264Option", "VideoOptionExtra");
}

/* Front-ends write 0 for a setting that they do not show. */
static void drop_placeholders(hb_draft_t *preset)
{
    static const char *const keys[] = { "PictureModulus", "VideoQualityType" };
    for (size_t i = 0; i < HB_COUNT(keys); i++) {
        if (hb_draft_number(preset, keys[i]) == 0)
            hb_draft_drop(preset, keys[i]);
    }
}

static void undo_later_renames(hb_draft_t *preset)
{
    hb_draft_move(preset, "VideoMultiPass", "VideoTwoPass");
    hb_draft_move(preset, "VideoTurboMultiPass", "VideoTurboTwoPass");
    hb_draft_move(preset, "Optimize", "Mp4HttpOptimize");
    hb_draft_move(preset, "MetadataPassthru", "MetadataPassthrough");
}

/* A preset that was cut out of its file has lost its version, but its keys tell how old it can be. */
static int version_by_keys(const hb_draft_t *preset)
{
    static const struct {
        const char *key;
        int major;
    } firsts[] = {
        { "DownshiftVersion", HB_PRESET_MAJOR }, { "PictureCropMode", 50 },         { "PictureUseMaximumSize", 47 },
        { "PictureDeblockPreset", 40 },          { "PictureCombDetectPreset", 20 }, { "PictureDeinterlaceFilter", 11 },
    };
    for (size_t i = 0; i < HB_COUNT(firsts); i++) {
        if (hb_draft_has(preset, firsts[i].key))
            return HB_PRESET_VERSION(firsts[i].major, 0);
    }
    return 0;
}

void hb_preset_migrate(hb_draft_t *preset, int version)
{
    static const struct {
        int last_version;
        void (*convert)(hb_draft_t *preset);
    } steps[] = {
        { INT_MAX, name_anamorphic_mode },
        { 0, gather_copy_mask },
        { 0, convert_unversioned_video },
        { 0, hb_migrate_filter_indexes },
        { HB_PRESET_VERSION(10, 0), hb_migrate_deinterlacer_choice },
        { HB_PRESET_VERSION(11, 0), hb_migrate_yadif_modes },
        { HB_PRESET_VERSION(11, 1), hb_migrate_positional_settings },
        { HB_PRESET_VERSION(12, 0), hb_migrate_comb_detection },
        { HB_PRESET_VERSION(20, 0), loosen_strict },
        { HB_PRESET_VERSION(25, 0), drop_scaler },
        { HB_PRESET_VERSION(35, 0), hb_migrate_deblock },
        { HB_PRESET_VERSION(40, 0), widen_unknown_language },
        { HB_PRESET_VERSION(44, 0), convert_size_rules },
        { HB_PRESET_VERSION(47, 0), convert_auto_crop },
        /* These forms turn up in files of any version. */
        { INT_MAX, supply_crop_mode },
        { INT_MAX, hb_migrate_rotation },
        { INT_MAX, adopt_advanced_options },
        { INT_MAX, drop_placeholders },
        { INT_MAX, undo_later_renames },
    };
    if (version == 0)
        version = version_by_keys(preset);
    for (size_t i = 0; i < HB_COUNT(steps); i++) {
        if (version <= steps[i].last_version)
            steps[i].convert(preset);
    }
}
