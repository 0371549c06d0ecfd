#include "libhb/container/clock.h"

#include "kernels/common.h"

#include <stdlib.h>

/* A multiple of MPEG's clocks, so that joins add no rounding. */
#define TICKS_PER_SECOND 18000000
#define TICK             ((AVRational){ 1, TICKS_PER_SECOND })

/* A shorter hole is a loss of signal, and stays in the output. */
#define MAX_HOLE      (INT64_C(10) * TICKS_PER_SECOND)
#define MAX_STEP_BACK (TICKS_PER_SECOND / 10)

/* All times are mended ones, in ticks. */
typedef struct stream_clock {
    bool started;
    int64_t offset;
    int64_t last_dts, next_dts, end_pts;
} stream_clock_t;

struct hb_source_clock {
    bool started;
    int64_t offset; /* Since the latest jump. */
    int64_t now;    /* The furthest that any stream has come. */
    int stream_count;
    stream_clock_t streams[];
};

hb_source_clock_t *hb_source_clock_create(int stream_count)
{
    hb_source_clock_t *clock = calloc(1, sizeof *clock + stream_count * sizeof(stream_clock_t));
    if (clock)
        clock->stream_count = stream_count;
    return clock;
}

static bool follows_on(const hb_source_clock_t *clock, const stream_clock_t *own, int64_t dts)
{
    return dts >= own->last_dts - MAX_STEP_BACK && dts <= clock->now + MAX_HOLE;
}

static int64_t track_stream(hb_source_clock_t *clock, stream_clock_t *own, int64_t dts, int64_t pts, int64_t duration)
{
    if (!own->started) {
        own->offset = clock->offset;
        own->end_pts = INT64_MIN;
    } else if (!follows_on(clock, own, dts + own->offset)) {
        bool another_jumped_first = own->offset != clock->offset && llabs(dts + clock->offset - clock->now) < MAX_HOLE;
        if (!another_jumped_first)
            clock->offset = HB_MAX(own->next_dts - dts, own->end_pts - pts);
        own->offset = clock->offset;
    }

    own->last_dts = dts + own->offset;
    own->next_dts = own->last_dts + duration;
    own->end_pts = HB_MAX(own->end_pts, pts + own->offset + duration);
    clock->now = clock->started ? HB_MAX(clock->now, own->last_dts) : own->last_dts;
    clock->started = own->started = true;
    return own->offset;
}

void hb_source_clock_mend(hb_source_clock_t *clock, const AVStream *stream, AVPacket *packet)
{
    int64_t dts = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
    int64_t pts = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (dts == AV_NOPTS_VALUE)
        return;

    /* Subtitles are too sparse to show a jump, so they follow the other streams. */
    enum AVMediaType type = stream->codecpar->codec_type;
    int64_t offset = clock->offset;
    if (stream->index < clock->stream_count && (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO))
        offset = track_stream(clock, &clock->streams[stream->index], av_rescale_q(dts, stream->time_base, TICK),
                              av_rescale_q(pts, stream->time_base, TICK),
                              av_rescale_q(packet->duration, stream->time_base, TICK));

    offset = av_rescale_q(offset, TICK, stream->time_base);
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts += offset;
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts += offset;
}
