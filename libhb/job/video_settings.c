#include "libhb/job/video_settings.h"

#include "libhb/job/json.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>
#include <x264.h>

enum {
    MAX_QUALITY = 51,
    MAX_BITRATE_KBPS = 2000000
};

/* By the depth of their input. The numbers are HandBrake's, from 1.6 and then before it. */
static const hb_choice_t encoders[] = {
    { "x264", 8 }, { "x264_10bit", 10 }, { "541065218", 8 }, { "541065219", 10 }, { "65536", 8 }, { "131072", 10 },
    { 0 },
};

/* By level_idc. */
static const hb_choice_t levels[] = {
    { "auto", 0 }, { "1.0", 10 }, { "1b", 9 },   { "1.1", 11 }, { "1.2", 12 }, { "1.3", 13 },
    { "2.0", 20 }, { "2.1", 21 }, { "2.2", 22 }, { "3.0", 30 }, { "3.1", 31 }, { "3.2", 32 },
    { "4.0", 40 }, { "4.1", 41 }, { "4.2", 42 }, { "5.0", 50 }, { "5.1", 51 }, { "5.2", 52 },
    { "6.0", 60 }, { "6.1", 61 }, { "6.2", 62 }, { "1", 10 },   { "2", 20 },   { "3", 30 },
    { "4", 40 },   { "5", 50 },   { "6", 60 },   { "", 0 },     { 0 },
};

static const hb_video_keys_t job_keys = {
    .encoder = "Encoder",
    .quality = "Quality",
    .bitrate = "Bitrate",
    .preset = "Preset",
    .tune = "Tune",
    .profile = "Profile",
    .level = "Level",
    .options = "Options",
    .two_pass = { "TwoPass", "MultiPass" },
    .turbo = { "Turbo", "Turbo" },
};

static const hb_colorimetry_t source_color = {
    .primaries = AVCOL_PRI_UNSPECIFIED,
    .transfer = AVCOL_TRC_UNSPECIFIED,
    .matrix = AVCOL_SPC_UNSPECIFIED,
    .range = AVCOL_RANGE_UNSPECIFIED,
    .chroma_location = AVCHROMA_LOC_UNSPECIFIED,
};

/* x264's spelling of the value, or NULL if it is not one of `names` or there is none. */
static const char *read_name(const hb_fields_t *fields, const char *key, const char *const *names, const char *fallback)
{
    const char *word = hb_field_text(fields, key, fallback);
    int index = word ? hb_field_match(fields, key, word, names) : -1;
    return index < 0 ? NULL : names[index];
}

static bool tunes_the_picture(const char *tune)
{
    return strcmp(tune, "fastdecode") != 0 && strcmp(tune, "zerolatency") != 0;
}

static char *read_tunes(const hb_fields_t *fields, const char *key)
{
    char *text = hb_fields_keep(fields, hb_field_text(fields, key, ""));
    char list[128] = "";
    const char *picture_tune = NULL;
    for (char *rest = text, *word; (word = strsep(&rest, ",./-+"));) {
        if (!word[0] || av_strcasecmp(word, "none") == 0)
            continue;
        int index = hb_field_match(fields, key, word, x264_tune_names);
        if (index < 0 || strstr(list, x264_tune_names[index]))
            continue;
        const char *tune = x264_tune_names[index];
        if (tunes_the_picture(tune)) {
            if (picture_tune)
                hb_field_reject(fields, key, "%s and %s exclude each other; choose one", picture_tune, tune);
            picture_tune = tune;
        }
        av_strlcatf(list, sizeof list, "%s%s", list[0] ? "," : "", tune);
    }
    free(text);
    return hb_fields_keep(fields, list[0] ? list : NULL);
}

static char *read_profile(const hb_fields_t *fields, const char *key, const hb_job_video_t *video)
{
    const char *profile = hb_field_is(fields, key, "auto") ? NULL : read_name(fields, key, x264_profile_names, NULL);
    if (!profile)
        return NULL;

    bool only_8_bits = av_match_name(profile, "baseline,main,high");
    /* At 8 bits x264 takes any rate factor below 1 as lossless. */
    bool lossless = !video->bitrate_kbps && (video->depth == 8 ? video->quality < 1 : video->quality == 0);
    if (lossless && strcmp(profile, "high444") != 0)
        hb_field_reject(fields, key, "%s cannot be lossless; choose high444 or auto, or a quality of 1 or more",
                        profile);
    if (video->depth > 8 && only_8_bits)
        hb_field_reject(fields, key, "%s cannot hold %d bits; choose high10 or auto", profile, video->depth);
    return hb_fields_keep(fields, profile);
}

static bool read_switch(const hb_fields_t *fields, const char *const keys[2])
{
    return hb_field_bool(fields, keys[0], hb_field_bool(fields, keys[1], false));
}

void hb_video_settings_read(const hb_fields_t *fields, const hb_video_keys_t *keys, bool by_bitrate,
                            hb_job_video_t *video)
{
    *video = (hb_job_video_t){ .depth = hb_field_choice(fields, keys->encoder, encoders, 8), .color = source_color };
    if (by_bitrate)
        video->bitrate_kbps = hb_field_int(fields, keys->bitrate, 1, MAX_BITRATE_KBPS, 6000);
    else
        video->quality = hb_field_real(fields, keys->quality, 0, MAX_QUALITY, 22);
    video->two_pass = by_bitrate && read_switch(fields, keys->two_pass);
    video->turbo = video->two_pass && read_switch(fields, keys->turbo);

    video->preset = hb_fields_keep(fields, read_name(fields, keys->preset, x264_preset_names, "medium"));
    video->tune = read_tunes(fields, keys->tune);
    video->profile = read_profile(fields, keys->profile, video);
    int level = hb_field_choice(fields, keys->level, levels, 0);
    video->level = hb_fields_keep(fields, level ? hb_choice_name(levels, level) : NULL);
    video->options = hb_fields_keep(fields, hb_field_text(fields, keys->options, NULL));
}

void hb_frame_rate_read(const hb_fields_t *fields, const char *mode_key, const char *rate_key, hb_job_video_t *video)
{
    static const hb_choice_t modes[] = {
        { "vfr", HB_RATE_VARIABLE },
        { "cfr", HB_RATE_CONSTANT },
        { "pfr", HB_RATE_PEAK },
        { "0", HB_RATE_VARIABLE },
        { "1", HB_RATE_CONSTANT },
        { "2", HB_RATE_PEAK },
        { 0 },
    };
    video->rate_mode = hb_field_choice(fields, mode_key, modes, HB_RATE_VARIABLE);
    AVRational rate = hb_field_rate(fields, rate_key);
    if (video->rate_mode != HB_RATE_VARIABLE && rate.num)
        video->rate = rate;
}

void hb_color_standard_read(const hb_fields_t *fields, const char *key, hb_colorimetry_t *color)
{
    /* By HandBrake's number, which presets hold. */
    static const hb_choice_t names[] = {
        { "auto", 0 }, { "709", 3 },   { "601", 1 },   { "pal", 2 },    { "2020", 4 },
        { "ntsc", 1 }, { "bt709", 3 }, { "bt601", 1 }, { "bt2020", 4 }, { "0", 0 },
        { "1", 1 },    { "2", 2 },     { "3", 3 },     { "4", 4 },      { 0 },
    };
    static const hb_colorimetry_t standards[] = {
        [1] = { .primaries = AVCOL_PRI_SMPTE170M, .matrix = AVCOL_SPC_SMPTE170M },
        [2] = { .primaries = AVCOL_PRI_BT470BG, .matrix = AVCOL_SPC_SMPTE170M },
        [3] = { .primaries = AVCOL_PRI_BT709, .matrix = AVCOL_SPC_BT709 },
        [4] = { .primaries = AVCOL_PRI_BT2020, .matrix = AVCOL_SPC_BT2020_NCL },
    };
    int number = hb_field_choice(fields, key, names, 0);
    if (!number)
        return;
    color->primaries = standards[number].primaries;
    color->transfer = AVCOL_TRC_BT709;
    color->matrix = standards[number].matrix;
}

void hb_video_job_read(const hb_fields_t *fields, hb_job_video_t *video)
{
    hb_field_require(fields, job_keys.encoder);
    /* HandBrake's front-ends write 0 or -1 for no bit rate. */
    bool by_bitrate = hb_field_int(fields, job_keys.bitrate, -1, MAX_BITRATE_KBPS, 0) > 0;
    hb_video_settings_read(fields, &job_keys, by_bitrate, video);

    hb_colorimetry_t *color = &video->color;
    color->primaries = hb_field_int(fields, "ColorPrimaries", 1, AVCOL_PRI_NB - 1, (int)color->primaries);
    color->transfer = hb_field_int(fields, "ColorTransfer", 1, AVCOL_TRC_NB - 1, (int)color->transfer);
    color->matrix = hb_field_int(fields, "ColorMatrix", 1, AVCOL_SPC_NB - 1, (int)color->matrix);
    color->range = hb_field_int(fields, "ColorRange", 0, AVCOL_RANGE_NB - 1, (int)color->range);
    color->chroma_location =
        hb_field_int(fields, "ChromaLocation", 0, AVCHROMA_LOC_NB - 1, (int)color->chroma_location);
}

static json_t *with_color(json_t *object, const char *key, unsigned value, unsigned unspecified)
{
    return value == unspecified ? object : hb_json_with(object, key, json_integer(value));
}

json_t *hb_video_job_json(const hb_job_video_t *video)
{
    json_t *object = json_pack("{ss ss ss* ss* ss* ss*}", job_keys.encoder, hb_choice_name(encoders, video->depth),
                               job_keys.preset, video->preset, job_keys.tune, video->tune, job_keys.profile,
                               video->profile, job_keys.level, video->level, job_keys.options, video->options);
    if (video->bitrate_kbps)
        object = hb_json_with(object, job_keys.bitrate, json_integer(video->bitrate_kbps));
    else
        object = hb_json_with(object, job_keys.quality, json_real(video->quality));
    if (video->two_pass) {
        object = hb_json_with(object, job_keys.two_pass[0], json_true());
        object = hb_json_with(object, job_keys.turbo[0], json_boolean(video->turbo));
    }

    const hb_colorimetry_t *color = &video->color;
    object = with_color(object, "ColorPrimaries", color->primaries, source_color.primaries);
    object = with_color(object, "ColorTransfer", color->transfer, source_color.transfer);
    object = with_color(object, "ColorMatrix", color->matrix, source_color.matrix);
    object = with_color(object, "ColorRange", color->range, source_color.range);
    return with_color(object, "ChromaLocation", color->chroma_location, source_color.chroma_location);
}
