/* A front-end written for HandBrake's calls: scans, queues, control, state and previews, on several handles at once. */
#include "test/unit/client_support.h"

#include <fcntl.h>
#include <jansson.h>
#include <malloc.h>
#include <semaphore.h>

static const char quick[] = "{ \"VideoPreset\": \"ultrafast\" }";

/* What the state callback has heard. It is read once `done` has been posted. */
typedef struct listener {
    hb_handle_t *h;
    sem_t done;
    char outcomes[4096]; /* "SEQUENCE_ID:CODE " for each job. */
    hb_error_code code;
    char message[1024];
} listener_t;

static void listen(void *opaque, const hb_state_t *state, const hb_outcome_t *outcome)
{
    listener_t *self = opaque;
    if (!outcome)
        return;
    if (state->state == HB_STATE_SCANDONE || state->state == HB_STATE_WORKDONE) {
        self->code = outcome->code;
        snprintf(self->message, sizeof self->message, "%s", outcome->message);
        sem_post(&self->done);
        return;
    }
    const size_t length = strlen(self->outcomes);
    snprintf(self->outcomes + length, sizeof self->outcomes - length, "%d:%d ", state->sequence_id, outcome->code);
}

static hb_error_code wait_for(listener_t *listener)
{
    sem_wait(&listener->done);
    return listener->code;
}

static hb_handle_t *open_scanned(listener_t *listener, const char *path, hb_error_code expected)
{
    *listener = (listener_t){ .h = hb_init(0) };
    assert_non_null(listener->h);
    sem_init(&listener->done, 0, 0);
    hb_set_state_callback(listener->h, listen, listener);
    hb_scan(listener->h, path, 0, 4, 1, 0);
    assert_int_equal(wait_for(listener), expected);
    return listener->h;
}

/* Consumes `text`. */
static json_t *parsed(char *text)
{
    assert_non_null(text);
    json_t *json = json_loads(text, 0, NULL);
    free(text);
    assert_non_null(json);
    return json;
}

static int add(hb_handle_t *h, const char *preset, const char *destination)
{
    json_t *job = parsed(hb_preset_job_init_json(h, 1, preset));
    json_object_set_new(json_object_get(job, "Destination"), "File", json_string(destination));
    char *text = json_dumps(job, 0);
    const int sequence_id = hb_add_json(h, text);
    free(text);
    json_decref(job);
    return sequence_id;
}

static int state_of(hb_handle_t *h)
{
    hb_state_t state;
    hb_get_state2(h, &state);
    return state.state;
}

static void assert_error_has(hb_handle_t *h, const char *part)
{
    char *message = hb_get_error(h);
    assert_non_null(message);
    if (!strstr(message, part))
        fail_msg("\"%s\" lacks \"%s\"", message, part);
    free(message);
}

static void polling_sees_each_end_once(void **unused)
{
    (void)unused;
    hb_handle_t *h = hb_init(0);
    assert_int_equal(state_of(h), HB_STATE_IDLE);
    hb_scan(h, SOURCE, 1, 10, 0, 0);
    while (state_of(h) == HB_STATE_SCANNING)
        usleep(1000);
    hb_state_t state;
    hb_get_state(h, &state);
    assert_int_equal(state.state, HB_STATE_SCANDONE);
    assert_int_equal(state_of(h), HB_STATE_IDLE);

    assert_int_equal(add(h, quick, "out.mp4"), 1);
    hb_start(h);
    while (state_of(h) == HB_STATE_WORKING)
        usleep(1000);
    json_t *done = parsed(hb_get_state_json(h));
    json_t *expected = json_pack("{ss s{si si}}", "State", "WORKDONE", "WorkDone", "Error", 0, "SequenceID", 1);
    assert_true(json_equal(done, expected));
    assert_int_equal(state_of(h), HB_STATE_IDLE);
    assert_int_equal(access("out.mp4", R_OK), 0);
    assert_null(hb_get_error(h));

    json_decref(done);
    json_decref(expected);
    hb_close(&h);
    assert_null(h);
}

static void folder_has_a_title_for_each_video(void **unused)
{
    (void)unused;
    assert_int_equal(close(creat("a.txt", 0600)), 0);
    assert_int_equal(symlink(SOURCE, "z.y4m"), 0);
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, ".", HB_ERROR_NONE);

    json_t *set = parsed(hb_get_title_set_json(h)), *last = parsed(hb_title_to_json(h, 3));
    assert_int_equal(json_array_size(json_object_get(set, "TitleList")), 2);
    assert_true(json_equal(json_array_get(json_object_get(set, "TitleList"), 1), last));
    assert_string_equal(json_string_value(json_object_get(last, "Name")), "z");
    assert_int_equal(hb_list_count(hb_get_title_set(h)->list_title), 2);
    assert_true(hb_title_seconds(hb_list_item(hb_get_titles(h), 1)) == (double)FRAMES / RATE);
    assert_null(hb_list_item(hb_get_titles(h), 2));
    assert_null(hb_job_init_json(h, 1));
    assert_error_has(h, "no title 1");

    hb_scan(h, ".", 0, 4, 1, 5 * UINT64_C(90000));
    assert_int_equal(wait_for(&listener), HB_ERROR_WRONG_INPUT);
    assert_int_equal(hb_list_count(hb_get_titles(h)), 0);
    json_decref(set);
    json_decref(last);
    hb_close(&h);
}

static char handled[1024];

static void handle_error(const char *message)
{
    snprintf(handled, sizeof handled, "%s", message);
}

static void failures_give_their_reasons(void **unused)
{
    (void)unused;
    hb_register_error_handler(handle_error);
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, "missing.mp4", HB_ERROR_WRONG_INPUT);
    assert_non_null(strstr(listener.message, "missing.mp4"));
    assert_string_equal(handled, listener.message);

    assert_int_equal(hb_add_json(h, "{"), -1);
    assert_error_has(h, "not JSON");
    assert_null(hb_title_to_json(h, 9));
    hb_start(h);
    assert_int_equal(wait_for(&listener), HB_ERROR_WRONG_INPUT);
    assert_non_null(strstr(listener.message, "not JSON"));
    hb_close(&h);
    hb_global_close();
}

static void queue_goes_on_after_a_failure(void **unused)
{
    (void)unused;
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, SOURCE, HB_ERROR_NONE);
    add(h, quick, "no/such/folder.mp4");
    add(h, quick, "removed.mp4");
    assert_int_equal(add(h, quick, "last.mp4"), 3);
    hb_rem(h, hb_job(h, 1));
    assert_int_equal(hb_count(h), 2);
    assert_null(hb_job(h, 2));

    hb_start(h);
    assert_int_equal(wait_for(&listener), HB_ERROR_INIT);
    assert_string_equal(listener.outcomes, "1:3 3:0 ");
    assert_error_has(h, "no/such");
    assert_int_equal(access("last.mp4", R_OK), 0);
    assert_int_not_equal(access("removed.mp4", R_OK), 0);
    hb_close(&h);
}

static void paused_job_can_be_stopped_and_the_rest_stay(void **unused)
{
    (void)unused;
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, SOURCE, HB_ERROR_NONE);
    add(h, slow, "slow.mp4");
    add(h, quick, "next.mp4");
    hb_start(h);
    while (hb_count(h) == 2)
        usleep(1000);
    hb_pause(h);
    assert_int_equal(state_of(h), HB_STATE_PAUSED);
    hb_stop(h);
    assert_int_equal(wait_for(&listener), HB_ERROR_CANCELED);
    assert_int_not_equal(access("slow.mp4", R_OK), 0);
    assert_int_equal(hb_count(h), 1);

    hb_start(h);
    assert_int_equal(wait_for(&listener), HB_ERROR_NONE);
    assert_string_equal(listener.outcomes, "1:1 2:0 ");
    hb_close(&h);
}

static struct {
    sem_t reached, opened;
    const char *awaited;
    bool saw_plan;
} gate;

/* Holds the thread that logs the awaited words, once. */
static void hold_at_gate(void *unused, hb_log_level_t level, const char *message)
{
    (void)unused;
    (void)level;
    gate.saw_plan |= strstr(message, "out.mp4") != NULL;
    if (gate.awaited && strstr(message, gate.awaited)) {
        gate.awaited = NULL;
        sem_post(&gate.reached);
        sem_wait(&gate.opened);
    }
}

/* Returns while the job is starting, at the end of its survey of the fields. */
static void start_and_hold(hb_handle_t *h)
{
    add(h, "{ \"PictureDeinterlaceFilter\": \"decomb\", \"PictureCombDetectPreset\": \"default\" }", "out.mp4");
    add(h, quick, "next.mp4");
    sem_init(&gate.reached, 0, 0);
    sem_init(&gate.opened, 0, 0);
    gate.awaited = "sampled frames";
    gate.saw_plan = false;
    hb_log_set_callback(hold_at_gate, NULL, HB_LOG_VERBOSE);
    hb_start(h);
    sem_wait(&gate.reached);
}

static void stop_ends_a_job_that_is_starting(void **unused)
{
    (void)unused;
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, SOURCE, HB_ERROR_NONE);
    start_and_hold(h);
    hb_stop(h);
    sem_post(&gate.opened);
    assert_int_equal(wait_for(&listener), HB_ERROR_CANCELED);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    assert_false(gate.saw_plan);
    hb_close(&h);
}

static void pause_holds_a_start_that_waits_for_a_stop(void **unused)
{
    (void)unused;
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, SOURCE, HB_ERROR_NONE);
    start_and_hold(h);
    hb_stop(h);
    hb_start(h);
    hb_pause(h);
    sem_post(&gate.opened);
    assert_int_equal(wait_for(&listener), HB_ERROR_CANCELED);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    assert_int_equal(state_of(h), HB_STATE_PAUSED);
    assert_int_equal(hb_count(h), 1);
    hb_resume(h);
    assert_int_equal(wait_for(&listener), HB_ERROR_NONE);
    hb_close(&h);
}

static void job_that_has_run_can_be_read_but_not_removed(void **unused)
{
    (void)unused;
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, SOURCE, HB_ERROR_NONE);
    add(h, quick, "out.mp4");
    hb_job_t *job = hb_job(h, 0);
    hb_start(h);
    assert_int_equal(wait_for(&listener), HB_ERROR_NONE);
    add(h, quick, "next.mp4");
    hb_rem(h, job);
    assert_int_equal(hb_count(h), 1);
    char *text = hb_job_json(job);
    assert_non_null(strstr(text, "out.mp4"));
    free(text);
    hb_close(&h);
}

static void pause_the_run_once(void *opaque, const hb_progress_t *progress)
{
    hb_run_t *const *run = opaque;
    if (progress->frames == 0)
        hb_run_pause(*run);
}

/* The pause comes before any stage has started, so not one frame may be encoded. */
static void paused_run_does_nothing_until_resumed(void **state)
{
    const fixture_t *fixture = *state;
    hb_error_t error;
    char *text;
    assert_status(hb_job_resolve(fixture->title, quick, &text, &error), HB_OK, error);
    json_t *json = parsed(text);
    json_object_set_new(json_object_get(json, "Destination"), "File", json_string("out.mp4"));
    text = json_dumps(json, 0);
    hb_job_t *job;
    assert_status(hb_job_parse(text, &job, &error), HB_OK, error);
    free(text);
    json_decref(json);

    hb_run_t *stopped, *resumed;
    hb_run_params_t params = { .size = sizeof params,
                               .job = job,
                               .title = fixture->title,
                               .on_progress = pause_the_run_once,
                               .opaque = (void *)&stopped };
    assert_status(hb_run_start(&params, &stopped, &error), HB_OK, error);
    usleep(300000);
    hb_run_cancel(stopped);
    assert_status(hb_run_wait(stopped, &error), HB_ERR_CANCELED, error);
    json = parsed(hb_run_stats_json(stopped));
    assert_int_equal(json_integer_value(json_object_get(json, "Frames")), 0);
    json_decref(json);
    hb_run_close(&stopped);

    params.on_progress = NULL;
    assert_status(hb_run_start(&params, &resumed, &error), HB_OK, error);
    hb_run_pause(resumed);
    usleep(20000);
    hb_run_resume(resumed);
    assert_status(hb_run_wait(resumed, &error), HB_OK, error);
    json = parsed(hb_run_stats_json(resumed));
    assert_int_equal(json_integer_value(json_object_get(json, "Frames")), FRAMES);
    json_decref(json);
    hb_run_close(&resumed);
    hb_job_close(&job);
}

static void assert_preview_is_frame(hb_handle_t *h, int picture, const char *job, int frame)
{
    hb_image_t *image = hb_get_preview3_json(h, picture, job);
    assert_non_null(image);
    assert_int_equal(image->width, SIZE);
    assert_int_equal(image->height, SIZE);
    const uint8_t *pixel =
        image->plane[0].data + (ptrdiff_t)(SIZE - 1) * image->plane[0].stride + (ptrdiff_t)4 * (SIZE - 1);
    const int gray = ((FIRST_LEVEL + frame - 16) * 255 + 219 / 2) / 219;
    assert_memory_equal(pixel, ((uint8_t[]){ gray, gray, gray, 255 }), 4);
    hb_image_close(&image);
}

static void handles_work_and_preview_at_once(void **unused)
{
    (void)unused;
    listener_t listeners[3];
    for (int i = 0; i < 3; i++) {
        hb_handle_t *h = open_scanned(&listeners[i], SOURCE, HB_ERROR_NONE);
        add(h, quick, (char[]){ (char)('a' + i), 0 });
    }
    for (int i = 0; i < 3; i++)
        hb_start(listeners[i].h);

    /* Stored at half its width, with pixels to make up for that. */
    hb_handle_t *h = listeners[0].h;
    char *job = hb_preset_job_init_json(h, 1, "{ \"PictureForceWidth\": 32 }");
    assert_preview_is_frame(h, 3, job, 80);
    assert_preview_is_frame(h, 0, job, 20);
    assert_null(hb_get_preview3_json(h, 4, job));
    assert_error_has(h, "no preview 4");
    free(job);

    for (int i = 0; i < 3; i++) {
        assert_int_equal(wait_for(&listeners[i]), HB_ERROR_NONE);
        assert_int_equal(access((char[]){ (char)('a' + i), 0 }, R_OK), 0);
        hb_close(&listeners[i].h);
    }
}

static void closing_ends_the_work_and_leaves_nothing(void **state)
{
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, SOURCE, HB_ERROR_NONE);
    add(h, slow, "slow.mp4");
    add(h, quick, "never.mp4");
    hb_start(h);
    hb_scan(h, SOURCE, 0, 100, 0, 0);
    hb_close(&h);
    assert_int_equal(remove_files(*state), 1);
}

static bool cancels_after(void *opaque)
{
    int *calls_left = opaque;
    return (*calls_left)-- <= 0;
}

static void canceled_previewer_is_still_right(void **state)
{
    const fixture_t *fixture = *state;
    hb_error_t error;
    char *job;
    assert_status(hb_job_resolve(fixture->title, "{ \"PictureDenoiseFilter\": \"hqdn3d\" }", &job, &error), HB_OK,
                  error);
    hb_previewer_t *previewer;
    assert_status(hb_previewer_open(fixture->title, &previewer, &error), HB_OK, error);

    hb_status_t status = HB_ERR_CANCELED;
    hb_preview_t *preview;
    for (int patience = 0; status == HB_ERR_CANCELED; patience++) {
        int calls_left = patience;
        const hb_preview_params_t params = { .size = sizeof params,
                                             .job_json = job,
                                             .time_us = 3010000,
                                             .is_canceled = cancels_after,
                                             .opaque = &calls_left };
        status = hb_previewer_render(previewer, &params, &preview, &error);
        assert_true(patience > 0 || (status == HB_ERR_CANCELED && !preview));
    }
    hb_previewer_close(&previewer);
    assert_int_equal(status, HB_OK);
    assert_int_equal(preview->time_us, 3000000);
    assert_int_equal(preview->duration_us, 1000000 / RATE);
    hb_preview_close(&preview);
    free(job);
}

/* The survey is the only work that logs this. */
static void count_sampled_frames(void *frames, hb_log_level_t level, const char *message)
{
    (void)level;
    if (strstr(message, "sampled frames"))
        *(long *)frames = strtol(message + strlen("of "), NULL, 10);
}

static void survey_for_a_preview_can_be_canceled(void **state)
{
    const fixture_t *fixture = *state;
    hb_error_t error;
    char *job;
    assert_status(hb_job_resolve(fixture->title, "{ \"PictureDetelecine\": \"default\" }", &job, &error), HB_OK, error);
    hb_previewer_t *previewer;
    assert_status(hb_previewer_open(fixture->title, &previewer, &error), HB_OK, error);

    long frames = -1;
    int calls_left = 10;
    hb_log_set_callback(count_sampled_frames, &frames, HB_LOG_DEBUG);
    hb_preview_params_t params = {
        .size = sizeof params, .job_json = job, .is_canceled = cancels_after, .opaque = &calls_left
    };
    hb_preview_t *preview;
    assert_status(hb_previewer_render(previewer, &params, &preview, &error), HB_ERR_CANCELED, error);
    assert_in_range(frames, 0, 10);

    /* What it saw until then is not taken for the answer. */
    params.is_canceled = NULL;
    assert_status(hb_previewer_render(previewer, &params, &preview, &error), HB_OK, error);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    assert_in_range(frames, 11, 2 * FRAMES);
    hb_preview_close(&preview);
    hb_previewer_close(&previewer);
    free(job);
}

static void previewer_does_not_keep_the_tables_of_every_size(void **state)
{
    const fixture_t *fixture = *state;
    const size_t before = mallinfo2().uordblks + mallinfo2().hblkhd;
    if (before == 0)
        skip(); /* A sanitizer has its own allocator. */
    hb_previewer_t *previewer;
    hb_error_t error;
    assert_status(hb_previewer_open(fixture->title, &previewer, &error), HB_OK, error);
    for (int width = 7800; width < 8000; width += 2) {
        char preset[128], *job;
        snprintf(preset, sizeof preset, "{ \"PictureForceWidth\": %d, \"PictureForceHeight\": 32 }", width);
        assert_status(hb_job_resolve(fixture->title, preset, &job, &error), HB_OK, error);
        const hb_preview_params_t params = { .size = sizeof params, .job_json = job };
        hb_preview_t *preview;
        assert_status(hb_previewer_render(previewer, &params, &preview, &error), HB_OK, error);
        hb_preview_close(&preview);
        free(job);
    }
    assert_in_range(mallinfo2().uordblks + mallinfo2().hblkhd - before, 0, 10 << 20);
    hb_previewer_close(&previewer);
}

static void count_messages(void *count, hb_log_level_t level, const char *message)
{
    (void)level;
    (void)message;
    ++*(int *)count;
}

/* A front-end would take them for the running job's. A seek is logged by a stage's thread. */
static void previews_threads_log_only_for_debugging(void **unused)
{
    (void)unused;
    listener_t listener;
    hb_handle_t *h = open_scanned(&listener, SOURCE, HB_ERROR_NONE);
    char *job = hb_job_init_json(h, 1);
    int count = 0;
    hb_log_set_callback(count_messages, &count, HB_LOG_VERBOSE);
    assert_preview_is_frame(h, 3, job, 80);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    assert_int_equal(count, 0);
    free(job);
    hb_close(&h);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(polling_sees_each_end_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(folder_has_a_title_for_each_video, set_up, tear_down),
        cmocka_unit_test_setup_teardown(failures_give_their_reasons, set_up, tear_down),
        cmocka_unit_test_setup_teardown(queue_goes_on_after_a_failure, set_up, tear_down),
        cmocka_unit_test_setup_teardown(paused_job_can_be_stopped_and_the_rest_stay, set_up, tear_down),
        cmocka_unit_test_setup_teardown(stop_ends_a_job_that_is_starting, set_up, tear_down),
        cmocka_unit_test_setup_teardown(pause_holds_a_start_that_waits_for_a_stop, set_up, tear_down),
        cmocka_unit_test_setup_teardown(job_that_has_run_can_be_read_but_not_removed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(paused_run_does_nothing_until_resumed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(handles_work_and_preview_at_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(closing_ends_the_work_and_leaves_nothing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(canceled_previewer_is_still_right, set_up, tear_down),
        cmocka_unit_test_setup_teardown(survey_for_a_preview_can_be_canceled, set_up, tear_down),
        cmocka_unit_test_setup_teardown(previewer_does_not_keep_the_tables_of_every_size, set_up, tear_down),
        cmocka_unit_test_setup_teardown(previews_threads_log_only_for_debugging, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
