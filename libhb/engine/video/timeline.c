#include "libhb/engine/video/timeline.h"

#include <libavutil/avutil.h>

#include <stdlib.h>

/* MP4 keeps a frame's duration in 32 bits: at this rate, a still may last three minutes. */
#define MAX_TICKS_PER_SECOND 10000000

static int64_t least_common_multiple(int64_t a, int64_t b)
{
    return a / av_gcd(a, b) * b;
}

static AVRational choose_time_base(const hb_title_video_t *video)
{
    int64_t ticks = video->track.time_base.den;
    if (video->constant_rate) {
        ticks = least_common_multiple(ticks, video->frame_rate.num);
        if (ticks > MAX_TICKS_PER_SECOND)
            ticks = HB_ROUND_UP(INT64_C(90000), video->frame_rate.num);
    } else if (ticks > MAX_TICKS_PER_SECOND) {
        ticks = AV_TIME_BASE;
    }
    /* Leaves room between frames for one whose time has to be mended. */
    return (AVRational){ 1, (int)(ticks < 1000 ? HB_ROUND_UP(1000, ticks) : ticks) };
}

/* The time of the first frame at or after `title_us`, of frames `period_us` apart from `first_us`. */
static int64_t round_to_frame(int64_t title_us, int64_t first_us, AVRational period)
{
    if (title_us <= first_us || title_us == HB_TIME_END)
        return title_us;
    /* A job's times come in 90 kHz ticks, which may fall just after the frame that they mean. */
    const int64_t slack_us = 12;
    int64_t frames = av_rescale_q_rnd(title_us - first_us - slack_us, AV_TIME_BASE_Q, period, AV_ROUND_UP);
    return first_us + av_rescale_q(frames, period, AV_TIME_BASE_Q);
}

hb_timeline_t hb_timeline_for(const hb_title_t *title, hb_time_range_t range)
{
    const hb_title_video_t *video = &title->video;
    const AVRational period = av_inv_q(video->frame_rate);
    hb_timeline_t self = {
        .time_base = choose_time_base(video),
        .constant = video->constant_rate,
        .range = range,
        .source_time_base = video->track.time_base,
        .source_first_pts = video->first_pts,
    };
    self.period = HB_MAX(1, av_rescale_q(1, period, self.time_base));

    int64_t first_us = av_rescale_q(video->first_pts, self.source_time_base, AV_TIME_BASE_Q) - title->origin_us;
    if (self.constant) {
        self.range.start_us = round_to_frame(range.start_us, first_us, period);
        self.range.end_us = round_to_frame(range.end_us, first_us, period);
        if (av_div_q(period, self.source_time_base).den > 1)
            self.rounding = av_rescale_q_rnd(1, self.source_time_base, self.time_base, AV_ROUND_UP);
    }

    self.first_frame = hb_timeline_time(&self, first_us);
    if (self.constant && self.first_frame < 0)
        self.first_frame = -av_rescale(-self.first_frame, 1, self.period) * self.period;
    return self;
}

int64_t hb_timeline_frame_time(const hb_timeline_t *self, int64_t source_pts)
{
    int64_t time =
        av_rescale_q(av_sat_sub64(source_pts, self->source_first_pts), self->source_time_base, self->time_base);
    /* Leaves room for sums, whatever a damaged file says. */
    time = HB_CLAMP(time, INT64_MIN / 4, INT64_MAX / 4);
    int64_t on_grid = av_rescale(time, 1, self->period) * self->period;
    return self->first_frame + (llabs(time - on_grid) <= self->rounding ? on_grid : time);
}

int64_t hb_timeline_time(const hb_timeline_t *self, int64_t title_us)
{
    return title_us == HB_TIME_END ? HB_TIME_END
                                   : av_rescale_q(title_us - self->range.start_us, AV_TIME_BASE_Q, self->time_base);
}
