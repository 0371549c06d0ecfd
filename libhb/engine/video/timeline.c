#include "libhb/engine/video/timeline.h"

#include "libhb/base/error.h"

#include <libavutil/avutil.h>

#include <stdlib.h>

/* MP4 keeps a frame's duration in 32 bits: at this rate, a still may last three minutes. */
#define MAX_TICKS_PER_SECOND 10000000

static int64_t least_common_multiple(int64_t a, int64_t b)
{
    return a / av_gcd(a, b) * b;
}

/* Sets the mode and the rate. */
static void choose_rate(hb_timeline_t *self, const hb_title_video_t *source, const hb_job_video_t *job)
{
    AVRational wanted = job->rate.num > 0 ? job->rate : source->frame_rate;
    bool is_too_fast = av_cmp_q(source->frame_rate, wanted) > 0;
    self->mode = job->rate_mode;
    /* Thinning out evenly spaced frames gives uneven ones, unless they are retimed. */
    if (self->mode == HB_RATE_PEAK && source->constant_rate && is_too_fast)
        self->mode = HB_RATE_CONSTANT;
    if (self->mode == HB_RATE_PEAK && job->rate.num == 0)
        self->mode = HB_RATE_VARIABLE;

    bool takes_wanted = self->mode == HB_RATE_CONSTANT || (self->mode == HB_RATE_PEAK && is_too_fast);
    self->frame_rate = takes_wanted ? wanted : source->frame_rate;
    self->peak_rate = wanted;
    self->constant = self->mode == HB_RATE_CONSTANT || source->constant_rate;
}

static AVRational choose_time_base(const hb_timeline_t *self, const hb_title_video_t *source)
{
    int64_t ticks = source->track.time_base.den;
    if (source->constant_rate)
        ticks = least_common_multiple(ticks, source->frame_rate.num);
    else
        ticks *= self->subticks;
    if (self->constant && ticks <= MAX_TICKS_PER_SECOND)
        ticks = least_common_multiple(ticks, self->frame_rate.num);
    if (ticks > MAX_TICKS_PER_SECOND)
        ticks = self->constant ? HB_ROUND_UP(INT64_C(90000), self->frame_rate.num) : AV_TIME_BASE;
    /* Leaves room between frames for one whose time has to be mended. */
    return (AVRational){ 1, (int)(ticks < 1000 ? HB_ROUND_UP(1000, ticks) : ticks) };
}

/* The time of the first frame at or after `title_us`, less some slack, where the first of all is at `first_us`. */
static int64_t round_to_frame(int64_t title_us, int64_t slack_us, int64_t first_us, AVRational period)
{
    if (title_us <= first_us || title_us == HB_TIME_END)
        return title_us;
    int64_t frames = av_rescale_q_rnd(title_us - first_us - slack_us, AV_TIME_BASE_Q, period, AV_ROUND_UP);
    return first_us + av_rescale_q(HB_MAX(frames, 0), period, AV_TIME_BASE_Q);
}

static int64_t output_time(const hb_timeline_t *self, int64_t title_us)
{
    return title_us == HB_TIME_END ? HB_TIME_END
                                   : av_rescale_q(title_us - self->range.start_us, AV_TIME_BASE_Q, self->time_base);
}

/* The source with the rate that the field filters give it. */
static hb_title_video_t retimed(hb_title_video_t source, const hb_field_plan_t *fields)
{
    if (fields->pulldown == HB_PULLDOWN_HARD)
        source.frame_rate = av_mul_q(source.frame_rate, (AVRational){ HB_FILM_FRAMES, HB_PULLDOWN_FRAMES });
    if (fields->pulldown == HB_PULLDOWN_SOFT && !source.constant_rate) {
        source.frame_rate = (AVRational){ 24000, 1001 };
        source.constant_rate = true;
    }
    if (fields->bobs)
        source.frame_rate = av_mul_q(source.frame_rate, (AVRational){ 2, 1 });
    return source;
}

hb_timeline_t hb_timeline_for(const hb_title_t *title, const hb_job_video_t *video, const hb_field_plan_t *fields,
                              hb_time_range_t range)
{
    const hb_title_video_t filtered = retimed(title->video, fields), *source = &filtered;
    const AVRational source_period = av_inv_q(source->frame_rate);
    hb_timeline_t self = {
        .path = title->path,
        .range = range,
        .source_time_base = source->track.time_base,
        .subticks = hb_detelecine_subticks(fields) * hb_deinterlacer_subticks(fields),
        .source_constant = source->constant_rate,
    };
    self.source_first_pts = hb_in_subticks(source->first_pts, self.subticks);
    choose_rate(&self, source, video);
    self.time_base = choose_time_base(&self, source);
    self.period = HB_MAX(1, av_rescale_q(1, av_inv_q(self.frame_rate), self.time_base));
    self.source_period = HB_MAX(1, av_rescale_q(1, source_period, self.time_base));

    int64_t first_us = av_rescale_q(source->first_pts, self.source_time_base, AV_TIME_BASE_Q) - title->origin_us;
    if (self.source_constant) {
        /* A time that was read off a frame has that frame's rounding, and a job's has that of 90 kHz ticks. */
        int64_t slack_us = 12;
        if (av_div_q(av_inv_q(title->video.frame_rate), self.source_time_base).den > 1 &&
            av_div_q(source_period, self.time_base).den == 1) {
            self.rounding = av_rescale_q_rnd(1, self.source_time_base, self.time_base, AV_ROUND_UP);
            slack_us += av_rescale_q(1, self.source_time_base, AV_TIME_BASE_Q);
        }
        /* Soft pulldown shows every other frame half a field early or late. */
        if (fields->pulldown == HB_PULLDOWN_SOFT)
            self.rounding = self.source_period / 4;
        self.range.start_us = round_to_frame(range.start_us, slack_us, first_us, source_period);
        self.range.end_us = round_to_frame(range.end_us, slack_us, first_us, source_period);
    }

    /* Frames since the first are counted, not timed, so that the range starts and ends at a frame exactly. */
    self.first_frame = output_time(&self, first_us);
    if (self.source_constant && self.first_frame < 0) {
        int64_t skipped = av_rescale_q(self.range.start_us - first_us, AV_TIME_BASE_Q, source_period);
        self.first_frame = -av_rescale_q(skipped, source_period, self.time_base);
    }
    self.end = output_time(&self, self.range.end_us);
    if (self.source_constant && self.end != HB_TIME_END && self.range.end_us > first_us) {
        int64_t frames = av_rescale_q(self.range.end_us - first_us, AV_TIME_BASE_Q, source_period);
        self.end = self.first_frame + av_rescale_q(frames, source_period, self.time_base);
    }
    return self;
}

void hb_timeline_open_at_zero(hb_timeline_t *self)
{
    self->opens_at_zero = self->first_frame > 0;
}

hb_span_t hb_timeline_span(const hb_timeline_t *self)
{
    return (hb_span_t){ 0, self->end };
}

/* A range is in microseconds, so on a finer clock it can just miss the frames that it was read off. */
static int64_t snap_to_range(const hb_timeline_t *self, int64_t time)
{
    int64_t slack = 2 * self->time_base.den / AV_TIME_BASE;
    if (llabs(time) <= slack)
        return 0;
    return self->end != HB_TIME_END && llabs(time - self->end) <= slack ? self->end : time;
}

static int64_t from_subticks(const hb_timeline_t *self, int64_t count)
{
    return av_rescale(count, (int64_t)self->source_time_base.num * self->time_base.den,
                      (int64_t)self->source_time_base.den * self->subticks);
}

/* Not from the rounded time: near the source clock's own rate, half a tick decides between two frames. */
static int64_t nearest_frame_time(const hb_timeline_t *self, int64_t count)
{
    const int64_t half_ticks = av_rescale_rnd(count, INT64_C(2) * self->source_time_base.num * self->time_base.den,
                                              (int64_t)self->source_time_base.den * self->subticks, AV_ROUND_DOWN);
    return av_rescale(HB_CLAMP(half_ticks, INT64_MIN / 2, INT64_MAX / 2), 1, 2 * self->source_period) *
           self->source_period;
}

int64_t hb_timeline_frame_time(const hb_timeline_t *self, int64_t source_pts)
{
    if (self->opens_at_zero && source_pts == self->source_first_pts)
        return 0;
    const int64_t count = av_sat_sub64(source_pts, self->source_first_pts);
    int64_t time = from_subticks(self, count);
    /* Leaves room for sums, whatever a damaged file says. */
    time = HB_CLAMP(time, INT64_MIN / 4, INT64_MAX / 4);
    if (!self->source_constant)
        return snap_to_range(self, self->first_frame + time);
    const int64_t on_grid = nearest_frame_time(self, count);
    return self->first_frame + (llabs(time - on_grid) <= self->rounding ? on_grid : time);
}

int64_t hb_timeline_frame_duration(const hb_timeline_t *self, int64_t source_duration)
{
    int64_t stated = from_subticks(self, HB_CLAMP(source_duration, 0, INT32_MAX));
    return stated <= 0 || (self->source_constant && stated <= self->source_period + self->rounding)
               ? self->source_period
               : stated;
}

int64_t hb_timeline_slot(const hb_timeline_t *self, int64_t time)
{
    /* The allowance makes each slot show the frame that is nearest to it. */
    return av_rescale_rnd(time - HB_MIN(self->period, self->source_period) / 2, 1, self->period, AV_ROUND_UP) *
           self->period;
}

hb_status_t hb_timeline_check_repeats(const hb_timeline_t *self, int64_t from, int64_t until, hb_error_t *error)
{
    if (until - from <= (int64_t)HB_MAX_GAP_HOURS * 3600 * self->time_base.den)
        return HB_OK;
    return hb_fail(error, HB_ERR_INVALID,
                   "%s has no new picture for %.1f hours; the limit is %d at a constant rate, so use --vfr", self->path,
                   (double)(until - from) / self->time_base.den / 3600, HB_MAX_GAP_HOURS);
}

bool hb_timeline_exceeds_peak(const hb_timeline_t *self, int64_t previous, int64_t time)
{
    if (self->mode != HB_RATE_PEAK)
        return false;

    /* A source that keeps to the peak on average must not lose frames to its jitter. */
    const AVRational peak_period = av_inv_q(self->peak_rate);
    const int64_t least = av_rescale_q(1, peak_period, self->time_base);
    if (self->source_period >= least - least / 100 && time - previous >= least * 3 / 4)
        return false;

    /* Time is cut into periods, each of which keeps its first frame. */
    const int64_t allowance = HB_MIN(least, self->source_period) / 2;
    return av_rescale_q_rnd(previous + allowance, self->time_base, peak_period, AV_ROUND_DOWN) ==
           av_rescale_q_rnd(time + allowance, self->time_base, peak_period, AV_ROUND_DOWN);
}

int64_t hb_timeline_title_us(const hb_timeline_t *self, int64_t time)
{
    return time == HB_TIME_END ? HB_TIME_END
                               : self->range.start_us + av_rescale_q(time, self->time_base, AV_TIME_BASE_Q);
}
