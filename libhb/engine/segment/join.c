#include "libhb/engine/segment/join.h"

#include "libhb/base/log.h"

#include <string.h>

#define MAX_ATTEMPTS 4

/* x264 delays pictures by two places at most. */
#define MAX_PENDING 8

/* The decoder's buffer, in bits, as x264's VBV models it. */
typedef struct vbv {
    double size, rate, seconds_per_tick;
    double fill;
    bool ran_dry;
} vbv_t;

typedef struct joiner {
    hb_work_t work;
    const hb_segment_setup_t *setup;
    hb_crew_starter_t start;
    void *opaque;
    hb_crew_t *crew;
    int next_index;
    hb_segment_task_t task;
    hb_segment_file_t *file;
    vbv_t vbv;

    /* Presentation times that no packet has yet been given as its decoding time, in order. */
    int64_t pending[MAX_PENDING];
    int pending_count;
    bool started;
    int64_t first_pts;
} joiner_t;

/* What a segment would do to the stream. */
typedef struct trial {
    vbv_t vbv;
    int keyframes;
    bool ends_with_keyframe;
    int64_t latest_times[2]; /* The last, and the one before. */
} trial_t;

static void try_packet(void *opaque, const AVPacket *packet)
{
    trial_t *trial = opaque;
    vbv_t *vbv = &trial->vbv;
    vbv->fill -= 8.0 * packet->size;
    vbv->ran_dry |= vbv->size > 0 && vbv->fill < 0;
    vbv->fill = HB_MIN(vbv->size, HB_MAX(0, vbv->fill) + vbv->rate * (double)packet->duration * vbv->seconds_per_tick);

    trial->ends_with_keyframe = packet->flags & AV_PKT_FLAG_KEY;
    trial->keyframes += trial->ends_with_keyframe;
    trial->latest_times[1] = HB_MAX(trial->latest_times[1], HB_MIN(trial->latest_times[0], packet->pts));
    trial->latest_times[0] = HB_MAX(trial->latest_times[0], packet->pts);
}

/* Changes the task so that another encode can mend what the trial found. False if there is nothing to mend. */
static bool amend_task(joiner_t *self, const trial_t *trial)
{
    hb_segment_task_t *task = &self->task;
    bool amended = false;

    /* x264 numbers IDR pictures 0, 1, 0... and two in a row must differ. One a frame earlier takes the last's place. */
    if (trial->ends_with_keyframe && trial->keyframes % 2 && !task->segment.is_last && !task->extra_keyframe) {
        task->extra_keyframe = trial->latest_times[1];
        amended = task->extra_keyframe > 0;
    }

    /* x264 took the buffer to be fuller than the segment before left it. */
    double fill = self->vbv.size > 0 ? self->vbv.fill / self->vbv.size : 0;
    if (trial->vbv.ran_dry && task->segment.index > 0 && (task->vbv_fill > 0 || fill < self->setup->traits.vbv_fill)) {
        task->vbv_fill = HB_MAX(0.01, 0.9 * (task->vbv_fill > 0 ? task->vbv_fill : fill));
        amended = true;
    }
    return amended;
}

static hb_status_t make_joinable(joiner_t *self, hb_segment_summary_t *summary, hb_error_t *error)
{
    for (int attempt = 1;; attempt++) {
        trial_t trial = { .vbv = self->vbv };
        trial.vbv.ran_dry = false;
        hb_status_t status = hb_segment_verify(self->setup, &self->task, try_packet, &trial, summary, error);
        if (status != HB_OK && (status != HB_ERR_INCOMPLETE || attempt == MAX_ATTEMPTS))
            return HB_ERR_FAILED;

        if (status == HB_OK && (attempt == MAX_ATTEMPTS || !amend_task(self, &trial))) {
            if (trial.vbv.ran_dry && !self->vbv.ran_dry)
                hb_log(HB_LOG_WARNING, "x264 could not keep to the VBV limits; a player bound by them may stall");
            trial.vbv.ran_dry |= self->vbv.ran_dry;
            self->vbv = trial.vbv;
            return HB_OK;
        }

        hb_log(HB_LOG_VERBOSE, "segment %d is encoded again: %s", self->task.segment.index,
               status == HB_OK ? "it would spoil a join" : error->message);
        hb_tally_t tally = { 0 };
        HB_TRY(hb_segment_encode(self->setup, &self->task, &tally, summary, error));
    }
}

static hb_status_t open_next_segment(joiner_t *self, hb_error_t *error)
{
    hb_context_t *context = self->setup->context;
    hb_segment_summary_t summary;
    HB_TRY(hb_crew_await(self->crew, self->next_index++, &self->task, &summary, error));
    HB_TRY(make_joinable(self, &summary, error));

    if (summary.frames > 0) {
        int64_t start_us = av_rescale_q(summary.start, context->timeline.time_base, AV_TIME_BASE_Q);
        if (self->started && start_us != context->tally.end_us)
            return hb_fail(error, HB_ERR_FAILED,
                           "the source's frames do not meet where two segments do, at %.3f s; use --no-segments",
                           (double)start_us / AV_TIME_BASE);
        context->tally.end_us = av_rescale_q(summary.end, context->timeline.time_base, AV_TIME_BASE_Q);
    }
    context->tally.frames += summary.frames;
    context->tally.glitches += summary.glitches;
    return hb_segment_open(self->setup, &self->task, &self->file, error) == HB_OK ? HB_OK : HB_ERR_FAILED;
}

/* A packet is decoded when the picture a fixed number of places before it is shown. Each encoder had to invent those
 * times for its first packets; only the stream's very first keep them. */
static void set_decoding_time(joiner_t *self, AVPacket *packet)
{
    if (!self->started)
        self->first_pts = packet->pts;
    self->started = true;

    int place = self->pending_count++;
    for (; place > 0 && self->pending[place - 1] > packet->pts; place--)
        self->pending[place] = self->pending[place - 1];
    self->pending[place] = packet->pts;
    if (packet->dts < self->first_pts && self->pending_count < MAX_PENDING)
        return;

    packet->dts = self->pending[0];
    memmove(self->pending, self->pending + 1, --self->pending_count * sizeof self->pending[0]);
}

static hb_status_t emit_packet(hb_work_t *work, hb_error_t *error)
{
    joiner_t *self = (joiner_t *)work;
    if (!self->crew)
        return self->start(self->opaque, &self->crew, error);
    if (!self->file)
        return open_next_segment(self, error);

    AVPacket *packet;
    if (hb_segment_file_read(self->file, &packet, error) != HB_OK)
        return HB_ERR_FAILED;
    if (!packet) {
        hb_segment_file_close(&self->file);
        if (self->task.segment.is_last)
            hb_work_stop(work);
        return HB_OK;
    }

    packet->time_base = self->setup->context->timeline.time_base;
    set_decoding_time(self, packet);
    return hb_work_emit(work, hb_buffer_from_packet(packet), error);
}

static void close_joiner(hb_work_t *work)
{
    hb_segment_file_close(&((joiner_t *)work)->file);
}

hb_status_t hb_joiner_open(const hb_segment_setup_t *setup, hb_crew_starter_t start, void *opaque, hb_work_t **work,
                           hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "segment joiner", .produce = emit_packet, .close = close_joiner };

    joiner_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    const hb_encoder_traits_t *traits = &setup->traits;
    self->setup = setup;
    self->start = start;
    self->opaque = opaque;
    self->vbv = (vbv_t){
        .size = traits->vbv_kbit * 1000.0,
        .rate = traits->vbv_kbps * 1000.0,
        .seconds_per_tick = av_q2d(setup->context->timeline.time_base),
        .fill = traits->vbv_fill * traits->vbv_kbit * 1000.0,
    };
    *work = &self->work;
    return HB_OK;
}
