/* A plan's file. One that is accepted has tasks that cover each segment once a pass, and reads back the same. */
#include "libhb/engine/steps/plan.h"
#include "libhb/container/landmarks.h"
#include "libhb/job/json.h"
#include "libhb/job/json_file.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/json_mutator.h"

static void sow(void)
{
    static char folder[] = "/a/.out.mp4.downshift";
    hb_segment_t segments[] = { { .span = { 0, 50 } }, { .span = { 50, 90 } }, { .span = { 90, HB_TIME_END } } };
    hb_job_plan_t plan = { .folder = folder,
                           .encoder_threads = 3,
                           .range.end_us = HB_TIME_END,
                           .length = 120,
                           .landmarks = hb_landmarks_create(),
                           .segments = segments,
                           .segment_count = 3,
                           .shares = (int[]){ 0, 2 },
                           .share_count = 2,
                           .sound_count = 1 };
    hb_error_t error;
    REQUIRE_OK(hb_job_parse("{\"Source\": {\"Path\": \"/a/in.ts\"}, \"Destination\": {\"File\": \"/a/out.mp4\", "
                            "\"Mux\": \"av_mp4\"}, \"Audio\": {\"AudioList\": [{\"Track\": 0}]}, "
                            "\"Video\": {\"Encoder\": \"x264\", \"Bitrate\": 900, \"TwoPass\": true}}",
                            &plan.job, &error),
               &error);
    REQUIRE(plan.landmarks && hb_landmarks_note_index_entry(plan.landmarks, 188, 9000));
    char *text = hb_json_dump(hb_plan_json(&plan));
    REQUIRE(text);
    fuzz_seed(text, strlen(text));
    free(text);
    hb_landmarks_close(&plan.landmarks);
    hb_job_close(&plan.job);
    /* A palette of three bytes, and one that lacks them. */
    fuzz_words("AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADAAAAAAAAAAECAw== "
               "AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADAAAAAAAAAA==",
               ' ');
}

static void check_tasks(const hb_job_plan_t *plan)
{
    int covered = 0;
    for (int number = 1; number <= hb_plan_task_count(plan); number++) {
        const hb_task_t task = hb_plan_task(plan, number);
        if (task.kind == HB_TASK_SOUND) {
            REQUIRE(task.first < plan->job->audio_count);
        } else if (task.kind != HB_TASK_WHOLE_JOB) {
            REQUIRE(task.first == covered % plan->segment_count && task.end > task.first);
            REQUIRE(hb_plan_time_of(plan, task.end) >= hb_plan_time_of(plan, task.first));
            covered += task.end - task.first;
        }
    }
    REQUIRE(covered == plan->segment_count * (hb_is_two_pass(plan->job) ? 2 : 1));
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    json_t *root;
    hb_job_plan_t *plan = NULL, *again = NULL;
    if (!fuzz_accepted(hb_json_text_read(input.text, "plan", &root, &error), &error))
        return;
    if (fuzz_accepted(hb_plan_from_json(root, "plan", &plan, &error), &error)) {
        check_tasks(plan);
        json_t *written = hb_plan_json(plan);
        REQUIRE_OK(hb_plan_from_json(written, "plan", &again, &error), &error);
        REQUIRE(hb_plan_task_count(again) == hb_plan_task_count(plan) && again->key == plan->key);
        json_decref(written);
    }
    hb_plan_close(&again);
    hb_plan_close(&plan);
    json_decref(root);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 1000, .takes_json = true)
