/* The map from the source's frame times to the output's. */
#include "libhb/engine/video/timeline.h"

#include <libavutil/avutil.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const AVRational film = { 24000, 1001 }, milliseconds = { 1, 1000 }, mpeg_clock = { 1, 90000 };
static const hb_time_range_t whole = { 0, HB_TIME_END };
static const hb_field_plan_t untouched;
static const hb_job_video_t as_source = { .rate_mode = HB_RATE_VARIABLE };

static hb_title_t source(AVRational time_base, AVRational rate, bool constant, int64_t first_pts)
{
    return (hb_title_t){
        .origin_us = av_rescale_q(first_pts, time_base, AV_TIME_BASE_Q),
        .video = { .track.time_base = time_base,
                   .frame_rate = rate,
                   .constant_rate = constant,
                   .first_pts = first_pts },
    };
}

static int64_t pts_of(const hb_title_t *title, int64_t frame)
{
    return title->video.first_pts +
           av_rescale_q(frame, av_inv_q(title->video.frame_rate), title->video.track.time_base);
}

static void rounded_times_return_to_their_rate_for_hours(void **state)
{
    (void)state;
    const AVRational clocks[] = { milliseconds, mpeg_clock };
    for (size_t i = 0; i < HB_COUNT(clocks); i++) {
        const hb_title_t title = source(clocks[i], film, true, 126001);
        const hb_timeline_t timeline = hb_timeline_for(&title, &as_source, &untouched, whole);
        assert_int_equal(av_compare_ts(timeline.period, timeline.time_base, 1, av_inv_q(film)), 0);
        for (int64_t frame = 0; frame < 250000; frame++)
            assert_int_equal(hb_timeline_frame_time(&timeline, pts_of(&title, frame)), frame * timeline.period);
    }
}

static void a_rate_near_the_clocks_own_keeps_its_frames_apart(void **state)
{
    (void)state;
    const hb_title_t title = source(milliseconds, (AVRational){ 99199, 100 }, true, 0);
    const hb_timeline_t timeline = hb_timeline_for(&title, &as_source, &untouched, whole);
    for (int64_t frame = 0; frame < 100000; frame++)
        assert_int_equal(hb_timeline_frame_time(&timeline, pts_of(&title, frame)), frame * timeline.period);
}

static void a_time_that_is_off_the_rate_is_kept(void **state)
{
    (void)state;
    for (int constant = 0; constant <= 1; constant++) {
        const hb_title_t title = source(milliseconds, film, constant, 0);
        const hb_timeline_t timeline = hb_timeline_for(&title, &as_source, &untouched, whole);
        assert_int_equal(av_compare_ts(hb_timeline_frame_time(&timeline, 1020), timeline.time_base, 1020, milliseconds),
                         0);
    }
}

static void a_range_read_off_frames_holds_just_those(void **state)
{
    (void)state;
    const hb_title_t title = source(milliseconds, film, true, 0);
    for (int64_t first = 1; first < 2000; first++) {
        const hb_time_range_t range = { pts_of(&title, first) * 1000, pts_of(&title, first + 7) * 1000 };
        const hb_timeline_t timeline = hb_timeline_for(&title, &as_source, &untouched, range);
        assert_int_equal(hb_timeline_frame_time(&timeline, pts_of(&title, first)), 0);
        assert_int_equal(hb_timeline_span(&timeline).end, 7 * timeline.period);
    }
}

static void a_range_holds_on_a_clock_finer_than_its_own(void **state)
{
    (void)state;
    const AVRational clocks[] = { { 1, 1200000 }, { 1, 9000000 } };
    for (size_t i = 0; i < 2 * HB_COUNT(clocks); i++) {
        const hb_title_t title = source(clocks[i / 2], film, i % 2, 0);
        for (int64_t first = 0; first < 100; first++) {
            const hb_time_range_t range = { av_rescale_q(first, av_inv_q(film), AV_TIME_BASE_Q),
                                            av_rescale_q(first + 7, av_inv_q(film), AV_TIME_BASE_Q) };
            const hb_timeline_t timeline = hb_timeline_for(&title, &as_source, &untouched, range);
            assert_int_equal(hb_timeline_frame_time(&timeline, pts_of(&title, first)), 0);
            assert_int_equal(hb_timeline_frame_time(&timeline, pts_of(&title, first + 7)),
                             hb_timeline_span(&timeline).end);
        }
    }
}

static void a_range_never_moves_before_the_first_frame(void **state)
{
    (void)state;
    const hb_title_t title = source(milliseconds, (AVRational){ 999, 1 }, true, 0);
    const hb_time_range_t range = { 1, HB_TIME_END };
    assert_int_equal(hb_timeline_for(&title, &as_source, &untouched, range).range.start_us, 0);
}

static void a_constant_rate_takes_the_nearest_frames(void **state)
{
    (void)state;
    const hb_title_t title = source(mpeg_clock, (AVRational){ 30, 1 }, true, 0);
    const hb_job_video_t job = { .rate_mode = HB_RATE_CONSTANT, .rate = { 10, 1 } };
    const hb_timeline_t timeline = hb_timeline_for(&title, &job, &untouched, whole);
    const int slots[] = { 0, 1, 1, 1, 2, 2, 2, 3 };
    for (int frame = 0; frame < (int)HB_COUNT(slots); frame++)
        assert_int_equal(hb_timeline_slot(&timeline, hb_timeline_frame_time(&timeline, pts_of(&title, frame))),
                         slots[frame] * timeline.period);
}

/* Of 100 frames that come about every 20 ms. */
static int kept_under_peak(int peak)
{
    const hb_title_t title = source(milliseconds, (AVRational){ 50, 1 }, false, 0);
    const hb_job_video_t job = { .rate_mode = HB_RATE_PEAK, .rate = { peak, 1 } };
    const hb_timeline_t timeline = hb_timeline_for(&title, &job, &untouched, whole);
    int kept = 1;
    for (int64_t frame = 1, previous = 0; frame < 100; frame++) {
        int64_t time = hb_timeline_frame_time(&timeline, frame * 20 - frame % 3);
        kept += !hb_timeline_exceeds_peak(&timeline, previous, time);
        previous = time;
    }
    return kept;
}

static void a_peak_rate_drops_the_excess_but_not_jitter(void **state)
{
    (void)state;
    assert_int_equal(kept_under_peak(10), 20);
    assert_int_equal(kept_under_peak(25), 50);
    assert_int_equal(kept_under_peak(50), 100);
}

static void wild_times_keep_their_sign(void **state)
{
    (void)state;
    const hb_title_t title = source(milliseconds, film, true, 5);
    const hb_timeline_t timeline = hb_timeline_for(&title, &as_source, &untouched, whole);
    assert_true(hb_timeline_frame_time(&timeline, INT64_MAX / 64) > 0);
    assert_true(hb_timeline_frame_time(&timeline, INT64_MIN + 1) < 0);
    assert_int_equal(hb_timeline_frame_duration(&timeline, -1), timeline.period);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounded_times_return_to_their_rate_for_hours),
        cmocka_unit_test(a_rate_near_the_clocks_own_keeps_its_frames_apart),
        cmocka_unit_test(a_time_that_is_off_the_rate_is_kept),
        cmocka_unit_test(a_range_read_off_frames_holds_just_those),
        cmocka_unit_test(a_range_holds_on_a_clock_finer_than_its_own),
        cmocka_unit_test(a_range_never_moves_before_the_first_frame),
        cmocka_unit_test(a_constant_rate_takes_the_nearest_frames),
        cmocka_unit_test(a_peak_rate_drops_the_excess_but_not_jitter),
        cmocka_unit_test(wild_times_keep_their_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
