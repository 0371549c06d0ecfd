/* Jobs and titles, to and from JSON. */
#include "job_support.h"

#define CROP_SCALE    "{'ID': 14, 'Settings': {'width': 640, 'height': '360', 'crop-top': '3'}}"
#define FILTERS(list) "{'Filters': {'FilterList': [" list "]}}"

/* The smallest job, with `changes` merged into it. */
static hb_status_t parse_with(const char *changes, hb_job_t **job, hb_error_t *error)
{
    json_t *root = load("{'Source': {'Path': 'in'}, 'Destination': {'File': 'out', 'Mux': 'm4v'},"
                        " 'Video': {'Encoder': 'x264'}, 'Filters': {'FilterList': [" CROP_SCALE "]}}");
    json_t *patch = load(changes);
    json_object_update_recursive(root, patch);
    json_decref(patch);
    return parse(root, job, error);
}

static hb_job_t *job_with(const char *changes)
{
    hb_job_t *job = NULL;
    hb_error_t error;
    if (parse_with(changes, &job, &error) != HB_OK)
        fail_msg("%s", error.message);
    return job;
}

static void a_job_in_handbrakes_manner_is_read(void **state)
{
    (void)state;
    hb_job_t *job = job_with(
        "{'Source': {'Range': {'Type': 'chapter', 'Start': 1, 'End': 2}}, 'Metadata': {},"
        " 'Destination': {'Mux': 2097152, 'ChapterMarkers': false, 'ChapterList': [{}, {}]},"
        " 'Video': {'Encoder': 541065219, 'Quality': 20, 'Bitrate': 700, 'Level': 'auto', 'Tune': '', 'QSV': {}},"
        " 'Audio': {'AudioList': [{'Track': 1, 'Encoder': 65536, 'Quality': -3.0, 'Gain': 0.0, 'Mixdown': 'dpl2'}]},"
        " 'Subtitle': {'Search': {'Enable': false, 'Burn': true}, 'SubtitleList': []}}");
    assert_true(job->range.start_us == 0 && job->range.end_us == HB_TIME_END);
    assert_int_equal(job->mux, HB_MUX_MKV);
    assert_true(job->picture.width == 640 && job->picture.height == 360 && job->picture.crop.top == 3);
    assert_true(job->video.encoder->depth == 10 && job->video.bitrate_kbps == 700 && !job->video.level &&
                !job->video.tune);
    assert_true(job->audio_count == 1 && job->audio[0].track == 1 && job->audio[0].max_channels == 2);
    assert_true(job->chapters.first == 0 && job->chapters.last == 0 && !job->picture.deinterlace);
    hb_job_close(&job);
}

static void every_setting_survives_a_copy_and_json(void **state)
{
    (void)state;
    static const char whole[] =
        "{'SequenceID': 0, 'PAR': {'Num': 4, 'Den': 3},"
        " 'Downshift': {'Version': 1, 'Backend': 'opencl', 'OpenCLDevice': 2, 'Scaler': 'spline36',"
        "  'Deinterlace': true, 'Strict': true, 'HardwareDecode': 'nvdec', 'Segments': false, 'Parallel': 3,"
        "  'Resume': false, 'WorkDir': 'scratch'}, 'Metadata': {'Name': 'Holiday', 'show': 'Ours'},"
        " 'Source': {'Path': [97, 255], 'Title': 1, 'Range': {'Type': 'time', 'Start': 90001, 'End': 270000}},"
        " 'Destination': {'File': 'out', 'Mux': 'av_mkv', 'ChapterMarkers': true,"
        "  'ChapterList': [{}, {'Name': 'Two'}], 'Mp4Options': {'Mp4Optimize': true, 'IpodAtom': true},"
        "  'AlignAVStart': true, 'InlineParameterSets': true},"
        " 'Video': {'Encoder': 'x264', 'Quality': 20.3, 'Preset': 'slow', 'Tune': 'film', 'Profile': 'main',"
        "  'Level': '3.1', 'Options': 'ref=2', 'ColorPrimaries': 5, 'ColorTransfer': 1, 'ColorMatrix': 6,"
        "  'ColorRange': 2, 'ChromaLocation': 3},"
        " 'Audio': {'CopyMask': ['copy:aac', 'copy:dts'], 'FallbackEncoder': 'opus', 'AudioList': ["
        "  {'Track': 1, 'Encoder': 'mp3', 'Bitrate': 64, 'Mixdown': 'dpl1', 'Samplerate': 32000, 'Gain': -2.5,"
        "   'Name': 'Commentary', 'KeepName': false, 'AutomaticName': 'all', 'Quality': 2.5,"
        "   'CompressionLevel': 7.0, 'DRC': 1.5, 'NormalizeMixLevel': false, 'DitherMethod': 'auto'},"
        "  {'Track': 0, 'Encoder': 'copy', 'FallbackEncoder': 'opus', 'Bitrate': 0, 'Mixdown': '5point1',"
        "   'Samplerate': 0, 'Gain': 0.0, 'Quality': -3.0, 'CompressionLevel': -1.0, 'DRC': 0.0,"
        "   'NormalizeMixLevel': true, 'DitherMethod': 'auto'}]},"
        " 'Subtitle': {'Search': {'Enable': true, 'Burn': false, 'Default': true, 'Forced': true}, 'KeepDefault': true,"
        "  'SubtitleList': ["
        "  {'Track': 1, 'Burn': true, 'Default': false, 'Forced': true, 'Name': 'Signs', 'KeepName': false},"
        "  {'Burn': false, 'Default': true, 'Forced': false, 'Offset': -20,"
        "   'Import': {'Filename': [255], 'Format': 'SRT', 'Codeset': 'CP1251', 'Language': 'rus'}}]},"
        " 'Filters': {'FilterList': [{'ID': 7, 'Settings': {'mode': 2, 'rate': '30000/1001'}},"
        "  {'ID': 14, 'Settings': {'width': 64, 'height': 48,"
        "   'crop-top': 1, 'crop-bottom': 2, 'crop-left': 3, 'crop-right': 4}},"
        "  {'ID': 16, 'Settings': {'y-strength': 0.05, 'y-size-x': 3, 'y-size-y': 5,"
        "   'cb-strength': 1.35, 'cb-size': 9, 'cr-strength': 0.0, 'cr-size': 11}}]}}";

    hb_job_t *job = job_with(whole), *copy = NULL;
    hb_error_t error;
    assert_string_equal(job->source, "a\xff");
    assert_true(job->range.start_us == 1000011 && job->range.end_us == 3000000);
    assert_int_equal(hb_job_copy(job, &copy, &error), HB_OK);
    hb_job_close(&job);

    char *written = hb_job_json(copy), *expected = hb_json_dump(load(whole));
    assert_string_equal(written, expected);
    free(written);
    free(expected);
    hb_job_close(&copy);
}

static void what_cannot_be_done_is_refused_by_name(void **state)
{
    (void)state;
    static const refusal_t refusals[] = {
        { "{'Downshift': {'Version': 2, 'New': 1}, 'Video': 0}", "Downshift.Version: this job has format 2" },
        { "{'Downshift': {'Scalar': 'lanczos'}}", "Downshift.Scalar: unknown key; the nearest is Scaler" },
        { "{'Destination': {'File': ''}}", "Destination.File: a file name is required" },
        { "{'Destination': {'File': [97, 0]}}", "Destination.File: " },
        { "{'Destination': {'Mux': 'av_webm'}}", "Video.Encoder: WebM cannot hold x264" },
        { "{'Source': {'Range': {'Type': 'preview', 'Start': 11}}}", "Source.Range.Start: " },
        { "{'Source': {'Range': {'Start': 9, 'End': 9}}}", "Source.Range.End: the range is empty" },
        { "{'Source': {'Range': {'Type': 'chapter', 'Start': 2, 'End': 1}}}", "Source.Range.End: the range is empty" },
        { "{'Video': 'x264'}", "Video: this must be an object" },
        { "{'Video': {'Encoder': 'theora'}}", "Video.Encoder: \"theora\" is not supported" },
        { "{'Video': {'Bitrate': 500, 'TwoPass': 3}}", "Video.TwoPass: " },
        { "{'Audio': {'AudioList': [{'Track': 0, 'DRC': 5}]}}", "Audio.AudioList[0].DRC: " },
        { "{'Subtitle': {'SubtitleList': [{'Track': 0, 'Burn': true}, {'Track': 1, 'Burn': true}]}}",
          "Subtitle.SubtitleList[1].Burn: only one" },
        { FILTERS(CROP_SCALE ", {'ID': 5}, {'ID': 6}"), "Filters.FilterList: a job can have only one of" },
        { FILTERS(CROP_SCALE ", {'ID': 99}"), "Filters.FilterList[1].ID: there is no filter 99" },
        { FILTERS(CROP_SCALE "," CROP_SCALE), "Filters.FilterList[1].ID: this filter is listed twice" },
        { FILTERS("{'ID': 7, 'Settings': {'mode': 3}}"), "Filters.FilterList[0].Settings.mode: " },
        { FILTERS("{'ID': 11}, {'ID': 21, 'Settings': {'crop-top': 0}}"),
          "Filters.FilterList[1].ID: crop and scale is 21" },
        { FILTERS("{'ID': 14, 'Settings': {'width': 33}}"), "Filters.FilterList[0].Settings.width: 33 is odd" },
    };
    for (size_t i = 0; i < HB_COUNT(refusals); i++) {
        hb_job_t *job = NULL;
        hb_error_t error;
        assert_refused(parse_with(refusals[i].json, &job, &error), &error, &refusals[i]);
        assert_null(job);
    }
}

static char *video_key_with(const char *changes)
{
    hb_job_t *job = job_with(changes);
    char *key = hb_job_video_key(job);
    hb_job_close(&job);
    return key;
}

static void the_video_key_follows_only_what_decides_the_video(void **state)
{
    (void)state;
    static const struct {
        const char *changes;
        bool matters;
    } cases[] = {
        { "{'Source': {'Path': 'moved'}, 'Destination': {'File': 'new', 'Mux': 'mkv'}}", false },
        { "{'Destination': {'ChapterList': [{'Name': 'a'}], 'Options': {'Optimize': true}}}", false },
        { "{'Downshift': {'Backend': 'c', 'HardwareDecode': 'off', 'Parallel': 2, 'WorkDir': 'a', 'Strict': 1}}",
          false },
        { "{'Audio': {'AudioList': [{'Track': 0}]}, 'Metadata': {'Name': 'a'}}", false },
        { "{'Video': {'Quality': '22', 'Preset': 'Medium', 'TwoPass': true}}", false },
        { "{'Video': {'Quality': 22.5}}", true },
        { "{'Video': {'ColorRange': 2}}", true },
        { "{'Source': {'Range': {'Start': 1}}}", true },
        { "{'Source': {'Range': {'Type': 'frame', 'End': 9}}}", true },
        { "{'Source': {'Range': {'Type': 'chapter', 'Start': 2}}}", true },
        { "{'Destination': {'ChapterMarkers': true}}", true },
        { "{'Downshift': {'Scaler': 'lanczos'}}", true },
        { "{'Downshift': {'Deinterlace': true}}", true },
        { "{'PAR': {'Num': 2}}", true },
        { "{'Subtitle': {'SubtitleList': [{'Track': 0, 'Burn': true}]}}", true },
        { FILTERS(CROP_SCALE ", {'ID': 7, 'Settings': {'mode': 1}}"), true },
        { FILTERS(CROP_SCALE ", {'ID': 16}"), true },
    };
    char *plain = video_key_with("{}");
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        char *key = video_key_with(cases[i].changes);
        if ((strcmp(key, plain) != 0) != cases[i].matters)
            fail_msg("%s gave %s", cases[i].changes, key);
        free(key);
    }
    free(plain);
}

static void broken_json_is_located(void **state)
{
    (void)state;
    static const refusal_t broken = { "{\n  \"Source\": ,\n}", "the job is not JSON: line 2, column 13" };
    hb_job_t *job = NULL;
    hb_error_t error;
    assert_refused(hb_job_parse(broken.json, &job, &error), &error, &broken);
}

static void a_job_must_suit_its_source(void **state)
{
    static const refusal_t refusals[] = {
        { "{'Audio': {'AudioList': [{'Track': 1}, {'Track': 2}]}}", "Audio.AudioList[1].Track: there is no track 2" },
        { "{'Subtitle': {'SubtitleList': [{'Track': 2}]}}", "Subtitle.SubtitleList[0].Track: there is no track 2" },
        { "{'Source': {'Range': {'Type': 'chapter', 'End': 4}}}", "Source.Range: there is no chapter 4" },
        { "{'Source': {'Range': {'Start': 900000}}}", "Source.Range.Start: 10.000 s is past the end" },
        { FILTERS("{'ID': 14, 'Settings': {'width': 32, 'height': 32, 'crop-left': 1280}}"), "a crop of 1280 and 0" },
    };
    hb_error_t error;
    for (size_t i = 0; i < HB_COUNT(refusals); i++) {
        hb_job_t *job = job_with(refusals[i].json);
        assert_refused(hb_job_check_against(job, *state, &error), &error, &refusals[i]);
        hb_job_close(&job);
    }
    hb_job_t *job = job_with("{'Audio': {'AudioList': [{'Track': 1}]}}");
    assert_int_equal(hb_job_check_against(job, *state, &error), HB_OK);
    hb_job_close(&job);
}

static void a_title_outlives_one_reference_and_describes_itself(void **state)
{
    hb_title_t *reference = hb_title_ref(*state);
    hb_title_close(&reference);
    assert_null(reference);

    char *text = hb_title_describe(*state, false);
    json_t *root = json_loads(text, 0, NULL);
    json_t *expected = load("{'Name': 'caf?', 'Crop': [60, 60, 0, 0], 'FrameRate': {'Num': 27000000, 'Den': 1080000},"
                            " 'Duration': {'Hours': 0, 'Minutes': 0, 'Seconds': 10, 'Ticks': 900000},"
                            " 'Metadata': {'Name': 'Holiday', 'show': 'Ours'}, 'InterlaceDetected': false,"
                            " 'Geometry': {'Width': 1280, 'Height': 720, 'PAR': {'Num': 1, 'Den': 1}}}");
    for (void *at = json_object_iter(expected); at; at = json_object_iter_next(expected, at))
        assert_true(json_equal(json_object_get(root, json_object_iter_key(at)), json_object_iter_value(at)));
    assert_int_equal(json_array_size(json_object_get(root, "AudioList")), 2);
    const json_t *subtitle = json_array_get(json_object_get(root, "SubtitleList"), 1);
    assert_string_equal(json_string_value(json_object_get(subtitle, "Language")), "German [none]");
    const json_t *chapter = json_array_get(json_object_get(root, "ChapterList"), 2);
    assert_string_equal(json_string_value(json_object_get(chapter, "Name")), "Chapter 3");
    assert_int_equal(json_integer_value(json_object_get(json_object_get(chapter, "Duration"), "Ticks")), 180000);
    json_decref(expected);
    json_decref(root);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_in_handbrakes_manner_is_read),
        cmocka_unit_test(every_setting_survives_a_copy_and_json),
        cmocka_unit_test(what_cannot_be_done_is_refused_by_name),
        cmocka_unit_test(the_video_key_follows_only_what_decides_the_video),
        cmocka_unit_test(broken_json_is_located),
        cmocka_unit_test(a_job_must_suit_its_source),
        cmocka_unit_test(a_title_outlives_one_reference_and_describes_itself),
    };
    return cmocka_run_group_tests(tests, make_title, close_title);
}
