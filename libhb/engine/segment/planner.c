#include "libhb/engine/segment/planner.h"

#include "libhb/base/error.h"
#include "libhb/engine/video/frame_list.h"

#include <stdlib.h>
#include <string.h>

/* A segment's frames are listed before it is cut; beyond this many, the rest of the job is one segment. */
#define MAX_WINDOW (1 << 20)

/* Damage costs a frame its time now and then. Where more than one in this many have none, the source is not cut. */
#define TIMED_PER_UNTIMED 100

struct hb_planner {
    const hb_context_t *context;
    hb_cut_rules_t rules;
    hb_frame_list_t *list;
    int next_index, next_chapter;
    int64_t start;

    /* The output's frames from `start` on, as far as they have been read. */
    hb_cut_frame_t *frames;
    int64_t *times;
    int count, capacity;

    hb_cut_frame_t carried; /* What dropped frames pass on to the next that is kept. */
    int64_t last_time, last_stated_time;
    int64_t last_pts; /* With last_size, for bobbing. */
    int last_size;
    int64_t timed, untimed; /* Frames so far. */
    bool has_shared_times;
    bool at_end;
    bool uncuttable; /* The source's times cannot tell its frames apart from here on. */
};

hb_status_t hb_planner_open(const hb_context_t *context, const hb_cut_rules_t *rules, AVIOInterruptCB interrupt,
                            hb_planner_t **planner, hb_error_t *error)
{
    hb_planner_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->context = context;
    self->last_time = self->last_stated_time = INT64_MIN / 2;
    self->uncuttable = !rules;
    if (rules)
        self->rules = *rules;

    hb_status_t status =
        hb_frame_list_open(context->title, context->timeline.range.start_us, interrupt, &self->list, error);
    if (status != HB_OK)
        hb_planner_close(&self);
    *planner = self;
    return status;
}

static hb_status_t append(hb_planner_t *self, int64_t time, hb_error_t *error)
{
    if (self->count == self->capacity) {
        int capacity = HB_MAX(1024, 2 * self->capacity);
        hb_cut_frame_t *frames = reallocarray(self->frames, capacity, sizeof *frames);
        if (frames)
            self->frames = frames;
        int64_t *times = reallocarray(self->times, capacity, sizeof *times);
        if (times)
            self->times = times;
        if (!frames || !times)
            return hb_fail_memory(error);
        self->capacity = capacity;
    }

    /* A mark lies in the frame before the first that starts after it. */
    const hb_context_t *context = self->context;
    for (; self->next_chapter < context->chapters.count; self->next_chapter++) {
        if (hb_chapter_mark(&context->chapters, self->next_chapter, context->timeline.time_base) >= time)
            break;
        if (self->count > 0)
            self->frames[self->count - 1].is_marked = true;
    }

    self->times[self->count] = time;
    self->frames[self->count++] = self->carried;
    self->carried = (hb_cut_frame_t){ 0 };
    self->uncuttable |= self->count >= MAX_WINDOW;
    return HB_OK;
}

/* Does to a listed frame what video sync will do to the decoded one. */
static hb_status_t add_frame(hb_planner_t *self, const hb_listed_frame_t *frame, int64_t time, hb_error_t *error)
{
    const hb_timeline_t *timeline = &self->context->timeline;
    const int64_t previous = self->last_time, end = hb_timeline_span(timeline).end;
    const bool is_first = previous == INT64_MIN / 2;
    self->last_time = time;

    if (timeline->mode == HB_RATE_CONSTANT && !is_first) {
        const int64_t from = HB_MAX(0, hb_timeline_slot(timeline, previous));
        const int64_t until = HB_MIN(hb_timeline_slot(timeline, time), end);
        HB_TRY(hb_timeline_check_repeats(timeline, from, until, error));
        for (int64_t slot = from; slot < until && !self->uncuttable; slot += timeline->period)
            HB_TRY(append(self, slot, error));
    }
    if (time < 0)
        self->carried = (hb_cut_frame_t){ 0 };
    self->carried.size = (int)HB_MIN((int64_t)self->carried.size + (frame->is_repeat ? 0 : frame->size), INT32_MAX);
    self->carried.is_keyframe |= frame->is_keyframe;

    if (timeline->mode == HB_RATE_CONSTANT || time < 0 || time >= end ||
        (!is_first && hb_timeline_exceeds_peak(timeline, previous, time)))
        return HB_OK;
    return append(self, time, error);
}

/* Does to a listed frame's time what detelecine will probably do. False if no frame will be there. */
static bool undo_pulldown(const hb_planner_t *self, int64_t *pts)
{
    if (self->context->fields.pulldown != HB_PULLDOWN_HARD)
        return true;
    const hb_frame_grid_t grid = hb_source_grid(&self->context->title->video);
    const int64_t index = hb_grid_index(grid, *pts);
    *pts = hb_film_pts(grid, index - index / HB_PULLDOWN_FRAMES);
    return index % HB_PULLDOWN_FRAMES < HB_FILM_FRAMES;
}

/* Bobbing puts a frame halfway to this one. */
static hb_status_t add_second_field(hb_planner_t *self, const hb_listed_frame_t *frame, int64_t pts, hb_error_t *error)
{
    const hb_listed_frame_t field = { .size = HB_MIN(self->last_size, frame->size), .is_repeat = frame->is_repeat };
    const int64_t time = hb_timeline_frame_time(&self->context->timeline, self->last_pts / 2 + pts / 2);
    const bool is_between = self->last_size > 0 && pts > self->last_pts && time > self->last_time;
    self->last_size = frame->size;
    self->last_pts = pts;
    return is_between ? add_frame(self, &field, time, error) : HB_OK;
}

static hb_status_t read_frame(hb_planner_t *self, hb_error_t *error)
{
    const hb_timeline_t *timeline = &self->context->timeline;
    hb_listed_frame_t frame;
    HB_TRY(hb_frame_list_next(self->list, &frame, error));
    if (frame.time_us == HB_TIME_END) {
        self->at_end = true;
        return HB_OK;
    }

    if (!frame.is_timed) {
        self->uncuttable |= self->untimed++ > self->timed / TIMED_PER_UNTIMED;
        return HB_OK;
    }
    self->timed++;

    int64_t pts = frame.pts;
    if (!undo_pulldown(self, &pts)) {
        self->carried.is_keyframe |= frame.is_keyframe;
        return HB_OK;
    }
    if (self->context->fields.bobs) {
        pts = hb_in_subticks(pts, 2);
        HB_TRY(add_second_field(self, &frame, pts, error));
    }

    /* Sync moves a frame on by a millisecond if its time does not rise. */
    const int64_t stated = hb_timeline_frame_time(timeline, pts), second = timeline->time_base.den;
    const int64_t time = stated > self->last_time ? stated : self->last_time + second / 1000;
    self->at_end = time >= hb_timeline_span(timeline).end;
    self->has_shared_times |= time != stated;
    self->uncuttable |= stated < self->last_stated_time || time - stated > second / 10;
    self->last_stated_time = stated;
    return self->uncuttable ? HB_OK : add_frame(self, &frame, time, error);
}

/* Sets *cut to an index in the window, or to 0 if the segment runs to the end. */
static hb_status_t find_cut(hb_planner_t *self, int *cut, hb_error_t *error)
{
    const hb_timeline_t *timeline = &self->context->timeline;
    int64_t remaining =
        (av_rescale_q(self->context->length_us, AV_TIME_BASE_Q, timeline->time_base) - self->start) / timeline->period;

    while (!self->uncuttable) {
        *cut = hb_choose_cut(&self->rules, self->frames, self->count, remaining);
        if (*cut < self->count)
            return HB_OK;
        if (self->at_end)
            break;
        while (self->count <= *cut && !self->at_end && !self->uncuttable)
            HB_TRY(read_frame(self, error));
    }

    /* The last segment's hash has to cover all that it reads, unless it is the whole job and so is never stored. */
    *cut = 0;
    while (!self->at_end && (self->next_index > 0 || hb_is_two_pass(self->context->job)))
        HB_TRY(read_frame(self, error));
    return HB_OK;
}

hb_status_t hb_planner_next(hb_planner_t *self, hb_segment_t *segment, hb_error_t *error)
{
    int cut;
    HB_TRY(find_cut(self, &cut, error));
    *segment = (hb_segment_t){
        .index = self->next_index++,
        .is_last = cut == 0,
        .needs_run_up = self->has_shared_times,
        .span = { self->start, cut == 0 ? hb_timeline_span(&self->context->timeline).end : self->times[cut] },
        .source_hash = hb_frame_list_hash(self->list),
        .landmarks = hb_frame_list_landmarks(self->list),
    };
    if (cut > 0) {
        self->start = segment->span.end;
        self->count -= cut;
        memmove(self->frames, self->frames + cut, self->count * sizeof *self->frames);
        memmove(self->times, self->times + cut, self->count * sizeof *self->times);
    }
    return HB_OK;
}

void hb_planner_close(hb_planner_t **planner)
{
    if (!*planner)
        return;
    hb_frame_list_close(&(*planner)->list);
    free((*planner)->frames);
    free((*planner)->times);
    free(*planner);
    *planner = NULL;
}
