/* A queue in a folder of its own, beside a source that is long enough to be cut into segments. */
#ifndef TEST_GTK_QUEUE_SUPPORT_H
#define TEST_GTK_QUEUE_SUPPORT_H

#include "apps/gtk/paths.h"
#include "apps/gtk/queue/log.h"
#include "apps/gtk/queue/queue.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#define STORED "state/queue.json"
#define SOURCE "source.y4m"

#define QUICK "ultrafast", 64
/* Minutes of work, so that it is still going when it is stopped. */
#define SLOW "placebo", 1920

#define wait_until(condition)                                                                                          \
    while (!(condition))                                                                                               \
    g_main_context_iteration(NULL, TRUE)

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        if (!(text) || !strstr(text, part))                                                                            \
            fail_msg("\"%s\" is not in \"%s\"", part, (text) ? (text) : "");                                           \
    } while (0)

static char *folder;
static DsQueue *queue;
static char *notice;
static gboolean loaded;
static GString *events; /* The name of each job that ended, and "." for each time that the queue ran dry. */

static void write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static gboolean exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean holds(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(text, expected);
}

static void on_loaded(G_GNUC_UNUSED DsQueue *self, const char *text)
{
    loaded = TRUE;
    notice = g_strdup(text);
}

static void on_job_ended(G_GNUC_UNUSED DsQueue *self, DsJob *job)
{
    g_string_append_printf(events, "%s ", strrchr(job->destination, '/') + 1);
}

static void on_drained(G_GNUC_UNUSED DsQueue *self)
{
    g_string_append_c(events, '.');
}

static void close_queue(void)
{
    if (queue)
        ds_queue_shut_down(queue);
    /* A pool's thread may hold its last task, and so the queue and its lock, a moment longer. */
    while (queue && g_atomic_int_get(&G_OBJECT(queue)->ref_count) > 1)
        g_thread_yield();
    g_clear_object(&queue);
    g_clear_pointer(&notice, g_free);
}

static void open_queue(void)
{
    close_queue();
    loaded = FALSE;
    queue = ds_queue_new(STORED);
    g_signal_connect(queue, "loaded", G_CALLBACK(on_loaded), NULL);
    g_signal_connect(queue, "job-ended", G_CALLBACK(on_job_ended), NULL);
    g_signal_connect(queue, "drained", G_CALLBACK(on_drained), NULL);
    wait_until(loaded);
}

static guint job_count(void)
{
    return g_list_model_get_n_items(G_LIST_MODEL(queue));
}

static DsJob *job_at(guint position)
{
    DsJob *job = g_list_model_get_item(G_LIST_MODEL(queue), position);
    assert_non_null(job);
    g_object_unref(job);
    return job;
}

static char *job_text(const char *destination, const char *speed, int size)
{
    json_t *job = json_pack("{s{ss} s{so ss s{sb}} s{ss sf ss} s{s[{si s{si si}}]}}", "Source", "Path", SOURCE,
                            "Destination", "File", hb_json_path(destination), "Mux", "av_mp4", "Mp4Options",
                            "Mp4Optimize", 1, "Video", "Encoder", "x264", "Quality", 22.0, "Preset", speed, "Filters",
                            "FilterList", "ID", 14, "Settings", "width", size, "height", size);
    char *text = json_dumps(job, 0);
    json_decref(job);
    return text;
}

static DsJob *add(const char *destination, const char *speed, int size, gboolean may_replace)
{
    g_autofree char *text = job_text(destination, speed, size);
    DsJob *job = ds_queue_add(queue, text, "A <preset>", may_replace, NULL);
    assert_non_null(job);
    return job;
}

static void run_queue(void)
{
    ds_queue_start(queue);
    wait_until(!ds_queue_is_busy(queue));
}

static int set_up(G_GNUC_UNUSED void **state)
{
    folder = g_dir_make_tmp("downshift-queue-XXXXXX", NULL);
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(mkdir("state", 0700), 0);
    g_autoptr(GString) source = g_string_new("YUV4MPEG2 W64 H64 F5:1 Ip A1:1 C420mpeg2\n");
    for (int frame = 0; frame < 200; frame++) {
        g_string_append(source, "FRAME\n");
        for (int i = 0; i < 64 * 64 * 3 / 2; i++)
            g_string_append_c(source, (char)(20 + (i * 7 + frame) % 100));
    }
    write_file(SOURCE, source->str);
    events = g_string_new(NULL);
    ds_log_start();
    open_queue();
    return 0;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *file, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static int tear_down(G_GNUC_UNUSED void **state)
{
    close_queue();
    g_string_free(events, TRUE);
    const int result = chdir("/") == 0 ? nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
    g_free(folder);
    return result;
}

#endif
