/* Where segments end, given made-up packet sizes. */
#include "libhb/engine/segment/cut.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    RATE = 25,
    KEYINT = 10 * RATE,
    COUNT = 100 * KEYINT,
    KEY_SIZE = 40000,
    BUSY_SIZE = 10000,
    STILL_SIZE = 20,
    NEAR_THE_END = 5 * KEYINT,
};

static hb_cut_frame_t frames[COUNT];

static void make_source(int gop, int size)
{
    for (int i = 0; i < COUNT; i++)
        frames[i] = (hb_cut_frame_t){ .size = i % gop ? size : KEY_SIZE, .is_keyframe = i % gop == 0 };
}

static int choose(int count, int64_t remaining)
{
    const hb_cut_rules_t rules = hb_cut_rules(KEYINT, RATE, true, RATE);
    return hb_choose_cut(&rules, frames, count, remaining);
}

static void unit_is_whole_keyframe_intervals(void **state)
{
    (void)state;
    assert_int_equal(hb_cut_rules(300, 30, true, 29.97).unit, 300);
    assert_int_equal(hb_cut_rules(48, 24, true, 24).unit, 240);
    assert_int_equal(hb_cut_rules(100, 10, true, 24).unit, 300);
    assert_int_equal(hb_cut_rules(1 << 30, 25, true, 25).unit, 60 * 25);
    assert_int_equal(hb_cut_rules(10, 1, true, 0.1).unit, 10);
}

static void segments_shrink_towards_the_end(void **state)
{
    (void)state;
    make_source(18, BUSY_SIZE);
    assert_int_equal(choose(COUNT, 1000 * KEYINT), 6 * KEYINT);
    assert_int_equal(choose(COUNT, 36 * KEYINT), 3 * KEYINT);
    assert_int_equal(choose(COUNT, NEAR_THE_END), KEYINT);
}

static void short_segments_are_one_unit_even_far_from_a_keyframe(void **state)
{
    (void)state;
    hb_cut_rules_t rules = hb_cut_rules(KEYINT, RATE, true, RATE);
    rules.max_units = 1;
    for (int gop = 18; gop < COUNT; gop *= 20) {
        make_source(gop, BUSY_SIZE);
        assert_int_equal(hb_choose_cut(&rules, frames, COUNT, 1000 * KEYINT), KEYINT);
    }
}

static void leaves_no_tiny_last_segment(void **state)
{
    (void)state;
    make_source(25, BUSY_SIZE);
    for (int count = 0; count < KEYINT + RATE; count++)
        assert_true(choose(count, count) >= count);
    assert_int_equal(choose(KEYINT + 2 * RATE, KEYINT + 2 * RATE), KEYINT);
}

static void cuts_at_a_scene_or_a_chapter(void **state)
{
    (void)state;
    make_source(KEYINT, BUSY_SIZE);
    frames[KEYINT] = frames[1];
    frames[200] = frames[200 + KEYINT] = frames[0];
    assert_int_equal(choose(2 * KEYINT, NEAR_THE_END), 200);

    make_source(25, BUSY_SIZE);
    frames[190].is_marked = true;
    assert_int_equal(choose(COUNT, NEAR_THE_END), 190);
}

static void sees_a_scene_between_fixed_keyframes(void **state)
{
    (void)state;
    make_source(50, 4000);
    frames[215].size = KEY_SIZE;
    assert_int_equal(choose(COUNT, NEAR_THE_END), 215);
}

static void still_pictures_get_long_segments(void **state)
{
    (void)state;
    make_source(KEYINT, STILL_SIZE);
    int cut = choose(COUNT, NEAR_THE_END);
    assert_in_range(cut, 30 * KEYINT, 70 * KEYINT);
    assert_int_equal(cut % KEYINT, 0);
}

static void rare_keyframes_get_long_segments(void **state)
{
    (void)state;
    make_source(4 * KEYINT, BUSY_SIZE);
    assert_int_equal(choose(COUNT, NEAR_THE_END), 4 * KEYINT);
}

static void a_lead_in_starts_at_a_keyframe_if_those_are_far_apart(void **state)
{
    (void)state;
    hb_cut_rules_t rules = hb_cut_rules(KEYINT, RATE, true, RATE);
    rules.lead_in = 14;
    make_source(KEYINT, BUSY_SIZE);
    assert_int_equal(hb_choose_cut(&rules, frames, COUNT, NEAR_THE_END), KEYINT + 14);
    make_source(RATE, BUSY_SIZE);
    assert_int_equal(hb_choose_cut(&rules, frames, COUNT, NEAR_THE_END), KEYINT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unit_is_whole_keyframe_intervals),
        cmocka_unit_test(segments_shrink_towards_the_end),
        cmocka_unit_test(short_segments_are_one_unit_even_far_from_a_keyframe),
        cmocka_unit_test(leaves_no_tiny_last_segment),
        cmocka_unit_test(cuts_at_a_scene_or_a_chapter),
        cmocka_unit_test(sees_a_scene_between_fixed_keyframes),
        cmocka_unit_test(still_pictures_get_long_segments),
        cmocka_unit_test(rare_keyframes_get_long_segments),
        cmocka_unit_test(a_lead_in_starts_at_a_keyframe_if_those_are_far_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
