/* What presets choose from a title: sound, subtitles, a part of its length, and its tags. */
#include "job_support.h"

static void assert_audio(const hb_title_t *title, const char *preset, const char *expected)
{
    hb_job_t *job = resolve(title, preset);
    char found[256] = "";
    for (int i = 0; i < job->audio_count; i++)
        snprintf(found + strlen(found), sizeof found - strlen(found), "%d", job->audio[i].track + 1);
    if (strcmp(found, expected) != 0)
        fail_msg("%s chose %s, not %s", preset, found, expected);
    hb_job_close(&job);
}

static void languages_match_by_any_code_or_name(void **state)
{
    hb_title_t *title = *state;
    memcpy(title->audio[1].language, "ger", 4);
    assert_audio(title, "{'AudioLanguageList': 'de'}", "2");
    assert_audio(title, "{'AudioLanguageList': ['deu']}", "2");
    assert_audio(title, "{'AudioLanguageList': ['de-AT']}", "2");
    assert_audio(title, "{'AudioLanguageList': ['GERMAN', 'fre', 'any']}", "21");
    assert_audio(title, "{'AudioLanguageList': ['ger', 'any'], 'AudioTrackSelectionBehavior': 'all'}", "21");
    assert_audio(title, "{'AudioLanguageList': ['haw'], 'AudioTrackSelectionBehavior': 'all'}", "1");
    assert_audio(title, "{'AudioLanguageList': ['haw'], 'AudioTrackSelectionBehavior': 'none'}", "");

    memcpy(title->audio[1].language, "fra", 4);
    assert_audio(title, "{'AudioLanguageList': ['fr']}", "1");
    assert_audio(title, "{'AudioLanguageList': ['fr'], 'AudioTrackSelectionBehavior': 'all'}", "12");
}

static void numbers_beat_languages(void **state)
{
    assert_audio(*state, "{'DownshiftAudioTracks': [2, 9, 2, 1], 'AudioLanguageList': ['en']}", "221");
    assert_audio(*state, "{'DownshiftAudioTracks': [1, 2], 'DownshiftAudioEncoders': ['none', 'mp3']}", "2");
    assert_audio(*state, "{'DownshiftAudioTracks': 'none'}", "");
}

static void what_is_not_given_suits_the_encoder(void **state)
{
    static const struct {
        const char *preset;
        unsigned copy_mask;
        hb_audio_codec_t codec;
        int bitrate_kbps, max_channels;
    } cases[] = {
        { "{'DownshiftAudioEncoders': 'fdk_aac'}", 0, HB_AUDIO_AAC, 128, 2 },
        { "{'DownshiftAudioMixdowns': 'dpl2'}", 0, HB_AUDIO_AAC, 128, 2 },
        { "{'DownshiftAudioMixdowns': '5point1'}", 0, HB_AUDIO_AAC, 0, 6 },
        { "{'DownshiftAudioEncoders': 'opus'}", 0, HB_AUDIO_OPUS, 0, 2 },
        { "{'DownshiftAudioEncoders': 'opus', 'DownshiftAudioBitrates': 96}", 0, HB_AUDIO_OPUS, 96, 2 },
        { "{'DownshiftAudioEncoders': 'ac3', 'DownshiftAudioTracks': 1}", 0, HB_AUDIO_AC3, 0, 6 },
        { "{'DownshiftAudioEncoders': 'mp3', 'DownshiftAudioMixdowns': '7point1'}", 0, HB_AUDIO_MP3, 0, 2 },
        { "{'DownshiftAudioEncoders': 'copy:dts'}", HB_COPY_DTS, HB_AUDIO_AAC, 0, 8 },
        { "{'DownshiftAudioEncoders': 'copy:dts', 'DownshiftAudioMixdowns': 'mono'}", HB_COPY_DTS, HB_AUDIO_AAC, 0, 1 },
        { "{'DownshiftAudioEncoders': 'copy:ac3', 'AudioEncoderFallback': 'opus'}", HB_COPY_AC3, HB_AUDIO_AC3, 0, 6 },
        { "{'DownshiftAudioEncoders': 'copy:ac3', 'DownshiftAudioFallback': 'opus'}", HB_COPY_AC3, HB_AUDIO_OPUS, 0,
          8 },
        { "{'DownshiftAudioEncoders': 'copy', 'AudioCopyMask': ['copy:ac3']}", HB_COPY_AC3, HB_AUDIO_AAC, 0, 8 },
        { "{'DownshiftAudioEncoders': 'copy', 'AudioCopyMask': ['mp2', 'pcm'], 'AudioEncoderFallback': 'eac3'}",
          HB_COPY_MP2 | HB_COPY_PCM, HB_AUDIO_EAC3, 0, 6 },
        { "{'DownshiftAudioEncoders': 'copy', 'AudioCopyMask': []}", 0, HB_AUDIO_AAC, 0, 8 },
    };
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        hb_job_t *job = resolve(*state, cases[i].preset);
        const hb_job_audio_t *audio = job->audio;
        if (job->audio_count != 1 || audio->copy_mask != cases[i].copy_mask || audio->codec != cases[i].codec ||
            audio->bitrate_kbps != cases[i].bitrate_kbps || audio->max_channels != cases[i].max_channels)
            fail_msg("%s gave %s", cases[i].preset, hb_job_json(job));
        hb_job_close(&job);
    }
}

static void places_count_what_was_listed(void **state)
{
    hb_job_t *job = resolve(*state, "{'DownshiftSubtitleTracks': ['scan', 2, 7, 1], 'DownshiftSubtitleBurned': 4,"
                                    " 'DownshiftSubtitleDefault': 2, 'DownshiftSubtitleForced': [1, 4],"
                                    " 'DownshiftSubtitleNames': ['a', 'b', 'c', '', 'e'],"
                                    " 'DownshiftSsaFiles': ['x.ass'], 'DownshiftSsaOffsets': -40}");
    const hb_job_subtitle_t *found = job->subtitles;
    assert_int_equal(job->subtitle_count, 3);
    assert_true(found[0].track == 1 && !found[0].burn && found[0].is_default && !found[0].forced_only);
    assert_string_equal(found[0].name, "b");
    assert_true(found[1].track == 0 && found[1].burn && !found[1].is_default && found[1].forced_only && !found[1].name);
    assert_true(found[2].track == -1 && found[2].offset_ms == -40 && !found[2].codeset);
    assert_string_equal(found[2].name, "e");
    assert_string_equal(found[2].path, "x.ass");
    assert_string_equal(found[2].language, "und");
    hb_job_close(&job);
}

#define PART(start, length) "{'DownshiftStartAt': [" start "], 'DownshiftStopAt': [" length "]}"

static void a_part_is_given_in_one_unit(void **state)
{
    static const struct {
        const char *preset;
        bool constant_rate;
        hb_time_range_t range;
        hb_count_range_t frames, chapters;
    } cases[] = {
        { PART("'seconds', 1.5", "'pts', 180000"), true, .range = { 1500000, 3500000 } },
        { PART("'frames', 5", "'frame', 10"), false, .range = { 0, HB_TIME_END }, .frames = { 5, 14 } },
        { PART("'seconds', 0", "'frames', 10"), false, .range = { 0, HB_TIME_END }, .frames = { 0, 10 } },
        { PART("'frames', 1", "'duration', 2"), false, .range = { 0, 2000000 } },
        { PART("'seconds', 2", "'frames', 10"), true, .range = { 0, HB_TIME_END }, .frames = { 51, 60 } },
        { PART("'frames', 26", "'seconds', 2"), true, .range = { 0, HB_TIME_END }, .frames = { 26, 75 } },
        { PART("'seconds', 2", "'frames', 10"), false, .range = { 2000000, 2400000 } },
        { PART("'frames', 26", "'seconds', 2"), false, .range = { 1000000, 3000000 } },
        { "{'DownshiftChapters': 2}", true, .range = { 0, HB_TIME_END }, .chapters = { 2, 2 } },
        { "{'DownshiftChapters': [2, 99]}", true, .range = { 0, HB_TIME_END }, .chapters = { 2, 0 } },
        { "{'DownshiftChapters': [1, 3]}", true, .range = { 0, HB_TIME_END } },
        { "{'DownshiftChapters': 1, 'DownshiftChapterNames': 'a'}", true, .range = { 0, HB_TIME_END },
          .chapters = { 0, 1 } },
    };
    hb_title_t *title = *state;
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        title->video.constant_rate = cases[i].constant_rate;
        hb_job_t *job = resolve(title, cases[i].preset);
        assert_memory_equal(&job->range, &cases[i].range, sizeof job->range);
        assert_memory_equal(&job->frames, &cases[i].frames, sizeof job->frames);
        assert_memory_equal(&job->chapters, &cases[i].chapters, sizeof job->chapters);
        hb_job_close(&job);
    }
}

static void tags_are_kept_unless_refused(void **state)
{
    hb_job_t *job = resolve(*state, "{}");
    assert_int_equal(av_dict_count(job->metadata), 2);
    assert_string_equal(av_dict_get(job->metadata, "title", NULL, 0)->value, "Holiday");
    assert_string_equal(av_dict_get(job->metadata, "show", NULL, 0)->value, "Ours");
    hb_job_close(&job);

    job = resolve(*state, "{'MetadataPassthru': false}");
    assert_int_equal(av_dict_count(job->metadata), 0);
    hb_job_close(&job);
}

static void what_the_source_lacks_is_named(void **state)
{
    static const refusal_t refusals[] = {
        { "{'DownshiftAudioTracks': [3, 4]}", "DownshiftAudioTracks: the source has no track 3; its last is 2" },
        { "{'DownshiftChapters': [4, 5]}", "DownshiftChapters: the source has no chapter 4; its last is 3" },
        { "{'DownshiftStartAt': ['seconds', 10]}", "DownshiftStartAt: 10.000 s is past the end" },
        { "{'DownshiftSubtitleTracks': 1, 'DownshiftSubtitleBurned': 1, 'DownshiftSrtFiles': 'a',"
          " 'DownshiftSrtBurned': 1}",
          "2 subtitle tracks are to be burned in" },
    };
    for (size_t i = 0; i < HB_COUNT(refusals); i++) {
        hb_error_t error;
        char *preset = hb_json_dump(load(refusals[i].json)), *job = NULL;
        assert_refused(hb_job_resolve(*state, preset, &job, &error), &error, &refusals[i]);
        free(preset);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(languages_match_by_any_code_or_name), cmocka_unit_test(numbers_beat_languages),
        cmocka_unit_test(what_is_not_given_suits_the_encoder), cmocka_unit_test(places_count_what_was_listed),
        cmocka_unit_test(a_part_is_given_in_one_unit),         cmocka_unit_test(tags_are_kept_unless_refused),
        cmocka_unit_test(what_the_source_lacks_is_named),
    };
    return cmocka_run_group_tests(tests, make_title, close_title);
}
