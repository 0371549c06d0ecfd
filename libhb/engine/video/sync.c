#include "libhb/engine/video/sync.h"

#include <libavutil/avutil.h>

typedef struct video_sync {
    hb_work_t work;
    const hb_timeline_t *timeline;
    int64_t start, end;
    hb_buffer_t *held; /* The latest frame, until the next says how long it lasts. */
} video_sync_t;

/* Passes on the held frame, which is shown until `until`, if it belongs to the range. */
static hb_status_t release_held(video_sync_t *self, int64_t until, hb_error_t *error)
{
    hb_buffer_t *frame = self->held;
    self->held = NULL;

    /* The output opens with whatever the source shows at that moment. */
    if (self->start == 0 && frame->pts < 0 && until > 0)
        frame->pts = 0;
    if (frame->pts < self->start || frame->pts >= self->end) {
        hb_buffer_close(&frame);
        return HB_OK;
    }
    frame->duration = HB_MIN(until, hb_timeline_time(self->timeline, self->timeline->range.end_us)) - frame->pts;
    return hb_work_emit(&self->work, frame, error);
}

static int64_t frame_time(const video_sync_t *self, const hb_buffer_t *frame)
{
    const hb_timeline_t *timeline = self->timeline;
    if (frame->pts == AV_NOPTS_VALUE)
        return self->held ? self->held->pts + self->held->duration : timeline->first_frame;

    /* A time that does not rise costs no frame: it goes a millisecond on, the finest step that Matroska keeps. */
    int64_t time = hb_timeline_frame_time(timeline, frame->pts);
    return self->held && time <= self->held->pts ? self->held->pts + timeline->time_base.den / 1000 : time;
}

/* For a frame that nothing follows. */
static int64_t own_duration(const video_sync_t *self, const hb_buffer_t *frame)
{
    const hb_timeline_t *timeline = self->timeline;
    int64_t stated =
        av_rescale_q(HB_CLAMP(frame->duration, 0, INT32_MAX), timeline->source_time_base, timeline->time_base);
    return stated <= 0 || (timeline->constant && stated <= timeline->period + timeline->rounding) ? timeline->period
                                                                                                  : stated;
}

static hb_status_t place_frame(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    video_sync_t *self = (video_sync_t *)work;
    int64_t time = frame_time(self, input);
    if (self->held)
        HB_TRY(release_held(self, time, error));
    if (time >= self->end) {
        hb_work_stop(work);
        return HB_OK;
    }

    self->held = hb_buffer_view(input);
    if (!self->held)
        return hb_fail_memory(error);
    self->held->pts = time;
    self->held->duration = own_duration(self, input);
    return HB_OK;
}

static hb_status_t place_last_frame(hb_work_t *work, hb_error_t *error)
{
    video_sync_t *self = (video_sync_t *)work;
    return self->held ? release_held(self, self->held->pts + self->held->duration, error) : HB_OK;
}

static void close_sync(hb_work_t *work)
{
    hb_buffer_close(&((video_sync_t *)work)->held);
}

hb_status_t hb_video_sync_open(const hb_timeline_t *timeline, hb_time_range_t range, hb_work_t **work,
                               hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "video sync", .work = place_frame, .flush = place_last_frame, .close = close_sync
    };

    video_sync_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->timeline = timeline;
    self->start = hb_timeline_time(timeline, range.start_us);
    self->end = hb_timeline_time(timeline, range.end_us);
    *work = &self->work;
    return HB_OK;
}
