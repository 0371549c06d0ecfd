#include "libhb/filter/graph.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/thread.h"

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/avstring.h>

#include <stdlib.h>

/* Enough to keep ahead of the encoder. */
#define MAX_THREADS 4

struct hb_graph {
    AVFilterGraph *filters;
    AVFilterContext *source, *sink;
    int64_t frames_fed;
};

static hb_status_t check(int result, hb_error_t *error)
{
    return result < 0 ? hb_fail(error, HB_ERR_FAILED, "libavfilter: %s", av_err2str(result)) : HB_OK;
}

static int build(hb_graph_t *self, const char *filters, const AVFrame *first)
{
    if (!(self->filters = avfilter_graph_alloc()))
        return AVERROR(ENOMEM);
    self->filters->nb_threads = HB_MIN(hb_core_count(), MAX_THREADS);

    char *text = av_asprintf("buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/25,%s,buffersink@out", first->width,
                             first->height, first->format, filters);
    const int result = text ? avfilter_graph_parse_ptr(self->filters, text, NULL, NULL, NULL) : AVERROR(ENOMEM);
    av_free(text);
    if (result < 0)
        return result;
    self->source = avfilter_graph_get_filter(self->filters, "buffer@in");
    self->sink = avfilter_graph_get_filter(self->filters, "buffersink@out");
    return self->source && self->sink ? avfilter_graph_config(self->filters, NULL) : AVERROR_FILTER_NOT_FOUND;
}

hb_status_t hb_graph_open(const char *filters, const AVFrame *first, hb_graph_t **graph, hb_error_t *error)
{
    *graph = calloc(1, sizeof **graph);
    const int result = *graph ? build(*graph, filters, first) : AVERROR(ENOMEM);
    if (result < 0)
        hb_graph_close(graph);
    return check(result, error);
}

hb_status_t hb_graph_feed(hb_graph_t *self, const AVFrame *frame, hb_error_t *error)
{
    AVFrame *numbered = NULL;
    if (frame) {
        if (!(numbered = av_frame_clone(frame)))
            return hb_fail_memory(error);
        numbered->pts = self->frames_fed++;
    }
    const int result = av_buffersrc_add_frame(self->source, numbered);
    av_frame_free(&numbered);
    return check(result, error);
}

hb_status_t hb_graph_take(hb_graph_t *self, AVFrame **frame, hb_error_t *error)
{
    *frame = av_frame_alloc();
    const int result = *frame ? av_buffersink_get_frame(self->sink, *frame) : AVERROR(ENOMEM);
    if (result < 0)
        av_frame_free(frame);
    return check(result, error);
}

void hb_graph_close(hb_graph_t **graph)
{
    if (*graph)
        avfilter_graph_free(&(*graph)->filters);
    free(*graph);
    *graph = NULL;
}
