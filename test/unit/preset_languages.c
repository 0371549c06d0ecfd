/* What presets do for a viewer's language: dubs, translations, the foreign audio search and burning in by habit. */
#include "job_support.h"

#define FOREIGN     "'SubtitleAddForeignAudioSearch': true, 'SubtitleBurnBehavior': 'foreign'"
#define ALL         "'SubtitleTrackSelectionBehavior': 'all'"
#define NATIVE(tag) "'DownshiftNativeLanguage': '" tag "'"
#define DUB         "'DownshiftNativeDub': true"

typedef struct choice {
    const char *preset;
    const char *expected; /* The sound, then the subtitles: s is the search, and b, d, f are burn, default, forced. */
} choice_t;

static char *describe_roles(char *at, bool burn, bool is_default, bool forced_only)
{
    return at + sprintf(at, "%s%s%s", burn ? "b" : "", is_default ? "d" : "", forced_only ? "f" : "");
}

static void assert_choices(hb_title_t *title, const choice_t *cases, size_t count)
{
    /* French and English sound; German text and English Blu-ray subtitles. */
    memcpy(title->audio[1].language, "eng", 4);
    memcpy(title->subtitles[1].language, "eng", 4);
    title->subtitles[0].codec->codec_id = AV_CODEC_ID_SUBRIP;
    title->subtitles[1].codec->codec_id = AV_CODEC_ID_HDMV_PGS_SUBTITLE;

    for (const choice_t *each = cases; each < cases + count; each++) {
        hb_job_t *job = resolve(title, each->preset);
        char found[64] = "", *at = found;
        for (int i = 0; i < job->audio_count; i++)
            at += sprintf(at, "%d", job->audio[i].track + 1);
        const hb_subtitle_search_t *search = &job->subtitle_search;
        if (search->on)
            at = describe_roles(at + sprintf(at, " s"), search->burn, search->is_default, search->forced_only);
        for (const hb_job_subtitle_t *one = job->subtitles; one < job->subtitles + job->subtitle_count; one++)
            at = describe_roles(at + sprintf(at, " %d", one->track + 1), one->burn, one->is_default, one->forced_only);
        if (strcmp(found, each->expected) != 0)
            fail_msg("%s chose \"%s\", not \"%s\"", each->preset, found, each->expected);
        hb_job_close(&job);
    }
}

static void foreign_sound_is_dubbed_or_translated(void **state)
{
    static const choice_t cases[] = {
        { "{" NATIVE("fr") "}", "1" },
        { "{" NATIVE("eng") "}", "1 2d" },
        { "{" NATIVE("eng") ", 'DownshiftSubtitleBurned': 'native'}", "1 2b" },
        { "{" NATIVE("eng") ", 'DownshiftSubtitleDefault': 'none'}", "1 2" },
        { "{" NATIVE("eng") ", 'DownshiftSubtitleTracks': 1}", "1 1 2d" },
        { "{" NATIVE("eng") ", " FOREIGN "}", "1 2b" },
        { "{" NATIVE("eng") ", " DUB "}", "2" },
        { "{" NATIVE("eng") ", " DUB ", 'AudioTrackSelectionBehavior': 'all'}", "21" },
        { "{" NATIVE("eng") ", " DUB ", 'DownshiftAudioTracks': 1}", "1 2d" },
        { "{" NATIVE("deu") ", " DUB "}", "1 1d" },
        { "{" NATIVE("jpn") ", " DUB "}", "1" },
        { "{'SubtitleAddForeignAudioSubtitle': true, 'SubtitleLanguageList': ['eng', 'any'], " ALL "}", "1 2d 1" },
        { "{'SubtitleAddForeignAudioSubtitle': true, 'SubtitleLanguageList': ['any']}", "1" },
    };
    assert_choices(*state, cases, HB_COUNT(cases));
}

static void the_search_has_the_roles_asked_for(void **state)
{
    static const choice_t cases[] = {
        { "{" FOREIGN "}", "1 sbf" },
        { "{'SubtitleAddForeignAudioSearch': true}", "1 sdf" },
        { "{" FOREIGN ", 'DownshiftSubtitleBurned': 'none', 'DownshiftSubtitleDefault': 'none'}", "1 sf" },
        { "{" FOREIGN ", 'DownshiftSubtitleTracks': 'none'}", "1" },
        { "{" FOREIGN ", 'DownshiftSubtitleTracks': 2}", "1 sbf 2" },
        { "{'DownshiftSubtitleTracks': [0, 2]}", "1 2" },
        { "{" FOREIGN ", 'SubtitleLanguageList': ['eng']}", "1" },
        { "{" FOREIGN ", 'DownshiftSubtitleTracks': 'scan'}", "1 s" },
        { "{" FOREIGN ", 'DownshiftSrtFiles': 'a', 'DownshiftSrtBurned': 1}", "1 sdf 0b" },
        { "{'DownshiftSubtitleTracks': 'scan'}", "1 s" },
        { "{'DownshiftSubtitleTracks': 'scan', 'DownshiftSubtitleForced': 1, 'DownshiftSubtitleBurned': 1}", "1 sbf" },
        { "{'DownshiftSubtitleTracks': [1, 'scan'], 'DownshiftSubtitleForced': 'scan',"
          " 'DownshiftSubtitleDefault': 'scan'}",
          "1 sdf 1" },
    };
    assert_choices(*state, cases, HB_COUNT(cases));
}

static void habits_burn_one_track_and_give_way(void **state)
{
    static const choice_t cases[] = {
        { "{" ALL ", 'SubtitleBurnBehavior': 'first', 'SubtitleBurnBDSub': true}", "1 1b 2" },
        { "{" ALL ", 'SubtitleBurnBehavior': 'foreign_first', " NATIVE("eng") "}", "1 2b 1" },
        { "{" ALL ", 'SubtitleBurnBDSub': true}", "1 1 2b" },
        { "{" ALL ", 'SubtitleBurnDVDSub': true}", "1 1 2" },
        { "{" ALL ", 'SubtitleBurnBDSub': true, 'DownshiftSubtitleBurned': 'none'}", "1 1 2" },
        { "{" ALL ", 'SubtitleBurnBehavior': 'first', 'DownshiftSrtFiles': 'a', 'DownshiftSrtBurned': 1}", "1 1 2 0b" },
        { "{'DownshiftSubtitleTracks': 2, 'SubtitleBurnBDSub': true, 'SubtitleBurnBehavior': 'first'}", "1 2" },
    };
    assert_choices(*state, cases, HB_COUNT(cases));
}

static void captions_are_added_if_there_are_any(void **state)
{
    hb_title_t *title = *state;
    for (int has_captions = 0; has_captions < 2; has_captions++) {
        title->subtitles[1].codec->codec_id = has_captions ? AV_CODEC_ID_EIA_608 : AV_CODEC_ID_SUBRIP;
        hb_job_t *job = resolve(title, "{'SubtitleAddCC': true}");
        assert_int_equal(job->subtitle_count, has_captions);
        assert_int_equal(job->subtitles[0].track, has_captions);
        hb_job_close(&job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(foreign_sound_is_dubbed_or_translated),
        cmocka_unit_test(the_search_has_the_roles_asked_for),
        cmocka_unit_test(habits_burn_one_track_and_give_way),
        cmocka_unit_test(captions_are_added_if_there_are_any),
    };
    return cmocka_run_group_tests(tests, make_title, close_title);
}
