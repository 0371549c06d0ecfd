/* Each run of chosen frames of one kind goes through a graph of its own. A frame is judged and fed when the next has
 * come, and its result is due a frame later still. */
#include "libhb/filter/fields/deinterlace.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/filter/fields/measure.h"
#include "libhb/filter/fields/window.h"
#include "libhb/filter/graph.h"

#include <math.h>
#include <stdio.h>

/* libavfilter refuses smaller pictures. */
#define MIN_SIDE 16

typedef struct deinterlacer {
    hb_work_t work;
    const hb_field_plan_t *plan;
    int64_t period;
    atomic_bool *announced;
    hb_window_t window;
    hb_graph_t *graph;

    /* Of the frame that was fed last. */
    int results_due;
    bool takes_results, lacks_history;
} deinterlacer_t;

/* Consumes `output`, which is the first or second picture made of `frame`. `next` may be NULL. */
static hb_status_t emit(deinterlacer_t *self, hb_buffer_t *output, int field, const hb_buffer_t *frame,
                        const hb_buffer_t *next, hb_error_t *error)
{
    if (output && self->plan->bobs && frame->pts != AV_NOPTS_VALUE) {
        const int64_t pts = hb_in_subticks(frame->pts, 1), next_pts = next ? hb_in_subticks(next->pts, 1) : pts;
        output->pts = 2 * pts + field * (next_pts > pts ? next_pts - pts : self->period);
    }
    return hb_work_emit(&self->work, output, error);
}

static int pictures_per_frame(const deinterlacer_t *self)
{
    return self->plan->bobs ? 2 : 1;
}

static hb_status_t pass(deinterlacer_t *self, hb_buffer_t *frame, const hb_buffer_t *next, bool lacks_history,
                        hb_error_t *error)
{
    for (int field = 0; field < pictures_per_frame(self); field++) {
        hb_buffer_t *output = hb_buffer_view(frame);
        if (output)
            output->lacks_history = lacks_history;
        HB_TRY(emit(self, output, field, frame, next, error));
    }
    return HB_OK;
}

static hb_status_t emit_results(deinterlacer_t *self, hb_buffer_t *frame, const hb_buffer_t *next, hb_error_t *error)
{
    for (int field = 0; field < self->results_due; field++) {
        hb_buffer_t *output;
        HB_TRY(hb_graph_take(self->graph, frame, &output, error));
        output->lacks_history = self->lacks_history;
        if (self->takes_results)
            HB_TRY(emit(self, output, field, frame, next, error));
        else
            hb_buffer_close(&output);
    }
    return self->takes_results ? HB_OK : pass(self, frame, next, self->lacks_history, error);
}

static hb_status_t open_graph(deinterlacer_t *self, const AVFrame *first, hb_error_t *error)
{
    const hb_field_plan_t *plan = self->plan;
    char filter[80];
    snprintf(filter, sizeof filter, "%s=mode=send_%s%s:parity=auto:deint=interlaced", plan->filter,
             plan->bobs ? "field" : "frame", plan->skips_spatial_check ? "_nospatial" : "");
    return hb_graph_open(filter, first, &self->graph, error);
}

static hb_status_t feed_current(deinterlacer_t *self, hb_error_t *error)
{
    const hb_window_t *window = &self->window;
    const hb_field_plan_t *plan = self->plan;
    const AVFrame *frame = hb_buffer_frame(window->current.buffer);
    const hb_interlace_t flagged = hb_interlace_of_frame(frame);
    const bool is_combed = !plan->comb.on || hb_is_combed(&window->before.plane, &window->current.plane,
                                                          &window->after.plane, &plan->comb);
    if (is_combed && !atomic_exchange(self->announced, true))
        hb_log_deinterlacing(plan, flagged);

    /* bwdif treats the first frame that it filters as one with none before it, so that has to be the run's first. */
    const bool is_filtered = is_combed || !self->graph;
    if (!self->graph)
        HB_TRY(open_graph(self, frame, error));
    AVFrame *marked = av_frame_clone(frame);
    if (marked) {
        hb_av_frame_set_fields(marked, is_filtered, hb_field_order(plan, flagged) == HB_TOP_FIELD_FIRST);
        marked->repeat_pict = 0;
    }
    HB_TRY(hb_graph_feed(self->graph, marked, error));
    if (window->before.buffer)
        HB_TRY(emit_results(self, window->before.buffer, window->current.buffer, error));

    self->results_due = is_filtered ? pictures_per_frame(self) : 1;
    self->takes_results = is_combed;
    self->lacks_history = hb_window_lacks_history(window);
    return HB_OK;
}

static hb_status_t end_run(hb_work_t *work, hb_error_t *error)
{
    deinterlacer_t *self = (deinterlacer_t *)work;
    hb_window_shift(&self->window, NULL);
    if (!self->window.current.buffer)
        return HB_OK;
    HB_TRY(feed_current(self, error));
    HB_TRY(hb_graph_end(self->graph, error));
    HB_TRY(emit_results(self, self->window.current.buffer, NULL, error));
    hb_graph_close(&self->graph);
    return HB_OK;
}

static hb_status_t filter(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    deinterlacer_t *self = (deinterlacer_t *)work;
    hb_window_t *window = &self->window;
    const AVFrame *frame = hb_buffer_frame(input);
    if (!hb_frame_is_chosen(self->plan->frames, hb_interlace_of_frame(frame)) || frame->width < MIN_SIDE ||
        frame->height < MIN_SIDE) {
        HB_TRY(end_run(work, error));
        return pass(self, input, NULL, input->lacks_history, error);
    }

    if (window->after.buffer && !hb_pictures_are_alike(window->after.buffer, input))
        HB_TRY(end_run(work, error));
    hb_window_shift(window, input);
    if (self->plan->comb.on)
        HB_TRY(hb_plane_read(&window->after.plane, frame, 0, (hb_crop_t){ 0 }, error));
    return window->current.buffer ? feed_current(self, error) : HB_OK;
}

static void close_deinterlacer(hb_work_t *work)
{
    deinterlacer_t *self = (deinterlacer_t *)work;
    hb_graph_close(&self->graph);
    hb_window_clear(&self->window);
}

hb_status_t hb_deinterlacer_open(const hb_field_plan_t *plan, double period, atomic_bool *announced, hb_work_t **work,
                                 hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "deinterlacer", .work = filter, .flush = end_run, .close = close_deinterlacer
    };

    deinterlacer_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->plan = plan;
    self->period = llround(period);
    self->announced = announced;
    *work = &self->work;
    return HB_OK;
}
