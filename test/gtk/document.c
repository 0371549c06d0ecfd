/* The document and the list of sources, without a display. Run it in an empty folder. */
#include "apps/gtk/fit.h"
#include "apps/gtk/paths.h"
#include "apps/gtk/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

static void a_copy_sets_the_pictures_settings_aside(void **state)
{
    (void)state;
    DsDocument *document = document_at(0);
    ds_document_update(document, json_pack("{si ss ss}", "PictureForceWidth", 32, "PictureSharpenFilter", "unsharp",
                                           "FileFormat", "av_webm"));
    ds_document_set_string(document, "VideoEncoder", "copy");
    /* Not the width or the filter. */
    assert_non_null(strstr(ds_document_get_problem(document), "cannot hold a copy of the source's rawvideo"));
    json_t *preset = ds_document_to_preset(document);
    assert_null(json_object_get(preset, "PictureSharpenFilter"));
    json_decref(preset);

    ds_document_set_string(document, "VideoEncoder", "VP9");
    assert_non_null(ds_document_get_filter(document, HB_FILTER_UNSHARP));
}

static void the_destination_follows_the_container(void **state)
{
    (void)state;
    DsDocument *document = document_at(2);
    g_autofree char *suggested = ds_path_suggest(ds_document_get_path(document), NULL);
    ds_document_set_destination(document, suggested);
    assert_string_equal(ds_document_get_destination(document), "clips/c\xff (converted).mp4");
    ds_document_set_string(document, "FileFormat", "av_mkv");
    char *file =
        hb_json_path_text(json_object_get(json_object_get(ds_document_get_job(document), "Destination"), "File"));
    assert_string_equal(file, "clips/c\xff (converted).mkv");
    free(file);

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

static int framing(DsDocument *document, const char *key)
{
    return (int)json_integer_value(json_object_get(ds_document_get_filter(document, HB_FILTER_CROP_SCALE), key));
}

static void apply(DsDocument *document, json_t *preset)
{
    ds_document_apply_preset(document, "Mine", preset);
    json_decref(preset);
}

static void a_crop_stays_with_its_video_and_turns_with_it(void **state)
{
    (void)state;
    DsDocument *first = document_at(0), *alike = document_at(1);
    apply(first, json_pack("{si}", "PictureCropMode", 2));
    ds_document_update(first, json_pack("{si si si}", "PictureCropMode", 3, "PictureTopCrop", 8, "PictureLeftCrop", 2));
    ds_document_follow(alike, first);
    ds_document_set_int(alike, "PictureTopCrop", 4);
    ds_document_set_string(alike, "PictureRotate", "angle=90:hflip=0");
    assert_int_equal(framing(alike, "crop-right"), 4);
    assert_int_equal(framing(alike, "crop-top"), 2);

    ds_document_set_string(alike, "PictureRotate", "angle=90:hflip=1");
    ds_document_follow(first, alike);
    assert_int_equal(framing(first, "crop-right"), 8);
    assert_int_equal(framing(first, "crop-bottom"), 2);
    assert_int_equal(framing(first, "crop-top"), 0);
}

static void a_typed_width_enlarges_only_the_video_it_was_typed_for(void **state)
{
    (void)state;
    DsDocument *narrow = document_at(0), *wide = document_at(2);
    apply(wide, json_pack("{si ss}", "PictureCropMode", 2, "PicturePAR", "off"));
    ds_document_set_int(wide, "PictureForceWidth", 80);
    ds_document_follow(narrow, wide);
    assert_int_equal(framing(narrow, "width"), 64);
    ds_document_follow(wide, narrow);
    assert_int_equal(framing(wide, "width"), 80);
    ds_document_set_int(narrow, "PictureForceWidth", 128);
    assert_int_equal(framing(narrow, "width"), 128);
}

static void an_upright_picture_turns_the_limit_and_keeps_square_pixels(void **state)
{
    (void)state;
    DsDocument *document = document_at(2);
    apply(document, json_pack("{si ss ss si si}", "PictureCropMode", 2, "PicturePAR", "auto", "PictureRotate",
                              "angle=90:hflip=0", "PictureWidth", 72, "PictureHeight", 56));
    assert_int_equal(framing(document, "width"), 48);
    assert_int_equal(framing(document, "height"), 72);
    assert_false(ds_document_is_modified(document));
}

static void tracks_chosen_by_hand_get_the_presets_outputs(void **state)
{
    (void)state;
    json_t *settings = json_pack("{s[ii] s[{ss si} {ss}]}", "DownshiftAudioTracks", 2, 3, "AudioList", "AudioEncoder",
                                 "av_aac", "AudioBitrate", 160, "AudioEncoder", "ac3");
    ds_fit_audio(settings);
    json_t *lists = json_pack("[OOO]", json_object_get(settings, "DownshiftAudioTracks"),
                              json_object_get(settings, "DownshiftAudioEncoders"),
                              json_object_get(settings, "DownshiftAudioBitrates"));
    g_autofree char *text = json_dumps(lists, JSON_COMPACT);
    assert_string_equal(text, "[[2,2,3],[\"av_aac\",\"ac3\",\"av_aac\"],[160,null,160]]");
    json_decref(lists);
    json_decref(settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_videos_replace_the_list, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_problem_names_its_key_and_withholds_the_job, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_copy_sets_the_pictures_settings_aside, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_destination_follows_the_container, set_up, tear_down),
        cmocka_unit_test_setup_teardown(settings_carry_over_but_not_a_sources_own, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_crop_stays_with_its_video_and_turns_with_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_typed_width_enlarges_only_the_video_it_was_typed_for, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_upright_picture_turns_the_limit_and_keeps_square_pixels, set_up, tear_down),
        cmocka_unit_test(tracks_chosen_by_hand_get_the_presets_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
