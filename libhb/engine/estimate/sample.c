/* In one pass, the pipeline is not told where the window ends, and is stopped once its packets are out. An encoder that
 * saw an end coming would spend less on the pictures before it, and would get through them faster. */
#include "libhb/engine/estimate/sample.h"

#include "libhb/base/thread.h"

#include <math.h>
#include <stdlib.h>

#define VBV_FILL 0.5

/* Of a pass that is timed from start to end, this much is not the filling and draining that a segment does once. */
#define STEADY_SHARE 0.88

/* An index may go by decoding times, which are this many frames early at the most. */
#define USUAL_FRAME_DELAY 3

typedef struct gauge {
    hb_work_t work;
    struct attempt *attempt;
    int packets, since_keyframe;
    int64_t first_ns, last_ns;
} gauge_t;

typedef struct attempt {
    hb_sample_setup_t *setup;
    hb_span_t window;
    hb_video_part_t part;
    hb_sample_t *sample;
    int64_t start_ns;
    bool is_done;
} attempt_t;

static int64_t now_ns(const attempt_t *attempt)
{
    return hb_team_clock_ns(attempt->setup->context->team);
}

static double window_seconds(const attempt_t *attempt)
{
    return (double)(attempt->window.end - attempt->window.start) * av_q2d(attempt->setup->context->timeline.time_base);
}

static void count_packet(gauge_t *self, const AVPacket *packet)
{
    hb_sample_t *sample = self->attempt->sample;
    const hb_encoder_traits_t *traits = &self->attempt->setup->outlook.traits;
    const bool is_keyframe = packet->flags & AV_PKT_FLAG_KEY;
    const bool is_due = is_keyframe && (sample->frames == 0 || self->since_keyframe >= traits->keyint);
    sample->frames++;
    sample->due_keyframes += is_due;
    *(is_due ? &sample->due_bytes : &sample->other_bytes) += packet->size;
    sample->scene_cuts += is_keyframe && !is_due;
    sample->frames_open_to_cuts += self->since_keyframe >= traits->min_keyint;
    self->since_keyframe = is_keyframe ? 1 : self->since_keyframe + 1;
}

static void finish_window(gauge_t *self)
{
    attempt_t *attempt = self->attempt;
    hb_sample_t *sample = attempt->sample;
    if (self->packets > 1) {
        const double each = (double)(self->last_ns - self->first_ns) / HB_NS_PER_SECOND / (self->packets - 1);
        sample->pace = sample->last_pace = each * sample->frames / window_seconds(attempt);
        sample->lead_seconds = (double)(self->first_ns - attempt->start_ns) / HB_NS_PER_SECOND;
    }
    attempt->is_done = true;
    attempt->setup->unfinished--;
}

static hb_status_t measure_packet(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    (void)error;
    gauge_t *self = (gauge_t *)work;
    attempt_t *attempt = self->attempt;
    const AVPacket *packet = input->packet;
    if (attempt->part.encoder.pass == HB_PASS_SECOND)
        count_packet(self, packet);
    if (attempt->part.encoder.pass != HB_PASS_ONLY)
        return HB_OK;

    if (!attempt->is_done) {
        self->last_ns = now_ns(attempt);
        if (self->packets++ == 0)
            self->first_ns = self->last_ns;
        if (packet->pts < attempt->window.end)
            count_packet(self, packet);
        else if (packet->dts >= attempt->window.end)
            finish_window(self);
    }
    if (attempt->is_done && !(attempt->setup->is_closing && attempt->setup->unfinished > 0))
        hb_work_stop(work);
    return HB_OK;
}

static hb_status_t measure_end(hb_work_t *work, hb_error_t *error)
{
    (void)error;
    gauge_t *self = (gauge_t *)work;
    if (!self->attempt->is_done && self->packets > 0)
        finish_window(self);
    return HB_OK;
}

static hb_status_t open_gauge(void *attempt, const AVCodecParameters *codec, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "sample gauge", .work = measure_packet, .flush = measure_end };

    (void)codec;
    gauge_t *gauge = hb_work_create(&class, sizeof *gauge);
    if (!gauge)
        return hb_fail_memory(error);
    gauge->attempt = attempt;
    *work = &gauge->work;
    return HB_OK;
}

static hb_status_t run_pass(attempt_t *attempt, hb_pass_t pass, hb_error_t *error)
{
    const int64_t max_run_up_us = INT64_C(30) * AV_TIME_BASE;
    hb_video_part_t *part = &attempt->part;
    part->encoder.pass = pass;
    for (;; part->run_up_us = 8 * part->run_up_us + AV_TIME_BASE / 2) {
        attempt->start_ns = now_ns(attempt);
        HB_TRY(hb_run_video_part(attempt->setup->context, part, open_gauge, attempt, error));
        if (!part->tally->started_late || part->run_up_us > max_run_up_us)
            break;
    }
    attempt->sample->is_valid = !part->tally->started_late;
    return HB_OK;
}

static double pace_since_start(const attempt_t *attempt)
{
    return STEADY_SHARE * (double)(now_ns(attempt) - attempt->start_ns) / HB_NS_PER_SECOND / window_seconds(attempt);
}

/* A second pass needs a first that has ended, so these are timed from start to end. The window moves back to a keyframe
 * of the source, where nothing is decoded in vain. */
static hb_status_t run_two_passes(attempt_t *attempt, hb_error_t *error)
{
    const hb_timeline_t *timeline = &attempt->setup->context->timeline;
    const int64_t start_us = hb_timeline_title_us(timeline, attempt->window.start);
    const int64_t back = av_rescale_q(start_us - hb_profile_keyframe(attempt->setup->profile, start_us), AV_TIME_BASE_Q,
                                      timeline->time_base);
    const int64_t shift = HB_CLAMP(back - USUAL_FRAME_DELAY * timeline->source_period, 0, attempt->window.start);
    attempt->part.span = (hb_span_t){ attempt->window.start - shift, attempt->window.end - shift };

    HB_TRY(run_pass(attempt, HB_PASS_FIRST, error));
    const double first_pace = pace_since_start(attempt);
    if (attempt->part.tally->frames == 0)
        return HB_OK;
    HB_TRY(run_pass(attempt, HB_PASS_SECOND, error));
    attempt->sample->last_pace = pace_since_start(attempt);
    attempt->sample->pace = first_pace + attempt->sample->last_pace;
    return HB_OK;
}

static hb_status_t encode(attempt_t *attempt, int number, hb_error_t *error)
{
    const hb_store_t *store = attempt->setup->store;
    if (!store)
        return run_pass(attempt, HB_PASS_ONLY, error);
    char *statistics = attempt->part.encoder.statistics = hb_store_path(store, number, "statistics");
    const hb_status_t status = statistics ? run_two_passes(attempt, error) : hb_fail_memory(error);
    free(statistics);
    return status;
}

hb_status_t hb_sample_encode(hb_sample_setup_t *setup, int number, hb_span_t window, hb_sample_t *sample,
                             hb_error_t *error)
{
    const hb_timeline_t *timeline = &setup->context->timeline;
    const hb_segments_outlook_t *outlook = &setup->outlook;
    hb_tally_t tally = { 0 };
    *sample = (hb_sample_t){ .pace = NAN, .last_pace = NAN };
    attempt_t attempt = { .setup = setup, .window = window, .sample = sample };
    attempt.part = (hb_video_part_t){
        .span = { window.start, hb_timeline_span(timeline).end },
        .decoder_threads = outlook->budget.decoder_threads,
        .tally = &tally,
        .encoder = {
            .threads = outlook->budget.encoder_threads,
            .stitchable = outlook->count > 1,
            .level = outlook->traits.level,
            .continues = true,
            .vbv_fill = VBV_FILL,
        },
    };

    hb_landmarks_t **landmarks = &attempt.part.landmarks;
    hb_status_t status =
        hb_profile_take_landmarks(setup->profile, hb_timeline_title_us(timeline, window.start), landmarks, error);
    if (status == HB_OK)
        status = encode(&attempt, number, error);
    hb_profile_return_landmarks(setup->profile, landmarks);
    setup->unfinished -= !attempt.is_done;
    return status;
}
