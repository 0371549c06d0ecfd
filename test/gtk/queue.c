/* The desktop queue's model, its file and its log, with real runs. usage: queue VERSION-1-SAMPLE */
#include "test/gtk/queue_support.h"

#include "apps/gtk/queue/wording.h"

#include <handbrake/log.h>

#include <signal.h>
#include <sys/resource.h>

#define SEGMENTS ".out.mp4.downshift"

static char *sample;

static void assert_says(DsJob *job, gboolean paused, const char *part)
{
    g_autofree char *text = ds_job_describe_state(job, paused);
    assert_contains(text, part);
}

static void jobs_run_in_order_and_a_failure_costs_only_itself(G_GNUC_UNUSED void **state)
{
    DsJob *a = add("a.mp4", QUICK, FALSE), *bad = add("missing/bad.mp4", QUICK, FALSE), *c = add("c.mp4", QUICK, FALSE);
    ds_queue_cancel(queue, add("d.mp4", QUICK, FALSE));
    ds_queue_move(queue, c, 0);
    assert_true(ds_queue_has_destination(queue, "./a.mp4"));
    assert_false(ds_queue_has_destination(queue, "d.mp4"));
    run_queue();
    assert_string_equal(events->str, "c.mp4 a.mp4 bad.mp4 .");
    assert_true(a->state == DS_JOB_DONE && exists("a.mp4") && !exists("d.mp4"));
    assert_says(bad, FALSE, "Failed: cannot write “bad.mp4”: its folder does not exist");
    assert_contains(bad->log, "its folder does not exist");
    assert_null(strstr(bad->log, "a.mp4"));

    ds_queue_clear_finished(queue);
    assert_int_equal(job_count(), 1);
    assert_int_equal(mkdir("missing", 0700), 0);
    ds_queue_retry(queue, bad);
    run_queue();
    assert_true(bad->state == DS_JOB_DONE && exists("missing/bad.mp4"));
}

static void a_job_that_cannot_run_is_refused(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = job_text("out.mp4", "warp", 64);
    g_autoptr(GError) error = NULL;
    assert_null(ds_queue_add(queue, text, NULL, FALSE, &error));
    assert_contains(error->message, "warp");
    assert_int_equal(job_count(), 0);
}

static DsJob *start_slow_job(void)
{
    DsJob *job = add("out.mp4", SLOW, FALSE);
    ds_queue_start(queue);
    wait_until(*job->progress.device || !ds_job_is_pending(job));
    assert_int_equal(job->state, DS_JOB_RUNNING);
    return job;
}

static void pause_holds_the_next_job_and_cancel_leaves_nothing(G_GNUC_UNUSED void **state)
{
    DsJob *job = start_slow_job(), *next = add("next.mp4", QUICK, FALSE);
    assert_says(job, FALSE, job->progress.device);
    assert_true(exists(SEGMENTS));
    ds_queue_pause(queue);
    ds_queue_cancel(queue, job);
    /* The run's reference is its last trace. */
    wait_until(G_OBJECT(job)->ref_count == 1);
    assert_true(ds_queue_is_paused(queue) && next->state == DS_JOB_WAITING);
    run_queue();
    assert_string_equal(events->str, "next.mp4 .");
    assert_true(job->state == DS_JOB_CANCELED && !exists("out.mp4") && !exists(SEGMENTS));
}

static void only_the_file_agreed_to_is_replaced(G_GNUC_UNUSED void **state)
{
    write_file("agreed.mp4", "old");
    write_file("swapped.mp4", "old");
    add("agreed.mp4", QUICK, TRUE);
    add("swapped.mp4", QUICK, TRUE);
    add("appeared.mp4", QUICK, TRUE);
    open_queue();
    write_file("swapped.mp4", "precious");
    write_file("appeared.mp4", "precious");
    run_queue();
    assert_true(job_at(0)->state == DS_JOB_DONE && !holds("agreed.mp4", "old"));
    assert_true(job_at(1)->state == DS_JOB_HELD && holds("swapped.mp4", "precious"));
    assert_true(job_at(2)->state == DS_JOB_HELD && holds("appeared.mp4", "precious"));

    open_queue();
    ds_queue_retry(queue, job_at(2));
    run_queue();
    assert_true(job_at(2)->state == DS_JOB_DONE && !holds("appeared.mp4", "precious"));
    assert_true(holds("swapped.mp4", "precious"));
}

static void write_destination(G_GNUC_UNUSED void *opaque, G_GNUC_UNUSED hb_log_level_t level,
                              G_GNUC_UNUSED const char *message)
{
    if (!exists("out.mp4"))
        g_file_set_contents("out.mp4", "precious", -1, NULL);
}

/* libhb's first message comes after the destination was found free. */
static DsJob *hold_at_the_end(void)
{
    DsJob *job = add("out.mp4", QUICK, FALSE);
    hb_log_set_callback(write_destination, NULL, HB_LOG_INFO);
    run_queue();
    ds_log_start();
    assert_true(job->state == DS_JOB_HELD && holds("out.mp4", "precious") && exists(SEGMENTS "/00000.segment"));
    return job;
}

static void a_file_that_appears_during_the_run_costs_no_work(G_GNUC_UNUSED void **state)
{
    hold_at_the_end();
    open_queue();
    ds_queue_retry(queue, job_at(0));
    run_queue();
    assert_true(job_at(0)->state == DS_JOB_DONE && !holds("out.mp4", "precious") && !exists(SEGMENTS));
    assert_contains(job_at(0)->log, "Resuming");
}

static void segments_go_with_the_last_job_that_could_use_them(G_GNUC_UNUSED void **state)
{
    hold_at_the_end();
    ds_queue_remove(queue, add("out.mp4", QUICK, FALSE));
    open_queue();
    assert_true(exists(SEGMENTS));
    ds_queue_remove(queue, job_at(0));
    open_queue();
    assert_true(job_count() == 0 && !exists(SEGMENTS) && holds("out.mp4", "precious"));
}

static void an_interrupted_job_waits_and_is_not_redone_over_its_file(G_GNUC_UNUSED void **state)
{
    start_slow_job();
    open_queue();
    assert_false(ds_queue_is_busy(queue));
    assert_says(job_at(0), FALSE, "Interrupted");
    write_file("out.mp4", "finished");
    run_queue();
    assert_says(job_at(0), FALSE, "may have finished");
    assert_true(holds("out.mp4", "finished"));
}

static void an_incomplete_result_is_named_and_replaces_nothing(G_GNUC_UNUSED void **state)
{
    /* An MP4 that starts with its index says how long it should be. */
    add("whole.mp4", QUICK, FALSE);
    run_queue();
    struct stat whole;
    assert_true(stat("whole.mp4", &whole) == 0 && truncate("whole.mp4", whole.st_size * 3 / 4) == 0);
    assert_int_equal(rename("whole.mp4", SOURCE), 0);

    DsJob *first = add("out.mp4", QUICK, FALSE), *second = add("out.mp4", QUICK, FALSE);
    run_queue();
    assert_int_equal(first->state, DS_JOB_INCOMPLETE);
    assert_true(g_str_has_suffix(first->result, "/out.incomplete.mp4") && exists(first->result) && !exists("out.mp4"));
    assert_says(first, FALSE, "is in “out.incomplete.mp4”");
    assert_says(second, FALSE, "“out.incomplete.mp4” already exists");
}

static void version_1_loads_and_is_saved_without_loss(G_GNUC_UNUSED void **state)
{
    static const DsJobState states[] = { DS_JOB_DONE, DS_JOB_INCOMPLETE, DS_JOB_FAILED, DS_JOB_CANCELED,
                                         DS_JOB_HELD, DS_JOB_WAITING,    DS_JOB_WAITING };
    close_queue();
    write_file(STORED, sample);
    for (int round = 0; round < 2; round++) {
        open_queue();
        assert_null(notice);
        assert_int_equal(job_count(), G_N_ELEMENTS(states));
        for (guint i = 0; i < G_N_ELEMENTS(states); i++)
            assert_int_equal(job_at(i)->state, states[i]);
        assert_says(job_at(0), FALSE, "Finished in 1 min 15 s");
        assert_string_equal(job_at(1)->result, "cut.incomplete.mp4");
        assert_contains(job_at(2)->log, "the disk is full");
        assert_true(job_at(5)->interrupted && !job_at(6)->interrupted);
        assert_string_equal(job_at(5)->preset_name, "Fast 1080p30");
        assert_string_equal(job_at(6)->replaceable->pdata[0], "12 3456 1700000000.000000001");
        ds_queue_remove(queue, add("passing.mp4", QUICK, FALSE));
    }
    run_queue();
    assert_string_equal(events->str, "started.mp4 caf\xe9.mp4 .");
    assert_true(exists("caf\xe9.mp4"));
}

static void a_file_that_is_not_understood_is_set_aside(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "", "damaged" },
        { "{\"DownshiftQueueVersion\": 1, \"JobList\": [", "damaged" },
        { "{\"DownshiftQueueVersion\": 1, \"JobList\": []}", "damaged" },
        { "{\"DownshiftQueueVersion\": 1, \"JobList\": [], \"EndedList\": [{\"State\": \"held\", \"Job\": {}}]}",
          "damaged" },
        { "{\"DownshiftQueueVersion\": 2, \"JobList\": [], \"EndedList\": []}", "newer" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        close_queue();
        write_file(STORED, cases[i][0]);
        open_queue();
        g_autofree char *aside = g_strdup_printf(STORED ".unread-%zu", i + 1);
        assert_contains(notice, cases[i][1]);
        assert_contains(notice, aside);
        add("out.mp4", QUICK, FALSE);
        open_queue();
        assert_true(job_count() == 1 && holds(aside, cases[i][0]));
    }
}

static void a_failure_to_save_is_told_until_it_ends(G_GNUC_UNUSED void **state)
{
    assert_int_equal(mkdir(STORED, 0700), 0);
    add("a.mp4", QUICK, FALSE);
    wait_until(ds_queue_get_save_error(queue));
    assert_string_equal(ds_queue_get_save_error(queue), "Cannot write " STORED ": Is a directory");
    assert_int_equal(rmdir(STORED), 0);
    add("b.mp4", QUICK, FALSE);
    wait_until(!ds_queue_get_save_error(queue));
    open_queue();
    assert_int_equal(job_count(), 2);
}

static void a_save_that_runs_out_of_room_keeps_the_earlier_queue(G_GNUC_UNUSED void **state)
{
    add("a.mp4", QUICK, FALSE);
    open_queue();
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 100, usual.rlim_max }), 0);
    add("b.mp4", QUICK, FALSE);
    wait_until(ds_queue_get_save_error(queue));
    g_autofree char *complaint = g_strdup(ds_queue_get_save_error(queue));
    close_queue();
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);

    assert_contains(complaint, "File too large");
    open_queue();
    assert_true(job_count() == 1 && !notice);
}

static void a_second_queue_leaves_the_file_alone(G_GNUC_UNUSED void **state)
{
    add("a.mp4", QUICK, FALSE);
    open_queue();
    g_autoptr(DsQueue) first = g_steal_pointer(&queue);
    open_queue();
    assert_contains(notice, "Another copy");
    add("b.mp4", QUICK, FALSE);
    wait_until(ds_queue_get_save_error(queue));
    close_queue();
    queue = g_steal_pointer(&first);
    open_queue();
    assert_true(job_count() == 1 && g_str_has_suffix(job_at(0)->destination, "/a.mp4"));
}

static void keep_result(G_GNUC_UNUSED GObject *object, GAsyncResult *result, gpointer data)
{
    *(GAsyncResult **)data = g_object_ref(result);
}

static int import(const char *text, GError **error)
{
    write_file("import.json", text);
    g_autoptr(GAsyncResult) result = NULL;
    ds_queue_import_async(queue, "import.json", keep_result, &result);
    wait_until(result);
    return ds_queue_import_finish(queue, result, error);
}

static void a_handbrake_queue_is_imported(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    assert_int_equal(import("{\"PresetList\": []}", &error), -1);
    assert_contains(error->message, "holds presets");

    g_autofree char *good = job_text("out.mp4", QUICK), *bad = job_text("bad.mp4", "warp", 64);
    g_autofree char *text = g_strdup_printf("[{\"Job\": %s, \"uiSettings\": {}}, {\"Job\": %s}, 7]", good, bad);
    assert_int_equal(import(text, NULL), 3);
    open_queue();
    assert_says(job_at(0), FALSE, "warp");
    assert_int_equal(job_at(1)->state, DS_JOB_FAILED);
    run_queue();
    assert_string_equal(events->str, "out.mp4 .");
}

static void a_folder_job_is_refused_by_name(G_GNUC_UNUSED void **state)
{
    assert_int_equal(import("[{\"Folder\": {\"Source\": \"videos\", \"Destination\": \"converted\"}}]", NULL), 1);
    assert_int_equal(job_at(0)->state, DS_JOB_FAILED);
    assert_says(job_at(0), FALSE, "a folder job; here, open videos");
}

static void an_estimate_is_refused_as_it_is_imported(G_GNUC_UNUSED void **state)
{
    assert_int_equal(import("{\"Source\": {\"Path\": \"in.mkv\"}, \"Destination\": {\"Mux\": \"av_mp4\"}, "
                            "\"Video\": {\"Encoder\": \"x264\"}, \"Downshift\": {\"Estimate\": true}}",
                            NULL),
                     1);
    assert_int_equal(job_at(0)->state, DS_JOB_FAILED);
    assert_says(job_at(0), FALSE, "only for an estimate");
}

static void progress_is_put_in_words(G_GNUC_UNUSED void **state)
{
    DsJob *job = add("out.mp4", QUICK, FALSE);
    job->state = DS_JOB_RUNNING;
    job->progress = (DsProgress){ 0.257, 143.4, 3725, 1, 2, "A GPU" };
    assert_says(job, FALSE, "25% · pass 1 of 2 · 1 h 2 min left in this pass · 143 fps · A GPU");
    assert_says(job, TRUE, "Paused at 25%");
}

static void the_log_keeps_its_latest_lines_as_text(G_GNUC_UNUSED void **state)
{
    guint64 position = ds_log_get_position();
    for (int i = 0; i < 1000; i++)
        ds_log_add("%0999d", i);
    ds_log_add("caf\xe9");
    g_autofree char *text = ds_log_read(&position, G_MAXSIZE), *rest = ds_log_read(&position, G_MAXSIZE);
    assert_in_range(strlen(text), DS_LOG_CAPACITY - 1024, DS_LOG_CAPACITY + 64);
    assert_true(g_regex_match_simple("^Earlier lines were dropped.\n..:..:..  \\d{999}\n", text, 0, 0));
    assert_true(g_str_has_suffix(text, "caf\uFFFD\n"));
    assert_string_equal(rest, "");
}

static void warnings_are_shown_on_their_own_job_after_a_restart(G_GNUC_UNUSED void **state)
{
    g_autofree char *plain = job_text("warned.mp4", QUICK);
    json_t *job = json_loads(plain, 0, NULL);
    json_object_set_new(json_object_get(job, "Filters"), "FilterList",
                        json_pack("[{si s{ss}} {si s{si si}}]", "ID", 3, "Settings", "mode", "3", "ID", 14, "Settings",
                                  "width", 64, "height", 64));
    g_autofree char *text = json_dumps(job, 0);
    json_decref(job);
    ds_queue_set_setup_warnings(queue, ds_queue_add(queue, text, NULL, FALSE, NULL), "An early one");
    add("clean.mp4", QUICK, FALSE);
    run_queue();
    open_queue();
    g_autofree char *words = ds_job_describe_state(job_at(0), FALSE);
    assert_contains(words, "\nAn early one\ncomb-detect has no effect");
    assert_false(ds_job_has_warnings(job_at(1)));
}

int main(int argc, char **argv)
{
    if (argc != 2 || !g_file_get_contents(argv[1], &sample, NULL, NULL))
        return 2;
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(jobs_run_in_order_and_a_failure_costs_only_itself, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_job_that_cannot_run_is_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(pause_holds_the_next_job_and_cancel_leaves_nothing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_the_file_agreed_to_is_replaced, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_file_that_appears_during_the_run_costs_no_work, set_up, tear_down),
        cmocka_unit_test_setup_teardown(segments_go_with_the_last_job_that_could_use_them, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_interrupted_job_waits_and_is_not_redone_over_its_file, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_incomplete_result_is_named_and_replaces_nothing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(version_1_loads_and_is_saved_without_loss, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_file_that_is_not_understood_is_set_aside, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_failure_to_save_is_told_until_it_ends, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_save_that_runs_out_of_room_keeps_the_earlier_queue, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_second_queue_leaves_the_file_alone, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_handbrake_queue_is_imported, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_folder_job_is_refused_by_name, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_estimate_is_refused_as_it_is_imported, set_up, tear_down),
        cmocka_unit_test_setup_teardown(progress_is_put_in_words, set_up, tear_down),
        cmocka_unit_test_setup_teardown(warnings_are_shown_on_their_own_job_after_a_restart, set_up, tear_down),
        cmocka_unit_test(the_log_keeps_its_latest_lines_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
