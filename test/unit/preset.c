/* Presets, applied to a title and read back as jobs. */
#include "job_support.h"
#include "libhb/filter/mask.h"

static hb_status_t check(const char *preset, unsigned *scan_flags, hb_error_t *error)
{
    char *text = hb_json_dump(load(preset));
    hb_status_t status = hb_preset_check(text, scan_flags, error);
    free(text);
    return status;
}

static void an_empty_preset_gives_the_defaults(void **state)
{
    const hb_title_t *title = *state;
    hb_job_t *job = resolve(title, "{}");
    assert_string_equal(job->source, title->path);
    assert_true(job->range.start_us == 0 && job->range.end_us == HB_TIME_END);
    assert_int_equal(job->mux, HB_MUX_MP4);
    assert_true(job->compute.backend == HB_BACKEND_AUTO && job->compute.opencl_device == -1);
    assert_true(job->picture.width == 1280 && job->picture.height == 600 && !job->picture.filters.unsharp.on);
    assert_int_equal(job->picture.scaler, HB_SCALER_BICUBIC);
    assert_true(job->video.encoder->depth == 8 && job->video.quality == 22 && job->video.bitrate_kbps == 0);
    assert_string_equal(job->video.preset, "medium");
    assert_true(!job->video.tune && !job->video.profile && !job->video.level && !job->video.options);
    assert_int_equal(job->video.color.matrix, AVCOL_SPC_UNSPECIFIED);
    assert_true(job->chapter_markers && !job->optimize && !job->strict && job->subtitle_count == 0);
    assert_true(job->video.rate_mode == HB_RATE_VARIABLE && !job->video.two_pass);
    assert_true(job->execution.segments && job->execution.resume && !job->execution.parallel &&
                !job->execution.work_dir);
    assert_int_equal(job->compute.hw_decode, HB_HW_DECODE_AUTO);
    assert_int_equal(job->audio_count, 1);
    assert_true(job->audio[0].track == 0 && job->audio[0].bitrate_kbps == 128 && job->audio[0].max_channels == 2);
    hb_job_close(&job);
}

static void only_a_setting_turns_deinterlacing_off(void **state)
{
    static const char *const presets[] = { "{}", "{'PictureDeinterlaceFilter': 'off'}", "{'DownshiftDeinterlace': 0}" };
    for (size_t i = 0; i < HB_COUNT(presets); i++) {
        hb_job_t *job = resolve(*state, presets[i]);
        assert_int_equal(job->picture.deinterlace, i == 0);
        hb_job_close(&job);
    }
}

static void values_are_read_as_people_save_them(void **state)
{
    hb_job_t *job = resolve(*state, "{'VideoQualityType': '1', 'VideoAvgBitrate': 900.0, 'PictureWidth': null,"
                                    " 'VideoProfile': 'High10', 'VideoLevel': 4, 'VideoTune': 'Film,fastdecode,film',"
                                    " 'VideoEncoder': 'x264_10bit', 'FileFormat': 'mkv', 'PicturePAR': 0,"
                                    " 'DownshiftBackend': 'opencl', 'DownshiftOpenCLDevice': '1', 'Unheard': 1}");
    assert_true(job->video.bitrate_kbps == 900 && job->video.encoder->depth == 10 && job->mux == HB_MUX_MKV);
    assert_string_equal(job->video.profile, "high10");
    assert_string_equal(job->video.level, "4.0");
    assert_string_equal(job->video.tune, "film,fastdecode");
    assert_true(job->compute.backend == HB_BACKEND_OPENCL && job->compute.opencl_device == 1);
    hb_job_close(&job);
}

static void only_automatic_crops_need_a_search(void **state)
{
    static const struct {
        const char *preset;
        unsigned scan_flags;
        int top;
    } cases[] = {
        { "{'PictureTopCrop': 7}", HB_SCAN_FIND_CROP, 60 },
        { "{'PictureTopCrop': 7, 'PictureCropMode': 1}", HB_SCAN_FIND_CROP, 40 },
        { "{'PictureTopCrop': 7, 'PictureCropMode': 'none'}", 0, 0 },
        { "{'PictureTopCrop': 7, 'PictureCropMode': 3}", 0, 7 },
    };
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        unsigned scan_flags;
        hb_error_t error;
        assert_int_equal(check(cases[i].preset, &scan_flags, &error), HB_OK);
        assert_int_equal(scan_flags, cases[i].scan_flags);
        hb_job_t *job = resolve(*state, cases[i].preset);
        assert_int_equal(job->picture.crop.top, cases[i].top);
        hb_job_close(&job);
    }
}

#define NAMED(level, tune)                                                                                             \
    "{'PictureSharpenFilter': 'unsharp', 'PictureSharpenPreset': '" level "', 'PictureSharpenTune': '" tune "'}"
#define CUSTOM(pairs)                                                                                                  \
    "{'PictureSharpenFilter': 'unsharp', 'PictureSharpenPreset': 'custom', 'PictureSharpenCustom': '" pairs "'}"

static void unsharp_takes_presets_tunes_and_keys(void **state)
{
    static const struct {
        const char *preset;
        hb_unsharp_mask_t masks[3];
    } cases[] = {
        { NAMED("medium", "none"), { { 7, 7, 16384 }, { 7, 7, 16384 }, { 7, 7, 16384 } } },
        { NAMED("verystrong", "ultrafine"), { { 3, 3, 98304 }, { 3, 3, 58982 }, { 3, 3, 58982 } } },
        { NAMED("ultralight", "verycoarse"), { { 13, 13, 3604 }, { 9, 9, 2162 }, { 9, 9, 2162 } } },
        { CUSTOM("y-size=10:y-strength=1"), { { 9, 9, 65536 }, { 9, 9, 65536 }, { 9, 9, 65536 } } },
        { CUSTOM("cb-strength=0:cr-size=63:"), { { 7, 7, 16384 }, { 7, 7, 0 }, { 63, 63, 0 } } },
        { CUSTOM("y-size-x=3:y-size=5:cb-size-y=11"), { { 3, 5, 16384 }, { 3, 11, 16384 }, { 3, 11, 16384 } } },
        { CUSTOM("y-size-x=3:cb-size=9:cr-strength=.123456"), { { 3, 7, 16384 }, { 9, 9, 16384 }, { 9, 9, 8090 } } },
    };
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        hb_job_t *job = resolve(*state, cases[i].preset);
        assert_true(job->picture.filters.unsharp.on);
        const hb_unsharp_params_t params = hb_unsharp_params(&job->picture.filters.unsharp);
        assert_memory_equal(params.component, cases[i].masks, sizeof cases[i].masks);
        hb_job_close(&job);
    }
}

static void each_chosen_track_gets_its_outputs(void **state)
{
    hb_job_t *job = resolve(*state, "{'AudioTrackSelectionBehavior': 'all', 'AudioList':"
                                    " [{'AudioBitrate': 96, 'AudioSamplerate': '44.1'}, {'AudioMixdown': '5point1'}]}");
    const hb_job_audio_t expected[] = {
        { .track = 0, .bitrate_kbps = 96, .max_channels = 2, .sample_rate = 44100 },
        { .track = 0, .max_channels = 6 },
        { .track = 1, .bitrate_kbps = 96, .max_channels = 2, .sample_rate = 44100 },
    };
    assert_int_equal(job->audio_count, HB_COUNT(expected));
    assert_memory_equal(job->audio, expected, sizeof expected);
    hb_job_close(&job);
}

static void a_quality_on_apples_scale_gives_way_to_the_bit_rate(void **state)
{
    hb_job_t *job = resolve(*state, "{'AudioList': [{'AudioEncoder': 'ca_aac', 'AudioBitrate': 160,"
                                    " 'AudioTrackQualityEnable': true, 'AudioTrackQuality': 91}]}");
    assert_true(!job->audio[0].tuning.by_quality && job->audio[0].bitrate_kbps == 160);
    hb_job_close(&job);
}

static void scan_parameters_need_their_size(void **state)
{
    (void)state;
    hb_error_t error;
    assert_int_equal(hb_preset_scan_params("{}", &(hb_scan_params_t){ 0 }, &error), HB_ERR_INVALID);
}

static void a_bad_setting_is_named_without_a_source(void **state)
{
    (void)state;
    static const refusal_t refusals[] = {
        { "[]", "the preset is not a JSON object" },
        { "{'VideoQualitySlider': 'nan'}", "VideoQualitySlider: \"nan\" is not a number from 0 to 51" },
        { "{'VideoQualitySlider': '1e999'}", "VideoQualitySlider: " },
        { "{'PictureWidth': 10.6}", "PictureWidth: \"10.6\" is not a whole number from 0 to 16384; the nearest is 11" },
        { "{'VideoPreset': 'fastr'}", "VideoPreset: \"fastr\" is not supported; the nearest is faster" },
        { "{'VideoPreset': 3}", "VideoPreset: \"3\" is not supported; choose ultrafast" },
        { "{'VideoEncoder': 'x264_10bit', 'VideoProfile': 'high'}", "VideoProfile: high cannot hold 10 bits" },
        { "{'VideoQualityType': 1, 'VideoTwoPass': 'twice'}", "VideoTwoPass: " },
        { "{'PictureDenoiseFilter': 'bm3d'}", "PictureDenoiseFilter: \"bm3d\" is not supported" },
        { "{'PictureSharpenFilter': 'cas'}", "PictureSharpenFilter: \"cas\" is not supported" },
        { "{'AudioList': [{}, {'AudioEncoder': 'wma'}]}", "AudioList[1].AudioEncoder: \"wma\" is not supported" },
        { CUSTOM("y-size=5:strong"), "PictureSharpenCustom: \"strong\" is not of the form key=value" },
        { "{'PictureRotate': '90'}", "PictureRotate: \"90\" is not of the form key=value; choose angle, hflip or" },
        { CUSTOM("y-strength="), "PictureSharpenCustom: y-strength: \"\" is not a number" },
    };
    for (size_t i = 0; i < HB_COUNT(refusals); i++) {
        unsigned scan_flags;
        hb_error_t error;
        assert_refused(check(refusals[i].json, &scan_flags, &error), &error, &refusals[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_preset_gives_the_defaults),
        cmocka_unit_test(values_are_read_as_people_save_them),
        cmocka_unit_test(only_automatic_crops_need_a_search),
        cmocka_unit_test(unsharp_takes_presets_tunes_and_keys),
        cmocka_unit_test(each_chosen_track_gets_its_outputs),
        cmocka_unit_test(a_quality_on_apples_scale_gives_way_to_the_bit_rate),
        cmocka_unit_test(scan_parameters_need_their_size),
        cmocka_unit_test(a_bad_setting_is_named_without_a_source),
        cmocka_unit_test(only_a_setting_turns_deinterlacing_off),
    };
    return cmocka_run_group_tests(tests, make_title, close_title);
}
