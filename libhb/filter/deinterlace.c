/* Each run of interlaced frames of one kind goes through a graph of its own, which is one frame behind. */
#include "libhb/filter/deinterlace.h"

#include "libhb/base/log.h"
#include "libhb/filter/graph.h"

#define BWDIF "bwdif=mode=send_frame:parity=auto:deint=all"

/* bwdif refuses smaller pictures. */
#define MIN_SIDE 16

typedef struct deinterlacer {
    hb_work_t work;
    atomic_bool *announced;
    hb_graph_t *graph;
    hb_buffer_t *held; /* The frame whose result is still to come; NULL between runs. */
} deinterlacer_t;

void hb_log_deinterlacing(hb_interlace_t order)
{
    hb_log(HB_LOG_INFO, "Deinterlacing the frames flagged as interlaced (%s field first); --no-deinterlace keeps them",
           order == HB_TOP_FIELD_FIRST ? "top" : "bottom");
}

static hb_status_t emit_result(deinterlacer_t *self, hb_error_t *error)
{
    AVFrame *frame;
    HB_TRY(hb_graph_take(self->graph, &frame, error));

    /* Its `picture` stays empty: libavfilter's planes lack the kernels' padding, so the picture filter copies them. */
    hb_buffer_t *output = hb_buffer_from_frame(frame);
    if (output) {
        hb_buffer_copy_properties(output, self->held);
        output->color = hb_colorimetry_or(hb_colorimetry_of_frame(frame), self->held->color);
    }
    hb_buffer_close(&self->held);
    return hb_work_emit(&self->work, output, error);
}

static hb_status_t end_run(hb_work_t *work, hb_error_t *error)
{
    deinterlacer_t *self = (deinterlacer_t *)work;
    if (!self->held)
        return HB_OK;
    HB_TRY(hb_graph_feed(self->graph, NULL, error));
    HB_TRY(emit_result(self, error));
    hb_graph_close(&self->graph);
    return HB_OK;
}

static bool continues_run(const hb_buffer_t *held, const hb_buffer_t *input)
{
    const AVFrame *last = hb_buffer_frame(held), *next = hb_buffer_frame(input);
    return last->width == next->width && last->height == next->height && last->format == next->format &&
           hb_colorimetry_equal(held->color, input->color);
}

static hb_status_t filter(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    deinterlacer_t *self = (deinterlacer_t *)work;
    const AVFrame *frame = hb_buffer_frame(input);
    const hb_interlace_t order = hb_interlace_of_frame(frame);
    if (order == HB_PROGRESSIVE || frame->width < MIN_SIDE || frame->height < MIN_SIDE) {
        HB_TRY(end_run(work, error));
        return hb_work_emit(work, hb_buffer_ref(input), error);
    }

    if (!atomic_exchange(self->announced, true))
        hb_log_deinterlacing(order);

    if (self->held && !continues_run(self->held, input))
        HB_TRY(end_run(work, error));
    if (!self->graph)
        HB_TRY(hb_graph_open(BWDIF, frame, &self->graph, error));
    HB_TRY(hb_graph_feed(self->graph, frame, error));
    if (self->held)
        HB_TRY(emit_result(self, error));
    self->held = hb_buffer_ref(input);
    return HB_OK;
}

static void close_deinterlacer(hb_work_t *work)
{
    deinterlacer_t *self = (deinterlacer_t *)work;
    hb_graph_close(&self->graph);
    hb_buffer_close(&self->held);
}

hb_status_t hb_deinterlacer_open(atomic_bool *announced, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "deinterlacer", .work = filter, .flush = end_run, .close = close_deinterlacer
    };

    deinterlacer_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->announced = announced;
    *work = &self->work;
    return HB_OK;
}
