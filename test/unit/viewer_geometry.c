/* The desktop viewer's arithmetic: where pictures lie, crop handles, and ranges of time. */
#include "apps/gtk/viewer/geometry.h"
#include "apps/gtk/viewer/times.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define assert_rect(rect, ...)   assert_memory_equal((DsRect[]){ rect }, (&(DsRect){ __VA_ARGS__ }), sizeof(DsRect))
#define assert_range(range, ...) assert_memory_equal((DsRange[]){ range }, (&(DsRange){ __VA_ARGS__ }), sizeof(DsRange))

static const DsSize full_hd = { 1920, 1080 };
static const DsRect area = { 0, 0, 640, 480 };
static const DsPoint middle = { 0.5, 0.5 };
static const DsClock ten_seconds = { 10 * DS_SECOND, 40000 };
static const DsRange whole = { 0, DS_TIME_END };

static void assert_crop(DsCrop crop, int top, int bottom, int left, int right)
{
    assert_int_equal(crop.top, top);
    assert_int_equal(crop.bottom, bottom);
    assert_int_equal(crop.left, left);
    assert_int_equal(crop.right, right);
}

static void a_fitted_picture_is_centred_on_whole_pixels(void **state)
{
    (void)state;
    const DsSize small = { 32, 48 }, odd = { 1280, 721 };
    assert_rect(ds_place_fitted(full_hd, area, 1), 0, 60, 640, 360);
    assert_rect(ds_place_fitted(small, area, 1), 160, 0, 320, 480);
    assert_rect(ds_place_fitted(odd, area, 2), 0, 60, 640, 360.5);
}

static void actual_size_is_in_the_devices_pixels(void **state)
{
    (void)state;
    assert_rect(ds_place_actual(full_hd, area, 1, middle), -640, -300, 1920, 1080);
    assert_rect(ds_place_actual(full_hd, area, 2, middle), -160, -30, 960, 540);
    assert_rect(ds_place_actual(full_hd, area, 3, middle), 0, 60, 640, 360);
}

static void panning_follows_the_pointer_and_leaves_no_gap(void **state)
{
    (void)state;
    const DsRect rect = ds_place_actual(full_hd, area, 1, middle);
    const DsPoint near = ds_focus_panned(rect, area, (DsPoint){ 100.3, -50 });
    const DsPoint far = ds_focus_panned(rect, area, (DsPoint){ 9000, -9000 });
    assert_rect(ds_place_actual(full_hd, area, 1, near), -540, -350, 1920, 1080);
    assert_rect(ds_place_actual(full_hd, area, 1, far), 0, -600, 1920, 1080);
    assert_rect(ds_rect_overlap(rect, area), 0, 0, 640, 480);
}

static void handles_are_hit_from_both_sides(void **state)
{
    (void)state;
    const DsRect kept = { 100, 100, 200, 100 }, tiny = { 100, 100, 8, 8 };
    assert_int_equal(ds_crop_hit(kept, (DsPoint){ 92, 108 }, 10), DS_EDGE_TOP | DS_EDGE_LEFT);
    assert_int_equal(ds_crop_hit(kept, (DsPoint){ 309, 150 }, 10), DS_EDGE_RIGHT);
    assert_int_equal(ds_crop_hit(kept, (DsPoint){ 150, 191 }, 10), DS_EDGE_BOTTOM);
    assert_int_equal(ds_crop_hit(kept, (DsPoint){ 150, 150 }, 10), DS_EDGE_ALL);
    assert_int_equal(ds_crop_hit(kept, (DsPoint){ 100, 211 }, 10), DS_EDGE_NONE);
    assert_int_equal(ds_crop_hit(tiny, (DsPoint){ 107, 101 }, 10), DS_EDGE_TOP | DS_EDGE_RIGHT);
}

static void a_crop_stays_even_and_inside(void **state)
{
    (void)state;
    const DsCrop crop = { full_hd, 10, 20, 30, 41 };
    assert_crop(ds_crop_moved(crop, DS_EDGE_TOP, (DsPoint){ 50, 4.9 }), 14, 20, 30, 41);
    assert_crop(ds_crop_moved(crop, DS_EDGE_BOTTOM | DS_EDGE_RIGHT, (DsPoint){ -2.5, 500 }), 10, 0, 30, 44);
    assert_crop(ds_crop_moved(crop, DS_EDGE_TOP | DS_EDGE_LEFT, (DsPoint){ 1e12, 1e12 }), 1028, 20, 1846, 41);
    assert_crop(ds_crop_moved(crop, DS_EDGE_ALL, (DsPoint){ -99, 99 }), 30, 0, 0, 71);
    assert_crop(ds_crop_moved((DsCrop){ .source = { 16, 16 } }, DS_EDGE_LEFT, (DsPoint){ 8, 0 }), 0, 0, 0, 0);
}

static void a_crop_counts_anamorphic_pixels(void **state)
{
    (void)state;
    const DsCrop crop = { .source = { 1440, 1080 }, .left = 144, .bottom = 108 };
    const DsRect picture = { 10, 20, 960, 540 };
    assert_rect(ds_crop_rect(crop, picture), 106, 20, 864, 486);
    assert_crop(ds_crop_dragged(crop, DS_EDGE_TOP | DS_EDGE_LEFT, (DsPoint){ 40, 40 }, picture), 80, 108, 204, 0);
}

static void times_are_written_alike_throughout_a_title(void **state)
{
    (void)state;
    const DsClock film = { 7200 * DS_SECOND, 40000 };
    assert_string_equal(ds_time_text(62040999, ten_seconds).text, "1:02.040");
    assert_string_equal(ds_time_text(62040000, film).text, "0:01:02.040");
    assert_string_equal(ds_time_text(3723 * DS_SECOND, (DsClock){ 0 }).text, "1:02:03.000");
}

static void the_track_maps_time_both_ways(void **state)
{
    (void)state;
    assert_int_equal(ds_time_from_x(125, ten_seconds, 500), 2500000);
    assert_int_equal(ds_time_from_x(-5, ten_seconds, 500), 0);
    assert_int_equal(ds_time_from_x(900, ten_seconds, 500), 10 * DS_SECOND);
    assert_true(ds_time_to_x(2500000, ten_seconds, 500) == 125);
    assert_true(ds_time_to_x(DS_TIME_END, ten_seconds, 500) == 500);
    assert_true(ds_time_to_x(DS_SECOND, (DsClock){ 0 }, 500) == 0);
}

static void both_handles_of_a_short_range_can_be_taken(void **state)
{
    (void)state;
    const DsRange range = { 5000000, 5040000 };
    assert_int_equal(ds_range_hit(range, ten_seconds, 500, 245, 12), DS_GRIP_START);
    assert_int_equal(ds_range_hit(range, ten_seconds, 500, 257, 12), DS_GRIP_END);
    assert_int_equal(ds_range_hit(range, ten_seconds, 500, 237, 12), DS_GRIP_PLAYHEAD);
    assert_int_equal(ds_range_hit(whole, ten_seconds, 500, 5, 12), DS_GRIP_PLAYHEAD);
}

static void a_dragged_range_keeps_a_frame(void **state)
{
    (void)state;
    const DsRange range = { 2000000, 5000000 };
    assert_range(ds_range_dragged(range, DS_GRIP_START, 9000000, ten_seconds), 4960000, 5000000);
    assert_range(ds_range_dragged(range, DS_GRIP_END, 0, ten_seconds), 2000000, 2040000);
    assert_range(ds_range_dragged(range, DS_GRIP_END, 10000000, ten_seconds), 2000000, DS_TIME_END);
    assert_range(ds_range_dragged(whole, DS_GRIP_START, 10000000, ten_seconds), 9960000, DS_TIME_END);

    /* 33 ms from here would fall between two frames. */
    const DsClock ntsc = { 10 * DS_SECOND, 33367 };
    assert_range(ds_range_dragged((DsRange){ 67000, 900000 }, DS_GRIP_END, 0, ntsc), 67000, 101000);
}

static void a_mark_beyond_the_other_end_frees_it(void **state)
{
    (void)state;
    const DsRange range = { 2000000, 5000000 };
    assert_range(ds_range_marked(range, DS_GRIP_START, 3336667, ten_seconds), 3336000, 5000000);
    assert_range(ds_range_marked(range, DS_GRIP_START, 5000000, ten_seconds), 5000000, DS_TIME_END);
    assert_range(ds_range_marked(range, DS_GRIP_END, 2000333, ten_seconds), 0, 2000000);
    assert_range(ds_range_marked(whole, DS_GRIP_END, 7000000, (DsClock){ 0, 40000 }), 0, 7000000);
}

static void the_ends_of_a_range_show_frames_inside_it(void **state)
{
    (void)state;
    const DsRange on_frames = { 2000000, 5000000 }, between = { 2010000, 5010000 };
    assert_int_equal(ds_range_frame_at(on_frames, DS_GRIP_START, ten_seconds) / 40000, 50);
    assert_int_equal(ds_range_frame_at(on_frames, DS_GRIP_END, ten_seconds) / 40000, 124);
    assert_int_equal(ds_range_frame_at(between, DS_GRIP_START, ten_seconds) / 40000, 51);
    assert_int_equal(ds_range_frame_at(between, DS_GRIP_END, ten_seconds) / 40000, 125);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fitted_picture_is_centred_on_whole_pixels),
        cmocka_unit_test(actual_size_is_in_the_devices_pixels),
        cmocka_unit_test(panning_follows_the_pointer_and_leaves_no_gap),
        cmocka_unit_test(handles_are_hit_from_both_sides),
        cmocka_unit_test(a_crop_stays_even_and_inside),
        cmocka_unit_test(a_crop_counts_anamorphic_pixels),
        cmocka_unit_test(times_are_written_alike_throughout_a_title),
        cmocka_unit_test(the_track_maps_time_both_ways),
        cmocka_unit_test(both_handles_of_a_short_range_can_be_taken),
        cmocka_unit_test(a_dragged_range_keeps_a_frame),
        cmocka_unit_test(a_mark_beyond_the_other_end_frees_it),
        cmocka_unit_test(the_ends_of_a_range_show_frames_inside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
