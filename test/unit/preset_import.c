/* Preset files of every version, as people save them. */
#include "preset_support.h"

/* A preset in a file of some version, and keys that it must have once imported. */
typedef struct conversion {
    const char *version, *before, *after;
} conversion_t;

#define V(major)     "'VersionMajor': " #major ","
#define V11_1        "'VersionMajor': 11, 'VersionMinor': 1,"
#define UNVERSIONED  ""
#define SIZED        "'PictureWidth': 720, 'PictureHeight': 576"
#define UNSIZED      "'PictureWidth': 0, 'PictureHeight': 0"
#define FILTER(name) "'PictureDeinterlaceFilter': '" name "', 'PictureDeinterlacePreset': "
#define DENOISE(name, settings)                                                                                        \
    "'PictureDenoiseFilter': '" name "', 'PictureDenoisePreset': 'custom', 'PictureDenoiseCustom': '" settings "'"

/* The result must also be a preset that can be used. */
static void check_conversions(const conversion_t *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char text[2048];
        snprintf(text, sizeof text, "{%s 'PresetList': [{%s}]}", cases[i].version, cases[i].before);
        hb_preset_list_t *list = list_of(text);
        json_t *preset = find(list, NULL);
        snprintf(text, sizeof text, "{%s}", cases[i].after);
        assert_has(preset, text);
        assert_usable(preset);
        assert_string_equal(warnings, "");
        json_decref(preset);
        hb_preset_list_close(&list);
    }
}

static void the_unversioned_form_has_numbers_for_names(void **state)
{
    (void)state;
    static const conversion_t cases[] = {
        { UNVERSIONED, "'PicturePAR': 0", "'PicturePAR': 'off'" },
        { UNVERSIONED, "'PicturePAR': '3'", "'PicturePAR': 'custom'" },
        { UNVERSIONED, "'PicturePAR': 1, 'UsesPictureSettings': 1," SIZED, "'PicturePAR': 'auto'," UNSIZED },
        { UNVERSIONED, "'PicturePAR': 2, 'UsesPictureSettings': 1," SIZED, "'PicturePAR': 'auto'," SIZED },
        { UNVERSIONED, "'Type': 1, 'PictureDecomb': 3, 'PictureDeinterlace': 5, 'PictureDecombDeinterlace': 1",
          FILTER("decomb") "'default', 'PictureCombDetectPreset': 'fast'" },
        { UNVERSIONED, "'Type': 1, 'PictureDecomb': 3, 'PictureDeinterlace': 3, 'PictureDecombDeinterlace': 0",
          FILTER("deinterlace") "'skip-spatial', 'PictureCombDetectPreset': 'off'" },
        { UNVERSIONED,
          "'Type': 1, 'PictureDecomb': 0, 'PictureDenoise': 0, 'PictureDetelecine': 2, 'PictureDeblock': 0",
          "'PictureDeinterlaceFilter': 'off', 'PictureDenoiseFilter': 'off', 'PictureDetelecine': 'default'" },
        { UNVERSIONED, "'PresetName': 'A', 'PictureDenoise': 4",
          "'PictureDenoiseFilter': 'hqdn3d', 'PictureDenoisePreset': 'strong'" },
        { UNVERSIONED, "'Type': 1, 'AudioAllowAACPass': 1, 'AudioAllowAC3Pass': 0, 'AudioAllowDTSHDPass': true",
          "'AudioCopyMask': ['copy:aac', 'copy:dtshd']" },
        { UNVERSIONED,
          "'FileFormat': 'MKV file', 'VideoEncoder': 'H.264 (x264)', 'VideoFramerate': '29.97 (NTSC Video)',"
          "'VideoFrameratePFR': 1, 'x264Preset': 'slow', 'h264Level': 4.1, 'VideoQualityType': 0,"
          "'AudioEncoderFallback': 'AAC (faac)', 'AudioList': [{'AudioMixdown': 'Dolby Surround', 'AudioTrack': 1}]",
          "'FileFormat': 'av_mkv', 'VideoEncoder': 'x264', 'VideoFramerate': '29.97', 'VideoFramerateMode': 'pfr',"
          "'VideoPreset': 'slow', 'VideoLevel': '4.1', 'VideoQualityType': 1, 'AudioEncoderFallback': 'av_aac'" },
        { UNVERSIONED, "'PictureCropMode': 2, 'PicturePAR': 'loose'," SIZED, "'PicturePAR': 'loose'," SIZED },
    };
    check_conversions(cases, HB_COUNT(cases));
}

static void old_filters_keep_their_meaning(void **state)
{
    (void)state;
    static const conversion_t cases[] = {
        { V(10), "'Type': 1, 'PictureDecomb': 'bob', 'PictureDeinterlace': 'fast', 'PictureDecombDeinterlace': true",
          FILTER("decomb") "'bob', 'PictureCombDetectPreset': 'default'" },
        { V(10), "'Type': 1, 'PictureDecomb': 'bob', 'PictureDeinterlace': 'slower', 'PictureDecombDeinterlace': false",
          FILTER("deinterlace") "'default'" },
        { V(11), FILTER("deinterlace") "'custom', 'PictureDeinterlaceCustom': '11:1'",
          "'PictureDeinterlaceCustom': 'mode=7:parity=1'" },
        { V11_1, FILTER("deinterlace") "'custom', 'PictureDeinterlaceCustom': '7:-1'",
          "'PictureDeinterlaceCustom': 'mode=7:parity=-1'" },
        { V11_1, FILTER("decomb") "'custom', 'PictureDeinterlaceCustom': '455:2:6:9:1:80'",
          "'PictureDeinterlaceCustom': 'mode=23', 'PictureCombDetectPreset': 'custom', 'PictureCombDetectCustom':"
          "'mode=3:spatial-metric=2:motion-thresh=6:spatial-thresh=9:filter-mode=1:block-thresh=80'" },
        { V11_1, FILTER("decomb") "'custom', 'PictureDeinterlaceCustom': '7:10:20'",
          "'PictureDeinterlaceCustom': 'mode=7:magnitude-thresh=10:variance-thresh=20'" },
        { V11_1, DENOISE("hqdn3d", "2:1.5::4"), DENOISE("hqdn3d", "y-spatial=2:cb-spatial=1.5:y-temporal=4") },
        { V11_1, DENOISE("nlmeans", "6:1:7:3:2:0:4"),
          DENOISE("nlmeans", "y-strength=6:y-origin-tune=1:y-patch-size=7:y-range=3:y-frame-count=2:y-prefilter=0:"
                             "cb-strength=4") },
        { V11_1, "'PictureDetelecine': 'custom', 'PictureDetelecineCustom': '1:2', 'PictureRotate': '0:0'",
          "'PictureDetelecineCustom': 'skip-left=1:skip-right=2', 'PictureRotate': 'angle=0:hflip=0'" },
        { V(12), FILTER("decomb") "'fast'", FILTER("decomb") "'default', 'PictureCombDetectPreset': 'fast'" },
        { V(13), FILTER("decomb") "'default'", "'PictureCombDetectPreset': 'off'" },
        { V(35), "'Type': 1, 'PictureDeblock': 4", "'PictureDeblockPreset': 'off'" },
        { V(35), "'Type': 1, 'PictureDeblock': 6", "'PictureDeblockPreset': 'medium'" },
        { V(35), "'Type': 1, 'PictureDeblock': '7'", "'PictureDeblockPreset': 'strong'" },
        { V(36), "'Type': 1, 'PictureDeblock': 7", "'PictureDeblockPreset': 'off'" },
        { V(47), "'PictureRotate': '90:1'", "'PictureRotate': 'angle=90:hflip=1'" },
    };
    check_conversions(cases, HB_COUNT(cases));
}

static void each_conversion_ends_at_its_version(void **state)
{
    (void)state;
    static const conversion_t cases[] = {
        { V(20), "'PicturePAR': 'strict', 'UsesPictureSettings': 1," SIZED, "'PicturePAR': 'auto'," UNSIZED },
        { V(21), "'PicturePAR': 'strict', 'UsesPictureSettings': 1," SIZED, "'PicturePAR': 'strict'," SIZED },
        { V(25), "'VideoScaler': 'opencl'", "'VideoScaler': 'swscale'" },
        { V(40), "'AudioLanguageList': ['und', 'fra'], 'SubtitleLanguageList': ['und']",
          "'AudioLanguageList': ['any', 'fra'], 'SubtitleLanguageList': ['any']" },
        { V(41), "'AudioLanguageList': ['und']", "'AudioLanguageList': ['und']" },
        { V(44), "'PicturePAR': 'loose', 'UsesPictureSettings': 2," SIZED, "'PicturePAR': 'auto'," UNSIZED },
        { V(44), "'PicturePAR': 'off', 'UsesPictureSettings': 1," SIZED, "'PicturePAR': 'off'," SIZED },
        { V(45), "'PicturePAR': 'loose'," SIZED, "'PicturePAR': 'loose'," SIZED },
        { V(47), "'PictureAutoCrop': true, 'PictureTopCrop': 8", "'PictureCropMode': 0" },
        { V(47), "'PictureAutoCrop': false, 'PictureTopCrop': 0", "'PictureCropMode': 2" },
        { V(47), "'PictureAutoCrop': false, 'PictureRightCrop': 8", "'PictureCropMode': 3" },
        { V(50), "'PictureAutoCrop': true, 'PictureCropMode': 2", "'PictureCropMode': 2" },
        { V(32), "'x264UseAdvancedOptions': true, 'x264Option': 'ref=1', 'VideoPreset': 'slow', 'VideoLevel': '3.0'",
          "'VideoOptionExtra': 'ref=1', 'VideoPreset': 'medium', 'VideoLevel': 'auto'" },
        { V(99), "'Type': 1, 'VideoMultiPass': true, 'VideoTurboMultiPass': 1, 'Optimize': true, 'MetadataPassthru': 0",
          "'VideoTwoPass': true, 'VideoTurboTwoPass': true, 'Mp4HttpOptimize': true, 'MetadataPassthrough': false" },
    };
    check_conversions(cases, HB_COUNT(cases));
}

static void values_get_handbrakes_types_and_defaults(void **state)
{
    (void)state;
    static const conversion_t cases[] = {
        { "'VersionMajor': '47', 'VersionMinor': 0.0,",
          "'PictureWidth': '720', 'PictureHeight': 576.0, 'VideoQualitySlider': '21.5', 'VideoFramerate': 23.976,"
          "'VideoLevel': 4, 'ChapterMarkers': 'no', 'VideoTwoPass': 'True', 'AudioLanguageList': 'fra'",
          SIZED ", 'VideoQualitySlider': 21.5, 'VideoFramerate': '23.976', 'VideoLevel': '4', 'ChapterMarkers': false,"
                "'VideoTwoPass': true, 'AudioLanguageList': ['fra']" },
        { V(50), "'PictureWidth': null, 'PictureHeight': '', 'VideoFramerate': '', 'PicturePAR': 'none'", UNSIZED },
        { V(50), "'PictureModulus': 0, 'VideoQualityType': 0, 'VideoFramerateMode': ''", "'Type': 1" },
        { V(50), "'PresetName': 'A ', 'VideoPreset': ' slow ', 'AudioLanguageList': ['eng '], 'PictureWidth': ' 64'",
          "'PresetName': 'A ', 'VideoPreset': 'slow', 'AudioLanguageList': ['eng'], 'PictureWidth': 64" },
        { V(50), "'PresetName': 2024",
          "'PresetName': '2024', 'VideoQualitySlider': 20.0, 'VideoAvgBitrate': 1800, 'AudioEncoderFallback': 'ac3'" },
        { V(50), "'PictureDeinterlaceFilter': 'off'", "'DownshiftDeinterlace': null" },
        { V(50), "'VideoEncoder': 'x264'", "'DownshiftDeinterlace': true" },
    };
    check_conversions(cases, HB_COUNT(cases));
}

static void unknown_keys_are_named_once(void **state)
{
    (void)state;
    hb_preset_list_t *list = list_of("{'VersionMajor': 80, 'PresetList': [{'PresetName': 'A', 'Novel': 1},"
                                     "{'PresetName': 'B', 'Novel': 2, 'VideoQSVAsyncDepth': 4, 'DownshiftBlurr': 1,"
                                     " 'AudioList': [{'AudioNovel': 1}]}]}");
    assert_string_equal(warnings, "the preset text is from a newer HandBrake: unknown keys are ignored: Novel, "
                                  "DownshiftBlurr, AudioNovel\n");
    hb_preset_list_close(&list);
}

static void a_bad_preset_does_not_cost_the_others(void **state)
{
    (void)state;
    static const refusal_t refusals[] = {
        { "A", "VideoEncoder: " },  { "B", "PictureWidth: \"wide\"" },
        { "C", "AudioList: " },     { "D", "DownshiftVersion: this preset has format 2" },
        { "E", "PictureHeight: " }, { "F", "PictureDeblockPreset: \"lots\"" },
    };
    hb_preset_list_t *list = list_of(
        "{'VersionMajor': 32, 'PresetList': [{'PresetName': 'A', 'VideoEncoder': 'nvenc_h264'}, 7, null,"
        "{'PresetName': 'B', 'PictureWidth': 'wide', 'UsesPictureSettings': 1}, {'PresetName': 'C', 'AudioList': 5},"
        "{'PresetName': 'D', 'DownshiftVersion': 2}, {'PresetName': 'F', 'PictureDeblock': 'lots'},"
        "{'PresetName': 'E', 'PictureHeight': true, 'UsesPictureSettings': 1}, {'PresetName': 'Good'}]}");
    assert_string_equal(warnings, "the preset text: entries that are not presets are left out: 2\n");
    for (size_t i = 0; i < HB_COUNT(refusals); i++) {
        hb_error_t error;
        json_t *preset = find(list, refusals[i].json);
        assert_refused(check(preset, &error), &error, &refusals[i]);
        json_decref(preset);
    }
    json_t *good = find(list, "Good");
    assert_usable(good);
    json_decref(good);
    hb_preset_list_close(&list);
}

static void a_preset_stays_one_when_it_is_saved(void **state)
{
    (void)state;
    hb_error_t error;
    hb_preset_list_t *list =
        list_of("{'PresetName': 'A', 'PictureWidth': 64, 'PictureCropMode': 0, 'ChildrenArray': 'B'}");
    hb_preset_list_t *again = list_of(NULL);
    char *saved = hb_preset_list_json(list);
    assert_int_equal(hb_preset_list_import_json(again, saved, &error), HB_OK);
    assert_finds(again, "A", "{'PictureWidth': 64}");
    free(saved);
    hb_preset_list_close(&again);
    hb_preset_list_close(&list);
}

static void what_is_no_preset_file_is_refused(void **state)
{
    (void)state;
    static const refusal_t refusals[] = {
        { "{\n  \"PresetList\": [\n    {\"PresetName\": \"A\",}\n]}", "the preset text:3:24: broken JSON: " },
        { "<?xml version=\"1.0\"?>", "the preset text:1:1: this is XML" },
        { " \n", "the preset text is empty" },
        { "{}", "the preset text holds no preset" },
        { "[{\"Job\": {}}]", "the preset text holds no preset" },
        { "{\"PresetList\": [\"A\"]}", "the preset text holds no preset" },
        { "{\"PresetList\": [], \"VersionMajor\": \"new\"}", "the preset text: VersionMajor: " },
    };
    hb_preset_list_t *list = list_of(NULL);
    for (size_t i = 0; i < HB_COUNT(refusals); i++) {
        hb_error_t error;
        assert_refused(hb_preset_list_import_json(list, refusals[i].json, &error), &error, &refusals[i]);
    }
    hb_preset_list_close(&list);
}

static void files_are_read_in_any_encoding(void **state)
{
    static const char latin1[] = "[{\r\n\"PresetName\": \"Caf\xE9 cr\xE8me\"}]\r\n";
    static const struct {
        const char *mark;
        enum {
            LATIN1,
            UTF8,
            LITTLE,
            BIG
        } form;
    } encodings[] = {
        { "\xEF\xBB\xBF", UTF8 }, { "\xFF\xFE", LITTLE }, { "\xFE\xFF", BIG }, { "", LITTLE }, { "", LATIN1 }
    };

    for (size_t i = 0; i < HB_COUNT(encodings); i++) {
        FILE *file = fopen(*state, "wb");
        fputs(encodings[i].mark, file);
        for (const unsigned char *c = (const unsigned char *)latin1; *c; c++) {
            if (encodings[i].form == UTF8 && *c > 127)
                fprintf(file, "%c%c", 0xC0 | *c >> 6, 0x80 | (*c & 63));
            else if (encodings[i].form >= LITTLE)
                fprintf(file, "%c%c", encodings[i].form == BIG ? 0 : *c, encodings[i].form == BIG ? *c : 0);
            else
                fputc(*c, file);
        }
        fclose(file);

        hb_error_t error;
        hb_preset_list_t *list = list_of(NULL);
        assert_int_equal(hb_preset_list_import_file(list, *state, &error), HB_OK);
        assert_finds(list, NULL, "{'PresetName': 'Caf\xC3\xA9 cr\xC3\xA8me'}");
        hb_preset_list_close(&list);
    }
}

static void handbrakes_calls_convert_and_clean(void **state)
{
    (void)state;
    char *current, *again;
    assert_int_equal(hb_presets_import_json("[{\"PicturePAR\": 0, \"Novel\": 1}]", &current), 1);
    assert_int_equal(hb_presets_import_json(current, &again), 0);
    assert_string_equal(current, again);
    free(again);
    assert_int_equal(hb_presets_import_json("[", &again), -1);
    assert_null(again);

    json_t *file = parsed(hb_presets_clean_json(current)), *one = parsed(hb_presets_clean_json("{\"PicturePAR\": 0}"));
    json_t *cleaned = json_array_get(json_object_get(file, "PresetList"), 0);
    assert_true(strstr(current, "Novel") && !json_object_get(cleaned, "Novel"));
    assert_has(cleaned, "{'PicturePAR': 'off', 'VideoEncoder': 'x264'}");
    assert_has(one, "{'PicturePAR': 'off', 'VideoEncoder': 'x264'}");
    json_decref(file);
    json_decref(one);
    free(current);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unversioned_form_has_numbers_for_names),
        cmocka_unit_test(old_filters_keep_their_meaning),
        cmocka_unit_test(each_conversion_ends_at_its_version),
        cmocka_unit_test(values_get_handbrakes_types_and_defaults),
        cmocka_unit_test(unknown_keys_are_named_once),
        cmocka_unit_test(a_bad_preset_does_not_cost_the_others),
        cmocka_unit_test(a_preset_stays_one_when_it_is_saved),
        cmocka_unit_test(what_is_no_preset_file_is_refused),
        cmocka_unit_test_setup_teardown(files_are_read_in_any_encoding, make_file, remove_file),
        cmocka_unit_test(handbrakes_calls_convert_and_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
