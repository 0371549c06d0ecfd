/* Properties of the map from the source's times to the output's, for any clock, rate and range. */
#include "libhb/engine/video/timeline.h"
#include "test/fuzz/support/fuzz.h"

#include <math.h>
#include <stdlib.h>

#define FRAMES      40
#define MAX_SECONDS (100 * 3600)

static void sow(void)
{
    fuzz_seed_noise(40);
}

/* From one frame in 1001 seconds to 1000 a second. */
static AVRational take_rate(fuzz_input_t *input)
{
    static const int units[] = { 1, 1001, 100, 997 };
    const int den = units[fuzz_take_byte(input) % HB_COUNT(units)];
    return av_mul_q((AVRational){ fuzz_take_number(input, 1, 1000 * den), den }, (AVRational){ 1, 1 });
}

static hb_title_t take_title(fuzz_input_t *input)
{
    static const int clocks[] = { 1000, 90000, 12800, 27000000, 1000000000 };
    hb_title_t title = { .video.frame_rate = take_rate(input) };
    const uint8_t flags = fuzz_take_byte(input), clock = flags / 2 % (HB_COUNT(clocks) + 1);
    title.video.constant_rate = flags % 2;
    title.video.track.time_base =
        clock < HB_COUNT(clocks) ? (AVRational){ 1, clocks[clock] } : av_inv_q(title.video.frame_rate);
    title.video.first_pts = fuzz_take_number(input, 0, 1 << 24) - 1000;
    title.origin_us = av_rescale_q(title.video.first_pts, title.video.track.time_base, AV_TIME_BASE_Q) -
                      fuzz_take_number(input, 0, 500000);
    return title;
}

static void check_slot(const hb_timeline_t *timeline, int64_t previous, int64_t time)
{
    const int64_t slot = hb_timeline_slot(timeline, time);
    REQUIRE(slot % timeline->period == 0 && llabs(slot - time) <= timeline->period);
    REQUIRE(slot >= hb_timeline_slot(timeline, previous));
}

/* Frames keep their order and their moments, and a range moves them all alike. */
static void check_frames(const hb_title_t *title, const hb_timeline_t *whole, const hb_timeline_t *part, int first)
{
    const AVRational clock = title->video.track.time_base;
    const double tolerance = av_q2d(clock) + 2 * av_q2d(part->time_base) + 5e-6;
    int64_t previous = 0;
    for (int frame = first; frame < first + FRAMES; frame++) {
        const int64_t pts = title->video.first_pts + av_rescale_q(frame, av_inv_q(title->video.frame_rate), clock);
        const int64_t subticks = hb_in_subticks(pts, part->subticks), time = hb_timeline_frame_time(part, subticks);
        const double moment = (double)pts * av_q2d(clock) - (double)title->origin_us / 1e6;
        REQUIRE(fabs((double)hb_timeline_title_us(part, time) / 1e6 - moment) <= tolerance);
        if (part->source_constant)
            REQUIRE(time - part->first_frame == hb_timeline_frame_time(whole, subticks) - whole->first_frame);
        if (frame > first) {
            REQUIRE(time > previous);
            check_slot(part, previous, time);
        }
        previous = time;
    }
}

static void run(fuzz_input_t input)
{
    static const hb_rate_mode_t modes[] = { HB_RATE_VARIABLE, HB_RATE_CONSTANT, HB_RATE_PEAK };
    const hb_title_t title = take_title(&input);
    const uint8_t flags = fuzz_take_byte(&input);
    const hb_field_plan_t fields = { .bobs = flags & 1 };
    const hb_job_video_t video = { .rate_mode = modes[flags / 4 % HB_COUNT(modes)],
                                   .rate = flags & 2 ? take_rate(&input) : (AVRational){ 0, 1 } };
    hb_time_range_t range = { .start_us = fuzz_take_number(&input, 0, INT32_MAX - 1) };
    range.end_us = range.start_us + fuzz_take_number(&input, 1, INT32_MAX);

    const hb_timeline_t whole = hb_timeline_for(&title, &video, &fields, (hb_time_range_t){ 0, HB_TIME_END });
    const hb_timeline_t part = hb_timeline_for(&title, &video, &fields, range);
    REQUIRE(part.time_base.den >= 1000 && av_cmp_q(part.time_base, whole.time_base) == 0 && part.end >= 0);
    if (part.constant)
        REQUIRE(av_compare_ts(part.period, part.time_base, 1, av_inv_q(part.frame_rate)) == 0);
    check_frames(&title, &whole, &part,
                 fuzz_take_number(&input, 0, (int)(MAX_SECONDS * av_q2d(title.video.frame_rate))));
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 10000)
