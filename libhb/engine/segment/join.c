#include "libhb/engine/segment/join.h"

#include "libhb/base/log.h"

#include <string.h>

#define MAX_ATTEMPTS 4

/* x264 and x265 delay pictures by two places at most. */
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

static void replay_packet(void *opaque, const AVPacket *packet)
{
    vbv_t *vbv = opaque;
    vbv->fill -= 8.0 * packet->size;
    vbv->ran_dry |= vbv->size > 0 && vbv->fill < 0;
    vbv->fill = HB_MIN(vbv->size, HB_MAX(0, vbv->fill) + vbv->rate * (double)packet->duration * vbv->seconds_per_tick);
}

/* For a segment that ran the buffer dry. False if x264 did not take the buffer to be fuller than it was, and so would
 * have done the same in one piece. */
static bool lower_assumed_fill(joiner_t *self)
{
    hb_segment_task_t *task = &self->task;
    const double fill = self->vbv.fill / self->vbv.size, assumed = hb_segment_vbv_fill(self->setup, task);
    if (task->segment.index == 0 || (task->vbv_fill == 0 && fill >= assumed))
        return false;
    task->vbv_fill = HB_MAX(0.01, 0.9 * HB_MIN(fill, assumed));
    return true;
}

static hb_status_t make_joinable(joiner_t *self, hb_segment_summary_t *summary, hb_error_t *error)
{
    for (int attempt = 1;; attempt++) {
        vbv_t after = self->vbv;
        after.ran_dry = false;
        hb_status_t status = hb_segment_verify(self->setup, &self->task, replay_packet, &after, summary, error);
        if (status != HB_OK && (status != HB_ERR_INCOMPLETE || attempt == MAX_ATTEMPTS || self->setup->only_joins))
            return HB_ERR_FAILED;

        if (status == HB_OK && (!after.ran_dry || attempt == MAX_ATTEMPTS || !lower_assumed_fill(self))) {
            if (after.ran_dry && !self->vbv.ran_dry)
                hb_log(HB_LOG_WARNING, "x264 could not keep to the VBV limits; a player bound by them may stall");
            after.ran_dry |= self->vbv.ran_dry;
            self->vbv = after;
            return HB_OK;
        }

        hb_log(HB_LOG_VERBOSE, "segment %d is encoded again: %s", self->task.segment.index,
               status == HB_OK ? "it would run the VBV buffer dry" : error->message);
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
