#include "libhb/engine/audio/timing.h"

#include "libhb/base/log.h"

#include <libavutil/fifo.h>

#include <math.h>
#include <stdlib.h>

/* All times are in seconds. */

/* A smaller step is followed like drift. Jitter raises the bar. */
#define MIN_BREAK  0.008
#define MAX_JITTER 0.04

/* The offset's time constant. */
#define FOLLOW_TIME 1.0

/* How much sound must agree on a break. One damaged header can misplace several seconds, so a long one needs more. */
#define LOOK_AHEAD      1.0
#define LONG_BREAK      2.0
#define LONG_LOOK_AHEAD 15.0

/* Beyond these, a break is taken for damage. A hole may be longer if it ends within the title. */
#define MAX_BREAK 10.0
#define MAX_HOLE  1200.0

enum {
    OPENING_PIECES = 5,
    MAX_WAITING_PIECES = 20000,
    JITTER_PIECES = 32,
};

typedef struct waiting {
    hb_buffer_t *buffer;
    double length;
    double offset; /* Its stated time, less the length of all the sound before it. NAN if it states none. */
} waiting_t;

struct hb_audio_timing {
    hb_audio_source_t source;
    hb_audio_piece_handler_t handler;
    void *opaque;

    AVFifo *waiting;
    double added, played; /* Lengths of sound. */
    bool started, warned;
    double offset;
    double last_stated_offset;
    double jitter; /* The mean change of the stated offset from piece to piece. */
};

hb_audio_timing_t *hb_audio_timing_create(const hb_audio_source_t *source, hb_audio_piece_handler_t handler,
                                          void *opaque)
{
    hb_audio_timing_t *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (hb_audio_timing_t){ .source = *source, .handler = handler, .opaque = opaque };
    self->waiting = av_fifo_alloc2(64, sizeof(waiting_t), AV_FIFO_FLAG_AUTO_GROW);
    if (!self->waiting) {
        free(self);
        return NULL;
    }
    av_fifo_auto_grow_limit(self->waiting, MAX_WAITING_PIECES);
    return self;
}

static double stated_offset(const hb_audio_timing_t *self, size_t index)
{
    waiting_t piece;
    return av_fifo_peek(self->waiting, &piece, 1, index) < 0 ? NAN : piece.offset;
}

static bool is_within_title(const hb_audio_timing_t *self, double offset)
{
    const hb_audio_source_t *source = &self->source;
    if (source->title->duration_us <= 0)
        return offset - self->offset <= MAX_HOLE;
    return self->played + offset <=
           (double)(source->title->duration_us - source->range.start_us) / AV_TIME_BASE + MAX_BREAK;
}

static bool is_believable(const hb_audio_timing_t *self, double step)
{
    return fabs(step) <= MAX_BREAK || (step > 0 && step <= MAX_HOLE && is_within_title(self, self->offset + step));
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The first timestamp, which is often the only exact one, unless those after it disagree. */
static double opening_offset(const hb_audio_timing_t *self)
{
    double offsets[OPENING_PIECES];
    int count = 0;
    for (size_t i = 0; i < av_fifo_can_read(self->waiting) && count < OPENING_PIECES; i++) {
        offsets[count] = stated_offset(self, i);
        count += !isnan(offsets[count]);
    }
    if (count == 0)
        return 0;

    double first = offsets[0];
    qsort(offsets, count, sizeof *offsets, compare_doubles);
    double median = offsets[(count - 1) / 2];
    double offset = fabs(first - median) < MIN_BREAK ? first : median;
    return is_within_title(self, offset) ? offset : 0;
}

/* As much of the first piece's `step` as every waiting piece confirms; 0 if that is no more than `bar`. */
static double agreed_step(const hb_audio_timing_t *self, double step, double bar)
{
    double sign = copysign(1, step), size = fabs(step);
    for (size_t i = 1; i < av_fifo_can_read(self->waiting) && size > bar; i++)
        size = fmin(size, sign * (stated_offset(self, i) - self->offset));
    return size > bar ? sign * size : 0;
}

/* Moves the offset for the first waiting piece. True if it jumped. */
static bool follow(hb_audio_timing_t *self, const waiting_t *piece)
{
    double step = piece->offset - self->offset;
    if (!is_believable(self, step)) {
        if (!self->warned)
            hb_log(HB_LOG_WARNING, "audio track %d has a timestamp that is %.0f s out of place; the sound plays on",
                   self->source.number, fabs(step));
        self->warned = true;
        return false;
    }

    const double bar = MIN_BREAK + 2 * self->jitter;
    self->jitter += (fmin(fabs(piece->offset - self->last_stated_offset), MAX_JITTER) - self->jitter) / JITTER_PIECES;
    self->last_stated_offset = piece->offset;

    double jump = agreed_step(self, step, bar);
    if (jump != 0)
        self->offset += jump;
    else if (fabs(step) < bar + MAX_JITTER)
        self->offset += step * fmin(piece->length / FOLLOW_TIME, 1);
    return jump != 0;
}

static hb_status_t play_first(hb_audio_timing_t *self, hb_error_t *error)
{
    bool after_break = !self->started;
    if (!self->started)
        self->offset = self->last_stated_offset = opening_offset(self);
    self->started = true;

    waiting_t first;
    av_fifo_peek(self->waiting, &first, 1, 0);
    if (!isnan(first.offset))
        after_break |= follow(self, &first);
    av_fifo_drain2(self->waiting, 1);

    const hb_audio_piece_t piece = { first.buffer, self->played + self->offset, first.length, after_break };
    self->played += first.length;
    hb_status_t status = self->handler(self->opaque, &piece, error);
    hb_buffer_close(&first.buffer);
    return status;
}

static bool can_decide(const hb_audio_timing_t *self)
{
    size_t count = av_fifo_can_read(self->waiting);
    bool is_long_break = self->started && fabs(stated_offset(self, 0) - self->offset) > LONG_BREAK;
    return count >= MAX_WAITING_PIECES ||
           (count >= OPENING_PIECES && self->added - self->played >= (is_long_break ? LONG_LOOK_AHEAD : LOOK_AHEAD));
}

hb_status_t hb_audio_timing_add(hb_audio_timing_t *self, hb_buffer_t *buffer, double length, hb_error_t *error)
{
    const hb_audio_source_t *source = &self->source;
    waiting_t piece = { buffer, length, NAN };
    if (buffer->pts != AV_NOPTS_VALUE)
        piece.offset = (double)buffer->pts * av_q2d(source->track->time_base) -
                       (double)(source->title->origin_us + source->range.start_us) / AV_TIME_BASE - self->added;
    if (av_fifo_write(self->waiting, &piece, 1) < 0)
        return hb_fail_memory(error);
    hb_buffer_ref(buffer);
    self->added += length;

    while (can_decide(self))
        HB_TRY(play_first(self, error));
    return HB_OK;
}

hb_status_t hb_audio_timing_flush(hb_audio_timing_t *self, hb_error_t *error)
{
    while (av_fifo_can_read(self->waiting) > 0)
        HB_TRY(play_first(self, error));
    return HB_OK;
}

void hb_audio_timing_close(hb_audio_timing_t **timing)
{
    hb_audio_timing_t *self = *timing;
    if (!self)
        return;
    for (waiting_t piece; av_fifo_read(self->waiting, &piece, 1) >= 0;)
        hb_buffer_close(&piece.buffer);
    av_fifo_freep2(&self->waiting);
    free(self);
    *timing = NULL;
}
