#include "test/fuzz/support/settings.h"

#include "libhb/job/json.h"
#include "test/fuzz/support/fuzz.h"

#include <stdlib.h>

static hb_track_t track_of(enum AVCodecID codec, int channels, const char language[4])
{
    hb_track_t track = { .codec = avcodec_parameters_alloc() };
    REQUIRE(track.codec);
    track.codec->codec_id = codec;
    track.codec->sample_rate = 48000;
    av_channel_layout_default(&track.codec->ch_layout, channels);
    memcpy(track.language, language, sizeof track.language);
    return track;
}

const hb_title_t *settings_title(int index)
{
    static char path[] = "caf\xe9.mkv", name[] = "\xff\x1b[2J\n";
    static hb_track_t audio[2], subtitles[2];
    static hb_chapter_t chapters[] = { { 0, name }, { 4000000, NULL }, { 8000000, NULL } };
    static hb_title_t titles[SETTINGS_TITLE_COUNT] = {
        { .duration_us = 10000000,
          .video = { .width = 1280,
                     .height = 720,
                     .sar = { 1, 1 },
                     .auto_crop = { 60, 60, 0, 0 },
                     .frame_rate = { 25, 1 } },
          .audio = audio,
          .audio_count = HB_COUNT(audio),
          .subtitles = subtitles,
          .subtitle_count = HB_COUNT(subtitles),
          .chapters = chapters,
          .chapter_count = HB_COUNT(chapters) },
        { .video = { .width = 3, .height = 8191, .sar = { 65535, 2 }, .frame_rate = { 1000, 1 } } },
        { .duration_us = 1, .video = { .width = 719, .height = 1, .sar = { 10, 11 }, .frame_rate = { 1, 60 } } },
    };
    if (!titles[0].path) {
        audio[0] = track_of(AV_CODEC_ID_AC3, 6, "eng");
        audio[1] = track_of(AV_CODEC_ID_AAC, 1, "fra");
        subtitles[0] = track_of(AV_CODEC_ID_SUBRIP, 0, "eng");
        subtitles[1] = track_of(AV_CODEC_ID_HDMV_PGS_SUBTITLE, 0, "und");
        audio[0].name = subtitles[0].name = name;
        av_dict_set(&titles[0].metadata, "title", name, 0);
        for (hb_title_t *title = titles; title < titles + HB_COUNT(titles); title++) {
            title->path = path;
            title->container = "matroska";
            title->video.track = track_of(AV_CODEC_ID_H264, 0, "und");
        }
    }
    return &titles[index];
}

void settings_require_round_trip(const hb_job_t *job)
{
    hb_error_t error;
    hb_job_t *again, *copy;
    char *first = hb_job_json(job);
    REQUIRE(first);
    REQUIRE_OK(hb_job_parse(first, &again, &error), &error);
    REQUIRE_OK(hb_job_copy(again, &copy, &error), &error);
    hb_job_close(&again);
    char *second = hb_job_json(copy);
    fuzz_require_same(first, second);
    hb_job_close(&copy);
    free(first);
    free(second);
}

char *settings_resolve(const char *preset_json, const hb_title_t *title)
{
    hb_error_t error;
    char *resolved;
    if (!fuzz_accepted(hb_job_resolve(title, preset_json, &resolved, &error), &error))
        return NULL;

    json_t *draft = json_loads(resolved, 0, NULL);
    json_object_set_new(json_object_get(draft, "Destination"), "File", json_string("out"));
    char *complete = json_dumps(draft, 0);
    hb_job_t *job;
    REQUIRE(complete);
    REQUIRE_OK(hb_job_parse(complete, &job, &error), &error);
    hb_job_close(&job);
    json_decref(draft);
    free(complete);
    return resolved;
}
