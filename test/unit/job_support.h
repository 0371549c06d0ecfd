/* Shared by the tests of presets and jobs. JSON here is written with single quotes, to be readable. */
#ifndef TEST_JOB_SUPPORT_H
#define TEST_JOB_SUPPORT_H

#include "libhb/job/json.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A setting that must be refused, and how the message starts. */
typedef struct refusal {
    const char *json, *message;
} refusal_t;

static inline json_t *load(const char *quoted)
{
    char *text = strdup(quoted);
    for (char *c = text; c && *c; c++)
        if (*c == '\'')
            *c = '"';
    json_t *value = json_loads(text, 0, NULL);
    free(text);
    assert_non_null(value);
    return value;
}

/* Consumes `root`. */
static inline hb_status_t parse(json_t *root, hb_job_t **job, hb_error_t *error)
{
    char *text = hb_json_dump(root);
    hb_status_t status = hb_job_parse(text, job, error);
    free(text);
    return status;
}

static inline hb_job_t *resolve(const hb_title_t *title, const char *preset)
{
    hb_error_t error;
    char *text = hb_json_dump(load(preset)), *json = NULL;
    if (hb_job_resolve(title, text, &json, &error) != HB_OK)
        fail_msg("%s", error.message);
    json_t *root = json_loads(json, 0, NULL);
    json_object_set_new(json_object_get(root, "Destination"), "File", json_string("out"));
    free(text);
    free(json);

    hb_job_t *job = NULL;
    if (parse(root, &job, &error) != HB_OK)
        fail_msg("%s", error.message);
    return job;
}

static inline void assert_refused(hb_status_t status, const hb_error_t *error, const refusal_t *refusal)
{
    if (status != HB_ERR_INVALID)
        fail_msg("%s was not refused", refusal->json);
    if (strncmp(error->message, refusal->message, strlen(refusal->message)) != 0)
        fail_msg("%s gave: %s", refusal->json, error->message);
}

/* 1280x720 for ten seconds, with black bars, two tracks each of sound and subtitles, three chapters and tags. */
static inline int make_title(void **state)
{
    hb_title_t *title = malloc(sizeof *title);
    if (!title)
        return -1;
    *title = (hb_title_t){
        .references = 1,
        .path = strdup("clips/caf\xe9.mp4"),
        .container = "mp4",
        .duration_us = 10000000,
        .video = { .track.codec = avcodec_parameters_alloc(),
                   .width = 1280,
                   .height = 720,
                   .sar = { 1, 1 },
                   .auto_crop = { 60, 60, 0, 0 },
                   .loose_crop = { 40, 40, 0, 0 },
                   .frame_rate = { 25, 1 } },
        .audio = calloc(2, sizeof *title->audio),
        .subtitles = calloc(2, sizeof *title->subtitles),
        .chapters = calloc(3, sizeof *title->chapters),
    };
    for (; title->audio && title->audio_count < 2; title->audio_count++)
        title->audio[title->audio_count] = (hb_track_t){ .codec = avcodec_parameters_alloc(), .language = "fra" };
    for (; title->subtitles && title->subtitle_count < 2; title->subtitle_count++)
        title->subtitles[title->subtitle_count] =
            (hb_track_t){ .codec = avcodec_parameters_alloc(), .language = "ger" };
    for (; title->chapters && title->chapter_count < 3; title->chapter_count++)
        title->chapters[title->chapter_count].start_us = title->chapter_count * INT64_C(4000000);
    av_dict_set(&title->metadata, "title", "Holiday", 0);
    av_dict_set(&title->metadata, "show", "Ours", 0);
    *state = title;
    return 0;
}

static inline int close_title(void **state)
{
    hb_title_t *title = *state;
    hb_title_close(&title);
    return 0;
}

#endif
