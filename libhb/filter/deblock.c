#include "libhb/filter/deblock.h"

#include "libhb/filter/graph.h"

#include <stdio.h>

typedef struct deblock {
    hb_work_t work;
    char filter[128];
    hb_graph_t *graph;
    hb_buffer_t *last;
} deblock_t;

static hb_status_t filter(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    deblock_t *self = (deblock_t *)work;
    if (self->last && !hb_pictures_are_alike(self->last, input))
        hb_graph_close(&self->graph);
    hb_buffer_close(&self->last);
    self->last = hb_buffer_ref(input);

    const AVFrame *frame = hb_buffer_frame(input);
    if (!self->graph)
        HB_TRY(hb_graph_open(self->filter, frame, &self->graph, error));
    /* At a last block of one or two samples the filter reads past the picture. It works in place on this copy, and so
     * finds zeros there rather than what an earlier frame left. */
    HB_TRY(hb_graph_feed(self->graph, hb_frame_copy(frame), error));
    hb_buffer_t *output;
    HB_TRY(hb_graph_take(self->graph, input, &output, error));
    return hb_work_emit(work, output, error);
}

static void close_deblock(hb_work_t *work)
{
    deblock_t *self = (deblock_t *)work;
    hb_graph_close(&self->graph);
    hb_buffer_close(&self->last);
}

hb_status_t hb_deblock_open(const hb_deblock_settings_t *settings, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "deblock", .work = filter, .close = close_deblock };

    deblock_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    /* Fractions, as a decimal point would depend on the locale. */
    const int thresh = settings->thresh;
    snprintf(self->filter, sizeof self->filter,
             "deblock=filter=%s:block=%d:alpha=%d/100:beta=%d/200:gamma=%d/200:delta=%d/200",
             settings->strong ? "strong" : "weak", settings->blocksize, thresh, thresh, thresh, thresh);
    *work = &self->work;
    return HB_OK;
}
