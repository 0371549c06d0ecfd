/* The viewer's renderer and framing. The clip that is named is 128x96 with pixels of 3:2, and 100 frames in 4 s. */
#include "apps/gtk/viewer/framing.h"
#include "apps/gtk/viewer/renderer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const DsShot actual_size = { .time = 3 * DS_SECOND };

static const char *clip;
static DsDocument *document;
static DsRenderer *renderer;
static DsPicture shown;
static int drafts;
static gboolean is_settled;

static void forget_picture(void)
{
    g_clear_object(&shown.texture);
    g_clear_object(&shown.before);
    g_clear_pointer(&shown.error, g_free);
}

static void on_picture(const DsPicture *picture, gboolean is_latest, gpointer data)
{
    forget_picture();
    shown = *picture;
    shown.texture = picture->texture ? g_object_ref(picture->texture) : NULL;
    shown.before = picture->before ? g_object_ref(picture->before) : NULL;
    shown.error = g_strdup(picture->error);
    drafts += picture->is_draft;
    is_settled = is_latest;
}

static void on_opened(GObject *source, GAsyncResult *result, gpointer data)
{
    document = ds_document_open_finish(result, NULL);
    is_settled = TRUE;
}

static void settle(void)
{
    for (is_settled = FALSE; !is_settled;)
        g_main_context_iteration(NULL, TRUE);
}

static int set_up(void **state)
{
    ds_document_open_async(clip, NULL, on_opened, NULL);
    settle();
    assert_non_null(document);
    renderer = ds_renderer_new(ds_document_get_title(document), on_picture, NULL);
    drafts = 0;
    return 0;
}

static int tear_down(void **state)
{
    g_clear_pointer(&renderer, ds_renderer_close);
    g_clear_object(&document);
    forget_picture();
    return 0;
}

static void change(const char *settings)
{
    ds_document_update(document, json_loads(settings, 0, NULL));
    assert_null(ds_document_get_problem(document));
}

static gboolean request(DsShot shot)
{
    return ds_renderer_request(renderer, ds_document_get_job(document), shot);
}

static void show(DsShot shot)
{
    assert_true(request(shot));
    settle();
}

static void assert_size(GdkTexture *texture, int width, int height)
{
    assert_non_null(texture);
    assert_int_equal(gdk_texture_get_width(texture), width);
    assert_int_equal(gdk_texture_get_height(texture), height);
}

static void the_newest_request_is_shown_last(void **state)
{
    for (int frame = 99; frame >= 7; frame--)
        assert_true(request((DsShot){ .time = frame * DS_SECOND / 25 + 10, .room = { 96, 96 } }));
    settle();
    assert_int_equal(shown.time, 280000);
    assert_int_equal(shown.duration, 40000);
    assert_size(shown.texture, 96, 48);
}

static void what_cannot_show_is_not_rendered(void **state)
{
    show(actual_size);
    ds_framing_set_range(document, (DsRange){ DS_SECOND, 2 * DS_SECOND });
    ds_document_set_destination(document, "elsewhere.mp4");
    assert_false(request(actual_size));

    const DsShot compare = { .view = DS_VIEW_COMPARE }, uncropped = { .view = DS_VIEW_UNCROPPED };
    show(compare);
    g_autoptr(GdkTexture) before = g_object_ref(shown.before);
    change("{ \"VideoGrayScale\": true }");
    show(compare);
    assert_ptr_equal(shown.before, before);
    ds_framing_set_crop(document, (DsCrop){ .top = 16 });
    show(compare);
    assert_size(shown.before, 192, 80);

    show(uncropped);
    ds_framing_set_crop(document, (DsCrop){ .left = 20 });
    assert_false(request(uncropped));
}

static void a_crop_is_measured_on_the_turned_picture(void **state)
{
    change("{ \"PictureRotate\": \"angle=270\", \"PicturePad\": \"top=4\" }");
    const DsCrop crop = { { 96, 128 }, 2, 6, 10, 14 };
    ds_framing_set_crop(document, crop);
    const DsCrop read = ds_framing_get_crop(document);
    assert_memory_equal(&read, &crop, sizeof crop);
    assert_int_equal(ds_framing_get_output_size(document).height, 124);
    show((DsShot){ .view = DS_VIEW_UNCROPPED });
    assert_size(shown.texture, 96, 192);
}

static void assert_range(int64_t start, int64_t end)
{
    assert_int_equal(ds_framing_get_range(document).start, start);
    assert_int_equal(ds_framing_get_range(document).end, end);
}

static void a_range_is_read_in_any_unit_and_replaces_chapters(void **state)
{
    change("{ \"DownshiftChapters\": [1, 1] }");
    assert_range(0, DS_TIME_END);
    ds_framing_set_range(document, (DsRange){ 567000, 3333000 });
    assert_range(567000, 3333000);
    change("{ \"DownshiftStartAt\": [\"frames\", 26], \"DownshiftStopAt\": [\"frames\", 50] }");
    assert_range(DS_SECOND, 3 * DS_SECOND);
    ds_framing_set_range(document, (DsRange){ 0, DS_TIME_END });
    assert_null(ds_document_get(document, "DownshiftStartAt"));
    assert_null(ds_document_get(document, "DownshiftStopAt"));
}

static void a_draft_is_followed_by_the_exact_picture(void **state)
{
    change("{ \"PictureDenoiseFilter\": \"hqdn3d\" }");
    show(actual_size);
    assert_int_equal(drafts, 1);
    assert_false(shown.is_draft);
}

static void an_error_names_its_cause_and_passes(void **state)
{
    change("{ \"DownshiftLut\": \"missing.cube\" }");
    show(actual_size);
    assert_null(shown.texture);
    assert_true(g_str_has_prefix(shown.error, "Cannot read missing.cube"));
    change("{ \"DownshiftLut\": null }");
    show(actual_size);
    assert_null(shown.error);
    assert_size(shown.texture, 192, 96);
}

int main(int argc, char **argv)
{
    clip = argc > 1 ? argv[1] : "";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_newest_request_is_shown_last, set_up, tear_down),
        cmocka_unit_test_setup_teardown(what_cannot_show_is_not_rendered, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_crop_is_measured_on_the_turned_picture, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_range_is_read_in_any_unit_and_replaces_chapters, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_draft_is_followed_by_the_exact_picture, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_error_names_its_cause_and_passes, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
