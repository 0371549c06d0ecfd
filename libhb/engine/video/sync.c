#include "libhb/engine/video/sync.h"

#include <libavutil/avutil.h>

typedef struct video_sync {
    hb_work_t work;
    hb_video_sync_params_t params;
    int next_chapter;
    int64_t frames_kept;
    int64_t lead_in_pictures;

    /* The latest frame that was kept, until the next says how long it lasts. */
    hb_buffer_t *held;
    /* Of the latest frame, kept or not. */
    int64_t last_time, last_end;
} video_sync_t;

static bool opens_chapter(video_sync_t *self, int64_t frame_end)
{
    bool opens = false;
    for (; self->next_chapter < self->params.chapters->count; self->next_chapter++) {
        int64_t mark = hb_chapter_mark(self->params.chapters, self->next_chapter, self->params.timeline->time_base);
        if (mark >= frame_end)
            break;
        opens |= mark >= self->params.span.start;
    }
    return opens;
}

static hb_status_t give_up_as_late(video_sync_t *self)
{
    self->params.tally->started_late = true;
    hb_work_stop(&self->work);
    return HB_OK;
}

/* Whether what became of the held frame depends on frames from before the first that was decoded. */
static bool lacks_predecessors(const video_sync_t *self)
{
    const hb_video_sync_params_t *params = &self->params;
    return params->checks_run_up &&
           (self->held->lacks_history || (params->timeline->mode == HB_RATE_PEAK && self->frames_kept == 1));
}

static bool lacks_lead_in(const video_sync_t *self)
{
    return self->params.lead_in_start > 0 && self->lead_in_pictures < self->params.lead_in.pictures;
}

static hb_status_t emit(video_sync_t *self, int64_t time, int64_t until, hb_error_t *error)
{
    const bool leads_in = time < self->params.span.start;
    if (lacks_predecessors(self) || (!leads_in && lacks_lead_in(self)))
        return give_up_as_late(self);
    self->lead_in_pictures += leads_in;

    hb_buffer_t *frame = hb_buffer_view(self->held);
    if (!frame)
        return hb_fail_memory(error);
    frame->pts = time;
    frame->duration = until - time;
    frame->force_keyframe =
        !leads_in && (opens_chapter(self, until) || (time > 0 && time == self->params.extra_keyframe));
    return hb_work_emit(&self->work, frame, error);
}

static hb_status_t fill_slots(video_sync_t *self, int64_t until, hb_error_t *error)
{
    const hb_timeline_t *timeline = self->params.timeline;
    int64_t time =
        HB_MAX(hb_timeline_slot(timeline, self->held->pts), HB_ROUND_UP(self->params.lead_in_start, timeline->period));
    until = HB_MIN(hb_timeline_slot(timeline, until), self->params.span.end);
    HB_TRY(hb_timeline_check_repeats(timeline, time, until, error));
    for (; time < until && !hb_work_is_stopped(&self->work); time += timeline->period)
        HB_TRY(emit(self, time, time + timeline->period, error));
    return HB_OK;
}

/* Passes on the held frame, which is shown until `until`, if it belongs to the range. */
static hb_status_t release_held(video_sync_t *self, int64_t until, hb_error_t *error)
{
    if (self->params.timeline->mode == HB_RATE_CONSTANT)
        return fill_slots(self, until, error);

    /* The output opens with whatever the source shows at that moment. */
    int64_t time = self->held->pts < 0 && until > 0 ? 0 : self->held->pts;
    if (time < self->params.lead_in_start || time >= self->params.span.end)
        return HB_OK;
    return emit(self, time, HB_MIN(until, self->params.timeline->end), error);
}

static int64_t frame_time(const video_sync_t *self, const hb_buffer_t *frame)
{
    const hb_timeline_t *timeline = self->params.timeline;
    if (frame->pts == AV_NOPTS_VALUE)
        return self->held ? self->last_end : timeline->first_frame;

    /* A time that does not rise costs no frame: it goes a millisecond on, the finest step that Matroska keeps. */
    int64_t time = hb_timeline_frame_time(timeline, frame->pts);
    return self->held && time <= self->last_time ? self->last_time + timeline->time_base.den / 1000 : time;
}

static hb_status_t place_frame(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    video_sync_t *self = (video_sync_t *)work;
    const hb_timeline_t *timeline = self->params.timeline;
    const int64_t time = frame_time(self, input);
    if (!self->held && self->params.checks_run_up && time > self->params.lead_in_start)
        return give_up_as_late(self);

    bool dropped = self->held && hb_timeline_exceeds_peak(timeline, self->last_time, time);
    self->last_time = time;
    self->last_end = time + hb_timeline_frame_duration(timeline, input->duration);
    if (dropped)
        return HB_OK;

    if (self->held)
        HB_TRY(release_held(self, time, error));
    hb_buffer_close(&self->held);
    if ((timeline->mode == HB_RATE_CONSTANT ? hb_timeline_slot(timeline, time) : time) >= self->params.span.end) {
        hb_work_stop(work);
        return HB_OK;
    }

    self->held = hb_buffer_view(input);
    if (!self->held)
        return hb_fail_memory(error);
    self->held->pts = time;
    self->frames_kept++;
    return HB_OK;
}

static hb_status_t place_last_frame(hb_work_t *work, hb_error_t *error)
{
    video_sync_t *self = (video_sync_t *)work;
    if (!self->held && self->params.checks_run_up)
        return give_up_as_late(self);
    return self->held ? release_held(self, self->last_end, error) : HB_OK;
}

static void close_sync(hb_work_t *work)
{
    hb_buffer_close(&((video_sync_t *)work)->held);
}

hb_status_t hb_video_sync_open(const hb_video_sync_params_t *params, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "video sync", .work = place_frame, .flush = place_last_frame, .close = close_sync
    };

    video_sync_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->params = *params;
    *work = &self->work;
    return HB_OK;
}
