#include "apps/gtk/viewer/times.h"

#include <math.h>
#include <stdio.h>

#define MILLISECOND 1000

static int64_t between(int64_t value, int64_t least, int64_t most)
{
    value = value < most ? value : most;
    return value > least ? value : least;
}

DsTimeText ds_time_text(int64_t time, DsClock clock)
{
    const int hour = 3600, ms = (int)(time / MILLISECOND % 1000), seconds = (int)(time / DS_SECOND);
    DsTimeText result;
    if (seconds >= hour || clock.duration >= hour * DS_SECOND)
        snprintf(result.text, sizeof result.text, "%d:%02d:%02d.%03d", seconds / hour, seconds / 60 % 60, seconds % 60,
                 ms);
    else
        snprintf(result.text, sizeof result.text, "%d:%02d.%03d", seconds / 60, seconds % 60, ms);
    return result;
}

int64_t ds_time_clamped(int64_t time, DsClock clock)
{
    return between(time, 0, clock.duration > 0 ? clock.duration : DS_TIME_END);
}

double ds_time_to_x(int64_t time, DsClock clock, double width)
{
    if (clock.duration <= 0)
        return time == DS_TIME_END ? width : 0;
    return width * (double)ds_time_clamped(time, clock) / (double)clock.duration;
}

int64_t ds_time_from_x(double x, DsClock clock, double width)
{
    return width > 0 ? ds_time_clamped(llround(x / width * (double)clock.duration), clock) : 0;
}

DsGrip ds_range_hit(DsRange range, DsClock clock, double width, double x, double reach)
{
    const double before = ds_time_to_x(range.start, clock, width) - x,
                 after = x - ds_time_to_x(range.end, clock, width);
    if (before >= 0 && before <= reach)
        return DS_GRIP_START;
    return after >= 0 && after <= reach ? DS_GRIP_END : DS_GRIP_PLAYHEAD;
}

/* Rounding down keeps a frame that begins at `time` on the same side. */
static int64_t whole_milliseconds(int64_t time)
{
    return time - time % MILLISECOND;
}

DsRange ds_range_dragged(DsRange range, DsGrip grip, int64_t time, DsClock clock)
{
    const int64_t shortest = whole_milliseconds(clock.period + MILLISECOND - 1);
    if (grip == DS_GRIP_START) {
        range.start = whole_milliseconds(between(time, 0, ds_time_clamped(range.end, clock) - shortest));
        return range;
    }
    time = between(time, range.start + shortest, DS_TIME_END);
    range.end = clock.duration > 0 && time + DS_TIME_MARGIN >= clock.duration ? DS_TIME_END : whole_milliseconds(time);
    return range;
}

DsRange ds_range_marked(DsRange range, DsGrip grip, int64_t time, DsClock clock)
{
    if (grip == DS_GRIP_START && time >= range.end)
        range.end = DS_TIME_END;
    if (grip == DS_GRIP_END && whole_milliseconds(time) <= range.start)
        range.start = 0;
    /* A mark is on a real frame, which may be shorter than the average. */
    clock.period = MILLISECOND;
    return ds_range_dragged(range, grip, time, clock);
}

int64_t ds_range_frame_at(DsRange range, DsGrip grip, DsClock clock)
{
    if (grip == DS_GRIP_START)
        return range.start > 0 ? ds_time_clamped(range.start + clock.period - DS_TIME_MARGIN, clock) : 0;
    return ds_time_clamped(range.end - DS_TIME_MARGIN, clock);
}
