/* A client of the public API: whole runs, time ranges, cancellation, and several runs at once. */
#include "test/unit/client_support.h"

#include <jansson.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <semaphore.h>

static const char lossless_half_size[] = "{ \"VideoQualitySlider\": 0, \"VideoPreset\": \"ultrafast\","
                                         "  \"PictureForceWidth\": 32, \"PictureForceHeight\": 32 }";

/* A job for the frames from `first` up to `end`. */
static hb_job_t *make_job(const fixture_t *fixture, const char *preset, const char *destination, int first, int end)
{
    hb_error_t error;
    char *text = NULL;
    assert_status(hb_job_resolve(fixture->title, preset, &text, &error), HB_OK, error);
    json_t *json = json_loads(text, 0, NULL);
    free(text);

    json_t *range =
        json_pack("{s:s, s:i, s:i}", "Type", "time", "Start", first * TICKS_PER_FRAME, "End", end * TICKS_PER_FRAME);
    assert_int_equal(json_object_set_new(json_object_get(json, "Source"), "Range", range), 0);
    assert_int_equal(json_object_set_new(json_object_get(json, "Destination"), "File", json_string(destination)), 0);
    text = json_dumps(json, 0);
    json_decref(json);

    hb_job_t *job = NULL;
    assert_status(hb_job_parse(text, &job, &error), HB_OK, error);
    free(text);
    return job;
}

/* Closes the job at once, as the API allows. */
static hb_run_t *start(hb_job_t *job, hb_run_params_t params)
{
    params.size = sizeof params;
    params.job = job;
    hb_run_t *run = NULL;
    hb_error_t error;
    assert_status(hb_run_start(&params, &run, &error), HB_OK, error);
    hb_job_close(&job);
    return run;
}

static hb_run_t *start_lossless(const fixture_t *fixture, const char *destination, int first, int end)
{
    return start(make_job(fixture, lossless_half_size, destination, first, end),
                 (hb_run_params_t){ .title = fixture->title });
}

static hb_run_t *start_slow(const fixture_t *fixture, hb_run_params_t params)
{
    return start(make_job(fixture, slow, "out.mp4", 0, FRAMES), params);
}

static void finish(hb_run_t *run, hb_status_t expected)
{
    hb_error_t error;
    assert_status(hb_run_wait(run, &error), expected, error);
    assert_status(hb_run_wait(run, &error), expected, error);
    hb_run_close(&run);
    assert_null(run);
}

/* The file holds the source's frames from `first` up to `end`, the first of them at time zero. */
static void assert_holds_frames(const char *path, int first, int end)
{
    AVFormatContext *file = NULL;
    assert_int_equal(avformat_open_input(&file, path, NULL, NULL), 0);
    const AVStream *stream = file->streams[0];
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(stream->codecpar->codec_id));
    assert_true(avcodec_parameters_to_context(decoder, stream->codecpar) >= 0);
    assert_int_equal(avcodec_open2(decoder, NULL, NULL), 0);
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();

    int count = 0;
    for (int status = 0; status == 0; av_packet_unref(packet)) {
        status = av_read_frame(file, packet);
        assert_int_equal(avcodec_send_packet(decoder, status == 0 ? packet : NULL), 0);
        for (; avcodec_receive_frame(decoder, frame) == 0; count++) {
            assert_int_equal(frame->width, SIZE / 2);
            assert_int_equal(frame->data[0][0], FIRST_LEVEL + first + count);
            assert_int_equal(av_rescale_q(frame->pts, stream->time_base, (AVRational){ 1, RATE }), count);
        }
    }
    assert_int_equal(count, end - first);

    av_frame_free(&frame);
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    avformat_close_input(&file);
}

static void run_scans_its_own_source_and_counts_frames(void **state)
{
    hb_run_t *run = start(make_job(*state, lossless_half_size, "out.mp4", 0, FRAMES), (hb_run_params_t){ 0 });

    char *text = hb_run_stats_json(run);
    json_t *stats = json_loads(text, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(stats, "Frames")), FRAMES);
    json_decref(stats);
    free(text);

    finish(run, HB_OK);
    assert_holds_frames("out.mp4", 0, FRAMES);
    assert_int_equal(remove_files(*state), 2);
}

static void time_ranges(void **state)
{
    static const int ranges[][2] = { { 0, 1 }, { 0, 37 }, { 37, 61 }, { 61, FRAMES }, { FRAMES - 1, FRAMES } };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        finish(start_lossless(*state, "out.mp4", ranges[i][0], ranges[i][1]), HB_OK);
        assert_holds_frames("out.mp4", ranges[i][0], ranges[i][1]);
    }
}

static void two_runs_at_once(void **state)
{
    hb_run_t *early = start_lossless(*state, "early.mp4", 0, 70);
    hb_run_t *late = start_lossless(*state, "late.mp4", 20, FRAMES);
    finish(late, HB_OK);
    finish(early, HB_OK);
    assert_holds_frames("early.mp4", 0, 70);
    assert_holds_frames("late.mp4", 20, FRAMES);
}

static void cancel_leaves_no_file_and_spares_another_run(void **state)
{
    hb_run_t *run = start_slow(*state, (hb_run_params_t){ 0 });
    hb_run_t *other = start_lossless(*state, "other.mp4", 0, FRAMES);
    hb_run_cancel(run);
    finish(run, HB_ERR_CANCELED);
    finish(other, HB_OK);
    assert_holds_frames("other.mp4", 0, FRAMES);
    assert_int_equal(remove_files(*state), 2);
}

typedef struct canceller {
    sem_t run_is_set;
    hb_run_t *run;
} canceller_t;

static void cancel_on_progress(void *opaque, const hb_progress_t *progress)
{
    (void)progress;
    canceller_t *canceller = opaque;
    sem_wait(&canceller->run_is_set);
    hb_run_cancel(canceller->run);
    sem_post(&canceller->run_is_set);
}

static void cancel_from_progress_keeps_an_earlier_output(void **state)
{
    finish(start_lossless(*state, "out.mp4", 5, 10), HB_OK);

    canceller_t canceller;
    sem_init(&canceller.run_is_set, 0, 0);
    canceller.run = start_slow(*state, (hb_run_params_t){ .on_progress = cancel_on_progress, .opaque = &canceller });
    sem_post(&canceller.run_is_set);
    finish(canceller.run, HB_ERR_CANCELED);
    sem_destroy(&canceller.run_is_set);

    assert_holds_frames("out.mp4", 5, 10);
}

static void close_at_any_moment_leaves_a_whole_file_or_none(void **state)
{
    for (unsigned delay_us = 1; delay_us < 100000; delay_us *= 3) {
        hb_run_t *run = start_lossless(*state, "out.mp4", 0, FRAMES);
        usleep(delay_us);
        hb_run_close(&run);
        if (access("out.mp4", F_OK) == 0) {
            assert_holds_frames("out.mp4", 0, FRAMES);
            assert_int_equal(unlink("out.mp4"), 0);
        }
    }
    assert_int_equal(remove_files(*state), 1);
}

typedef struct patience {
    int questions_left;
    bool has_run_out;
} patience_t;

/* Says yes just once. */
static bool runs_out(void *opaque)
{
    patience_t *patience = opaque;
    patience->has_run_out |= patience->questions_left == 0;
    return patience->questions_left-- == 0;
}

/* Its start scans the source, surveys its fields and counts frames in it. */
static void start_can_be_canceled_at_each_question(void **state)
{
    hb_job_t *job = make_job(*state,
                             "{ \"VideoPreset\": \"ultrafast\", \"PictureDeinterlaceFilter\": \"decomb\","
                             "  \"PictureCombDetectPreset\": \"default\" }",
                             "out.mp4", 0, FRAMES);
    int questions = 0;
    hb_run_t *run = NULL;
    for (; !run; questions += 1 + questions / 4) {
        patience_t patience = { .questions_left = questions };
        const hb_run_params_t params = {
            .size = sizeof params, .job = job, .is_canceled = runs_out, .opaque = &patience
        };
        hb_error_t error;
        const hb_status_t status = hb_run_start(&params, &run, &error);
        assert_status(status, patience.has_run_out ? HB_ERR_CANCELED : HB_OK, error);
    }
    finish(run, HB_OK);
    assert_true(questions > FRAMES / 2);
    hb_job_close(&job);
    assert_int_equal(remove_files(*state), 2);
}

typedef struct transcript {
    char text[4096];
} transcript_t;

static void transcribe(void *opaque, hb_log_level_t level, const char *message)
{
    (void)level;
    transcript_t *transcript = opaque;
    const size_t length = strlen(transcript->text);
    snprintf(transcript->text + length, sizeof transcript->text - length, "%s\n", message);
}

static void each_run_gets_its_own_messages(void **state)
{
    transcript_t process = { "" }, first = { "" }, second = { "" };
    hb_job_t *jobs[] = { make_job(*state, lossless_half_size, "first.mp4", 0, 77),
                         make_job(*state, lossless_half_size, "second.mp4", 0, 88),
                         make_job(*state, lossless_half_size, "third.mp4", 0, 99) };
    hb_log_set_callback(transcribe, &process, HB_LOG_INFO);
    hb_run_t *runs[] = { start(jobs[0], (hb_run_params_t){ .on_log = transcribe, .opaque = &first }),
                         start(jobs[1], (hb_run_params_t){ .on_log = transcribe, .opaque = &second }),
                         start(jobs[2], (hb_run_params_t){ 0 }) };
    for (int i = 0; i < 3; i++)
        finish(runs[i], HB_OK);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);

    /* The name is logged by the caller's thread, and the count by the run's. */
    const char *const texts[] = { first.text, second.text, process.text };
    const char *const marks[][2] = { { "first.mp4", "77 frames" },
                                     { "second.mp4", "88 frames" },
                                     { "third.mp4", "99 frames" } };
    for (int i = 0; i < 3; i++)
        for (int mark = 0; mark < 6; mark++)
            assert_int_equal(strstr(texts[i], marks[mark / 2][mark % 2]) != NULL, i == mark / 2);
}

static void unwritable_destination_fails_at_the_start(void **state)
{
    hb_job_t *job = make_job(*state, lossless_half_size, "missing/out.mp4", 0, FRAMES);
    hb_run_params_t params = { .size = sizeof params, .job = job };
    hb_run_t *run = NULL;
    hb_error_t error;
    assert_status(hb_run_start(&params, &run, &error), HB_ERR_STARTUP, error);
    assert_non_null(strstr(error.message, "missing"));
    assert_null(run);
    hb_job_close(&job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(run_scans_its_own_source_and_counts_frames, set_up, tear_down),
        cmocka_unit_test_setup_teardown(time_ranges, set_up, tear_down),
        cmocka_unit_test_setup_teardown(two_runs_at_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(cancel_leaves_no_file_and_spares_another_run, set_up, tear_down),
        cmocka_unit_test_setup_teardown(cancel_from_progress_keeps_an_earlier_output, set_up, tear_down),
        cmocka_unit_test_setup_teardown(close_at_any_moment_leaves_a_whole_file_or_none, set_up, tear_down),
        cmocka_unit_test_setup_teardown(start_can_be_canceled_at_each_question, set_up, tear_down),
        cmocka_unit_test_setup_teardown(each_run_gets_its_own_messages, set_up, tear_down),
        cmocka_unit_test_setup_teardown(unwritable_destination_fails_at_the_start, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
