#include "libhb/job/video_settings.h"

#include "libhb/base/byte_size.h"
#include "libhb/job/json.h"
#include "libhb/job/video_copy.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_BITRATE_KBPS = 2000000,
    MAX_NAMES = 32,
};

static const hb_video_keys_t job_keys = {
    .encoder = "Encoder",
    .quality = "Quality",
    .bitrate = "Bitrate",
    .target_size = "TargetSize",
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

static const hb_video_encoder_t *read_encoder(const hb_fields_t *fields, const char *key)
{
    if (hb_field_is(fields, key, hb_video_copy.name))
        return &hb_video_copy;
    const char *names[MAX_NAMES] = { 0 };
    int count = 0;
    for (const hb_video_encoder_t *encoder = hb_video_encoders; encoder->name; encoder++) {
        char number[16], other_number[16];
        snprintf(number, sizeof number, "%d", encoder->number);
        snprintf(other_number, sizeof other_number, "%d", encoder->other_number);
        if (hb_field_is(fields, key, encoder->name) || hb_field_is(fields, key, encoder->title) ||
            hb_field_is(fields, key, number) || (encoder->other_number && hb_field_is(fields, key, other_number)))
            return encoder;
        names[count++] = encoder->name;
    }
    names[count] = hb_video_copy.name;
    hb_field_one_of(fields, key, names);
    return hb_video_encoder_named("x264");
}

static const char *find_name(const char *word, const char *const *names)
{
    while (names && *names && av_strcasecmp(*names, word) != 0)
        names++;
    return names ? *names : NULL;
}

static char *read_preset(const hb_fields_t *fields, const char *key, const hb_video_family_t *family)
{
    for (const char *const *later = family->later_presets; later && *later; later++) {
        if (hb_field_is(fields, key, *later))
            return hb_fields_keep(fields, *later);
    }
    const char *preset = hb_field_one_of(fields, key, family->presets);
    return hb_fields_keep(fields, preset ? preset : family->default_preset);
}

/* x265 takes one tune. The others take one for the picture, and these beside it. */
static bool stands_alone(const hb_video_family_t *family, const char *tune)
{
    return family->library == HB_VIDEO_X265 || !av_match_name(tune, "fastdecode,zerolatency");
}

/* The encoder's spelling, or NULL. An encoder without tunes warns of one when it starts. */
static const char *match_tune(const hb_fields_t *fields, const char *key, const hb_video_family_t *family,
                              const char *word)
{
    const char *later = find_name(word, family->later_tunes);
    if (later || !family->tunes)
        return later ? later : word;
    const int index = hb_field_match(fields, key, word, family->tunes);
    return index < 0 ? NULL : family->tunes[index];
}

static char *read_tunes(const hb_fields_t *fields, const char *key, const hb_video_family_t *family)
{
    char *text = hb_fields_keep(fields, hb_field_text(fields, key, ""));
    char list[128] = "";
    const char *lone_tune = NULL;
    for (char *rest = text, *word; (word = strsep(&rest, ",./-+"));) {
        const char *tune = word[0] && av_strcasecmp(word, "none") != 0 ? match_tune(fields, key, family, word) : NULL;
        if (!tune || strstr(list, tune))
            continue;
        if (family->tunes && stands_alone(family, tune)) {
            if (lone_tune)
                hb_field_reject(fields, key, "%s and %s exclude each other; choose one", lone_tune, tune);
            lone_tune = tune;
        }
        av_strlcatf(list, sizeof list, "%s%s", list[0] ? "," : "", tune);
    }
    free(text);
    return hb_fields_keep(fields, list[0] ? list : NULL);
}

/* A profile or a level; NULL for auto. An encoder without any warns of one when it starts. */
static const char *read_limit(const hb_fields_t *fields, const char *key, const char *const *names)
{
    if (hb_field_is(fields, key, "auto"))
        return NULL;
    return names ? hb_field_one_of(fields, key, names) : hb_field_text(fields, key, NULL);
}

/* x264 takes any of its profiles that is wide enough, whatever the menu offers at its depth. */
static const char *read_x264_profile(const hb_fields_t *fields, const char *key, const hb_job_video_t *video)
{
    static const char *const profiles[] = { "baseline", "main", "high", "high10", "high422", "high444", NULL };
    const char *profile = read_limit(fields, key, profiles);
    if (!profile)
        return NULL;

    /* At 8 bits x264 takes any rate factor below 1 as lossless. */
    const int depth = video->encoder->depth;
    bool lossless =
        !video->bitrate_kbps && !video->target_bytes && (depth == 8 ? video->quality < 1 : video->quality == 0);
    if (lossless && strcmp(profile, "high444") != 0)
        hb_field_reject(fields, key, "%s cannot be lossless; choose high444 or auto, or a quality of 1 or more",
                        profile);
    if (depth > 8 && av_match_name(profile, "baseline,main,high"))
        hb_field_reject(fields, key, "%s cannot hold %d bits; choose high10 or auto", profile, depth);
    return profile;
}

static const char *read_level(const hb_fields_t *fields, const char *key, const char *const *levels)
{
    /* 4 stands for 4.0. */
    for (const char *const *level = levels; level && *level; level++) {
        if (strcmp(*level + 1, ".0") == 0 && hb_field_is(fields, key, (char[]){ **level, '\0' }))
            return *level;
    }
    return read_limit(fields, key, levels);
}

static bool read_switch(const hb_fields_t *fields, const char *const keys[2])
{
    return hb_field_bool(fields, keys[0], hb_field_bool(fields, keys[1], false));
}

/* A number counts bytes; text needs a unit. 0 for none. */
static int64_t read_target_size(const hb_fields_t *fields, const char *key)
{
    if (json_is_number(json_object_get(fields->object, key)))
        return hb_field_int64(fields, key, 0, HB_MAX_BYTE_SIZE, 0);
    const char *text = hb_field_text(fields, key, NULL);
    int64_t bytes = 0;
    hb_error_t fault;
    if (text && av_strcasecmp(text, "none") != 0 && hb_byte_size_parse(text, &bytes, &fault) != HB_OK)
        hb_field_reject(fields, key, "%s", fault.message);
    return bytes;
}

static void reject_own_rate_control(const hb_fields_t *fields, const char *key, const char *options)
{
    for (const char *at = options; at && *at; at += strcspn(at, ":"), at += *at == ':') {
        char name[16];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(at, "=:"), at);
        if (av_match_name(name, "crf,qp,qp_constant,bitrate,b,tbr,rc,lossless,pass,stats"))
            hb_field_reject(fields, key, "%s takes over the rate control, which a target size needs", name);
    }
}

void hb_video_settings_read(const hb_fields_t *fields, const hb_video_keys_t *keys, bool by_bitrate,
                            hb_job_video_t *video)
{
    const hb_video_encoder_t *encoder = read_encoder(fields, keys->encoder);
    const hb_video_family_t *family = encoder->family;
    *video = (hb_job_video_t){ .encoder = encoder, .color = source_color };
    video->target_bytes = read_target_size(fields, keys->target_size);
    if (encoder == &hb_video_copy) {
        video->preset = hb_fields_keep(fields, family->default_preset);
        return;
    }
    if (video->target_bytes)
        reject_own_rate_control(fields, keys->options, hb_field_text(fields, keys->options, NULL));
    else if (by_bitrate)
        video->bitrate_kbps = hb_field_int(fields, keys->bitrate, 1, MAX_BITRATE_KBPS, 6000);
    else
        video->quality = hb_field_real(fields, keys->quality, encoder->best_quality, family->worst_quality, 22);
    video->two_pass = video->target_bytes ? family->has_two_passes : by_bitrate && read_switch(fields, keys->two_pass);
    video->turbo = video->two_pass && read_switch(fields, keys->turbo);

    video->preset = read_preset(fields, keys->preset, family);
    video->tune = read_tunes(fields, keys->tune, family);
    video->profile =
        hb_fields_keep(fields, family->library == HB_VIDEO_X264 ? read_x264_profile(fields, keys->profile, video)
                                                                : read_limit(fields, keys->profile, encoder->profiles));
    video->level = hb_fields_keep(fields, read_level(fields, keys->level, family->levels));
    video->options = hb_fields_keep(fields, hb_field_text(fields, keys->options, NULL));
}

void hb_video_check_container(const hb_fields_t *fields, const char *encoder_key, const hb_job_t *job)
{
    const hb_video_encoder_t *encoder = job->video.encoder;
    if (hb_video_encoder_fits(encoder, job->mux))
        return;
    char fitting[128] = "";
    for (const hb_video_encoder_t *other = hb_video_encoders; other->name; other++) {
        if (hb_video_encoder_fits(other, job->mux))
            av_strlcatf(fitting, sizeof fitting, "%s%s", fitting[0] ? ", " : "", other->name);
    }
    hb_field_reject(fields, encoder_key, "%s cannot hold %s; choose MKV, or one of %s", hb_mux_title(job->mux),
                    encoder->name, fitting);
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
    if (video->encoder == &hb_video_copy)
        return json_pack("{ss}", job_keys.encoder, video->encoder->name);
    json_t *object = json_pack("{ss ss ss* ss* ss* ss*}", job_keys.encoder, video->encoder->name, job_keys.preset,
                               video->preset, job_keys.tune, video->tune, job_keys.profile, video->profile,
                               job_keys.level, video->level, job_keys.options, video->options);
    if (video->target_bytes)
        object = hb_json_with(object, job_keys.target_size, json_integer(video->target_bytes));
    else if (video->bitrate_kbps)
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
