/* The menus offer only what presets and jobs take, and the geometry calls follow the presets' rules. */
#include <handbrake/handbrake.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char last_error[1024];

static void note_error(const char *message)
{
    snprintf(last_error, sizeof last_error, "%s", message);
}

/* Consumes `text`. */
static json_t *parsed(char *text)
{
    if (!text)
        fail_msg("%s", last_error);
    json_t *json = json_loads(text, 0, NULL);
    free(text);
    return json;
}

/* Consumes `preset`. */
static void assert_taken(json_t *preset)
{
    char *text = json_dumps(preset, 0);
    unsigned flags;
    hb_error_t error;
    if (hb_preset_check(text, &flags, &error) != HB_OK)
        fail_msg("%s: %s", text, error.message);
    free(text);
    json_decref(preset);
}

static void assert_all_taken(const hb_encoder_t *encoder, const char *key, const char *const *names)
{
    for (; names && *names; names++)
        assert_taken(json_pack("{ss ss ss}", "FileFormat", "av_mkv", "VideoEncoder", encoder->short_name, key, *names));
}

static void video_menus_are_taken(void **unused)
{
    (void)unused;
    int count = 0;
    for (const hb_encoder_t *encoder = NULL; (encoder = hb_video_encoder_get_next(encoder)); count++) {
        assert_int_equal(hb_video_encoder_get_from_name(encoder->name), encoder->codec);
        assert_non_null(hb_video_encoder_get_presets(encoder->codec));
        assert_all_taken(encoder, "VideoPreset", hb_video_encoder_get_presets(encoder->codec));
        assert_all_taken(encoder, "VideoTune", hb_video_encoder_get_tunes(encoder->codec));
        assert_all_taken(encoder, "VideoProfile", hb_video_encoder_get_profiles(encoder->codec));
        assert_all_taken(encoder, "VideoLevel", hb_video_encoder_get_levels(encoder->codec));
        for (const hb_container_t *container = NULL; (container = hb_container_get_next(container));)
            if (container->format & encoder->muxers)
                assert_taken(
                    json_pack("{ss ss}", "FileFormat", container->short_name, "VideoEncoder", encoder->short_name));
    }
    assert_true(count >= 8);
    for (const hb_rate_t *rate = NULL; (rate = hb_video_framerate_get_next(rate));)
        assert_taken(json_pack("{ss%}", "VideoFramerate", rate->name, strcspn(rate->name, " ")));
}

static void constants_name_the_encoders(void **unused)
{
    (void)unused;
    static const struct {
        const char *name;
        int codec;
    } encoders[] = {
        { "X264", HB_VCODEC_X264 },
        { "x264_10bit", HB_VCODEC_X264_10BIT },
        { "x265", HB_VCODEC_X265 },
        { "x265_10bit", HB_VCODEC_X265_10BIT },
        { "x265_12bit", HB_VCODEC_X265_12BIT },
        { "svt_av1", HB_VCODEC_SVT_AV1 },
        { "svt_av1_10bit", HB_VCODEC_SVT_AV1_10BIT },
        { "VP9", HB_VCODEC_FFMPEG_VP9 },
        { "VP9_10bit", HB_VCODEC_FFMPEG_VP9_10BIT },
        { "nonsense", HB_VCODEC_INVALID },
    };
    for (size_t i = 0; i < sizeof encoders / sizeof encoders[0]; i++)
        assert_int_equal(hb_video_encoder_get_from_name(encoders[i].name), encoders[i].codec);

    float low, high, step;
    int direction;
    hb_video_quality_get_limits(HB_VCODEC_X264, &low, &high, &step, &direction);
    assert_true(low == 0 && high == 51 && step > 0 && direction == 1);
    assert_int_equal(hb_container_get_from_name("av_mkv"), HB_MUX_MKV);
}

/* Consumes `value`. */
static void assert_audio_taken(const char *key, json_t *value)
{
    assert_taken(json_pack("{ss s[{so}]}", "FileFormat", "av_mkv", "AudioList", key, value));
}

static void audio_menus_are_taken_by_name_and_number(void **unused)
{
    (void)unused;
    for (const hb_encoder_t *encoder = NULL; (encoder = hb_audio_encoder_get_next(encoder));) {
        assert_audio_taken("AudioEncoder", json_string(encoder->short_name));
        if (encoder->codec != HB_ACODEC_NONE)
            assert_audio_taken("AudioEncoder", json_integer(encoder->codec));
    }
    for (const hb_mixdown_t *mixdown = NULL; (mixdown = hb_mixdown_get_next(mixdown));)
        assert_audio_taken("AudioMixdown", json_string(mixdown->short_name));
    for (const hb_rate_t *rate = NULL; (rate = hb_audio_samplerate_get_next(rate));)
        assert_audio_taken("AudioSamplerate", json_string(rate->name));
    for (const hb_rate_t *rate = NULL; (rate = hb_audio_bitrate_get_next(rate));)
        assert_audio_taken("AudioBitrate", json_integer(rate->rate));
}

static const char *short_name(const json_t *menu, size_t index)
{
    return json_string_value(json_object_get(json_array_get(menu, index), "short_name"));
}

/* Consumes `settings`. */
static void assert_job_takes(int id, json_t *settings)
{
    json_t *job =
        json_pack("{s{ss} s{ss ss} s{ss si} s{s[{si s{si si}} {si so}]}}", "Source", "Path", "in", "Destination",
                  "File", "out", "Mux", "mkv", "Video", "Encoder", "x264", "Quality", 22, "Filters", "FilterList", "ID",
                  HB_FILTER_CROP_SCALE, "Settings", "width", 64, "height", 64, "ID", id, "Settings", settings);
    char *text = json_dumps(job, 0);
    hb_job_t *checked;
    hb_error_t error;
    if (hb_job_parse(text, &checked, &error) != HB_OK)
        fail_msg("%s: %s", text, error.message);
    hb_job_close(&checked);
    free(text);
    json_decref(job);
}

static void every_filter_preset_and_tune_gives_settings_for_a_job(void **unused)
{
    (void)unused;
    static const int filters[] = {
        HB_FILTER_DETELECINE,    HB_FILTER_COMB_DETECT,      HB_FILTER_DECOMB,  HB_FILTER_YADIF,
        HB_FILTER_BWDIF,         HB_FILTER_DEBLOCK,          HB_FILTER_HQDN3D,  HB_FILTER_NLMEANS,
        HB_FILTER_CHROMA_SMOOTH, HB_FILTER_LAPSHARP,         HB_FILTER_UNSHARP, HB_FILTER_COLORSPACE,
        HB_FILTER_BLUR,          HB_FILTER_STRETCH_CONTRAST,
    };
    for (size_t i = 0; i < sizeof filters / sizeof filters[0]; i++) {
        const int id = filters[i];
        json_t *presets = parsed(hb_filter_get_presets_json(id)), *tunes = parsed(hb_filter_get_tunes_json(id));
        assert_true(json_array_size(presets) >= 3);
        for (size_t preset = 0; preset < json_array_size(presets); preset++)
            for (size_t tune = 0; tune <= json_array_size(tunes); tune++)
                assert_job_takes(id, parsed(hb_generate_filter_settings_json(id, short_name(presets, preset),
                                                                             short_name(tunes, tune), NULL)));
        json_decref(presets);
        json_decref(tunes);
    }
}

static void filter_settings_have_their_values_or_a_reason(void **unused)
{
    (void)unused;
    json_t *settings = parsed(hb_generate_filter_settings_json(HB_FILTER_NLMEANS, "light", "none", "ignored=1"));
    assert_true(json_number_value(json_object_get(settings, "y-strength")) == 3);
    json_decref(settings);
    settings = parsed(hb_generate_filter_settings_json(HB_FILTER_ROTATE, NULL, NULL, "angle=90"));
    assert_string_equal(json_string_value(json_object_get(settings, "angle")), "90");
    json_decref(settings);

    assert_null(hb_generate_filter_settings_json(HB_FILTER_UNSHARP, "custom", NULL, "y-strenght=1"));
    assert_non_null(strstr(last_error, "y-strenght"));
    assert_null(hb_generate_filter_settings_json(HB_FILTER_UNSHARP, "loud", NULL, NULL));
    assert_non_null(strstr(last_error, "loud"));
    assert_null(hb_filter_get_presets_json(HB_FILTER_INVALID));

    char **keys = hb_filter_get_keys(HB_FILTER_ROTATE);
    assert_string_equal(keys[0], "angle");
    hb_str_vfree(keys);
}

static void geometry_follows_the_settings(void **unused)
{
    (void)unused;
    enum {
        ASPECT = HB_KEEP_DISPLAY_ASPECT
    };
    const hb_geometry_t hd = { 1920, 1080, { 1, 1 } }, dvd = { 720, 480, { 32, 27 } };
    struct {
        hb_geometry_t source;
        hb_geometry_settings_t settings;
        hb_geometry_t expected;
    } cases[] = {
        { hd,
          { .keep = ASPECT | HB_KEEP_WIDTH, .geometry = { .width = 1280, .height = 1080 } },
          { 1280, 720, { 1, 1 } } },
        { hd,
          { .keep = ASPECT | HB_KEEP_HEIGHT, .geometry = { .width = 1920, .height = 360 } },
          { 640, 360, { 1, 1 } } },
        { hd, { .keep = ASPECT, .geometry = { .width = 3840, .height = 2160 } }, hd },
        { hd, { .flags = HB_GEO_SCALE_UP, .keep = ASPECT, .geometry.width = 3840 }, { 3840, 2160, { 1, 1 } } },
        { hd, { .geometry = { .width = 640, .height = 640 } }, { 640, 640, { 1, 1 } } },
        { hd,
          { .mode = HB_ANAMORPHIC_AUTO, .keep = ASPECT, .geometry = { .width = 1280, .height = 1080 } },
          { 1280, 1080, { 3, 2 } } },
        { hd,
          { .flags = HB_GEO_SCALE_BEST, .keep = ASPECT | HB_KEEP_PAD, .pad = { 0, 0, 20, 20 }, .maxWidth = 1000 },
          { 960, 540, { 1, 1 } } },
        { dvd,
          { .mode = HB_ANAMORPHIC_STRICT,
            .itu_par = 1,
            .crop = { 0, 0, 8, 8 },
            .geometry = { .width = 64, .height = 64 } },
          { 704, 480, { 40, 33 } } },
        { dvd,
          { .mode = HB_ANAMORPHIC_CUSTOM, .keep = HB_KEEP_DISPLAY_WIDTH, .displayWidth = 1440, .geometry = dvd },
          { 720, 480, { 2, 1 } } },
        { hd, { .crop = { 540, 540 } }, { 0 } },
        { hd, { .mode = 5 }, { 0 } },
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        hb_geometry_t result;
        hb_set_anamorphic_size2(&cases[i].source, &cases[i].settings, &result);
        if (memcmp(&result, &cases[i].expected, sizeof result) != 0)
            fail_msg("case %zu gave %dx%d, %d:%d", i, result.width, result.height, result.par.num, result.par.den);
    }
}

static void geometry_has_a_json_form(void **unused)
{
    (void)unused;
    json_t *result = parsed(hb_set_anamorphic_size_json(
        "{ \"SourceGeometry\": { \"Width\": 1920, \"Height\": 1080, \"PAR\": { \"Num\": 1, \"Den\": 1 } },"
        "  \"DestSettings\": { \"AnamorphicMode\": 0, \"Flags\": 2, \"Keep\": 4, \"ItuPAR\": false, \"Modulus\": 2,"
        "                      \"MaxWidth\": 960, \"MaxHeight\": 720, \"Crop\": [140, 140, 0, 0] } }"));
    json_t *expected = json_pack("{si si s{si si}}", "Width", 960, "Height", 400, "PAR", "Num", 1, "Den", 1);
    assert_true(json_equal(result, expected));
    json_decref(result);
    json_decref(expected);
    assert_null(hb_set_anamorphic_size_json("{}"));
    assert_non_null(strstr(last_error, "AnamorphicMode"));
}

int main(void)
{
    hb_register_error_handler(note_error);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(video_menus_are_taken),
        cmocka_unit_test(constants_name_the_encoders),
        cmocka_unit_test(audio_menus_are_taken_by_name_and_number),
        cmocka_unit_test(every_filter_preset_and_tune_gives_settings_for_a_job),
        cmocka_unit_test(filter_settings_have_their_values_or_a_reason),
        cmocka_unit_test(geometry_follows_the_settings),
        cmocka_unit_test(geometry_has_a_json_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
