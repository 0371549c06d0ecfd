/* The document and the list of sources, without a display. Run it in an empty folder. */
#include "apps/gtk/paths.h"
#include "apps/gtk/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <handbrake/constants.h>

static DsSources *sources;
static int changes, failures, passed_over;

static void count(int *counter)
{
    ++*counter;
}

static void on_passed_over(DsSources *unused, guint files)
{
    (void)unused;
    passed_over = (int)files;
}

static void write_clip(const char *path, int width)
{
    g_autofree char *samples = g_strnfill((gsize)width * 64 * 3 / 2, 'x');
    g_autofree char *clip = g_strdup_printf("YUV4MPEG2 W%d H64 F5:1 Ip A1:1 C420mpeg2\nFRAME\n%s", width, samples);
    assert_true(g_file_set_contents(path, clip, -1, NULL));
}

static guint open_and_wait(const char *path)
{
    ds_sources_open(sources, (const char *[]){ path, NULL });
    while (ds_sources_get_state(sources) != DS_SOURCES_IDLE)
        g_main_context_iteration(NULL, TRUE);
    return g_list_model_get_n_items(ds_sources_get_documents(sources));
}

/* The list holds it. */
static DsDocument *document_at(guint place)
{
    g_autoptr(DsDocument) document = g_list_model_get_item(ds_sources_get_documents(sources), place);
    return document;
}

static int set_up(void **state)
{
    (void)state;
    g_mkdir_with_parents("clips", 0700);
    write_clip("clips/a.y4m", 64);
    write_clip("clips/b.y4m", 64);
    write_clip("clips/c\xff.y4m", 96);
    assert_true(g_file_set_contents("clips/notes.txt", "no video", -1, NULL));
    changes = failures = passed_over = 0;
    sources = g_object_new(DS_TYPE_SOURCES, NULL);
    g_signal_connect_swapped(sources, "failed", G_CALLBACK(count), &failures);
    g_signal_connect(sources, "passed-over", G_CALLBACK(on_passed_over), NULL);
    assert_int_equal(open_and_wait("clips"), 3);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    g_clear_object(&sources);
    return 0;
}

static void only_videos_replace_the_list(void **state)
{
    (void)state;
    assert_int_equal(passed_over, 1);
    assert_int_equal(open_and_wait("clips/notes.txt"), 3);
    assert_int_equal(failures, 1);

    ds_sources_open(sources, (const char *[]){ "clips", NULL });
    assert_int_equal(open_and_wait("clips/b.y4m"), 1);
    assert_string_equal(ds_document_get_path(document_at(0)), "clips/b.y4m");
}

static void a_problem_names_its_key_and_withholds_the_job(void **state)
{
    (void)state;
    DsDocument *document = document_at(0);
    g_signal_connect_swapped(document, "changed", G_CALLBACK(count), &changes);
    for (int i = 0; i < 2; i++)
        ds_document_update(document, json_pack("{si si}", "PictureCropMode", 3, "PictureTopCrop", 64));
    assert_int_equal(changes, 1);
    assert_string_equal(ds_document_get_problem_key(document), "PictureCropMode");
    assert_true(g_str_has_prefix(ds_document_get_problem(document), "A crop of 64"));
    assert_null(ds_document_get_job(document));
    assert_null(ds_document_get_job_json(document));

    ds_document_set_int(document, "PictureTopCrop", 8);
    assert_null(ds_document_get_problem(document));
    const json_t *size = ds_document_get_filter(document, HB_FILTER_CROP_SCALE);
    assert_int_equal(json_integer_value(json_object_get(size, "height")), 56);
}

static void the_destination_follows_the_container(void **state)
{
    (void)state;
    DsDocument *document = document_at(2);
    g_autofree char *suggested = ds_path_suggest(ds_document_get_path(document), NULL);
    ds_document_set_destination(document, suggested);
    assert_string_equal(ds_document_get_destination(document), "clips/c\xff (converted).mp4");
    ds_document_set_string(document, "FileFormat", "av_mkv");
    g_autofree char *file =
        ds_path_from_json(json_object_get(json_object_get(ds_document_get_job(document), "Destination"), "File"));
    assert_string_equal(file, "clips/c\xff (converted).mkv");

    ds_document_set_destination(document, "a.b/part 1.5");
    assert_string_equal(ds_document_get_destination(document), "a.b/part 1.5.mkv");
}

static void settings_carry_over_but_not_a_sources_own(void **state)
{
    (void)state;
    DsDocument *first = document_at(0), *alike = document_at(1), *wider = document_at(2);
    json_t *preset = json_pack("{si}", "PictureCropMode", 2);
    ds_document_apply_preset(first, "Mine", preset);
    ds_document_set(first, "DownshiftStopAt", json_pack("[si]", "frames", 1));
    assert_false(ds_document_is_modified(first));
    ds_document_update(first, json_pack("{si si sb}", "PictureCropMode", 3, "PictureTopCrop", 8, "VideoGrayScale", 1));
    assert_true(ds_document_is_modified(first));

    ds_document_follow(alike, first);
    ds_document_follow(wider, first);
    assert_int_equal(ds_document_get_int(alike, "PictureTopCrop"), 8);
    assert_null(ds_document_get(alike, "DownshiftStopAt"));
    assert_int_equal(ds_document_get_int(wider, "PictureCropMode"), 2);
    assert_non_null(ds_document_get_filter(wider, HB_FILTER_GRAYSCALE));

    ds_document_apply_preset(first, "Mine", preset);
    assert_non_null(ds_document_get(first, "DownshiftStopAt"));
    assert_false(ds_document_is_modified(first));
    json_decref(preset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_videos_replace_the_list, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_problem_names_its_key_and_withholds_the_job, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_destination_follows_the_container, set_up, tear_down),
        cmocka_unit_test_setup_teardown(settings_carry_over_but_not_a_sources_own, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
