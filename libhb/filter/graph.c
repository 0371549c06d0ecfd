#include "libhb/filter/graph.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/thread.h"

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

/* Enough to keep ahead of the encoder. */
#define MAX_THREADS 4

/* In luma samples. */
#define MARGIN 16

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

hb_status_t hb_graph_feed(hb_graph_t *self, AVFrame *frame, hb_error_t *error)
{
    if (!frame)
        return hb_fail_memory(error);
    frame->pts = self->frames_fed++;
    const int result = av_buffersrc_add_frame(self->source, frame);
    av_frame_free(&frame);
    return check(result, error);
}

hb_status_t hb_graph_end(hb_graph_t *self, hb_error_t *error)
{
    return check(av_buffersrc_add_frame(self->source, NULL), error);
}

hb_status_t hb_graph_take(hb_graph_t *self, const hb_buffer_t *input, hb_buffer_t **result, hb_error_t *error)
{
    AVFrame *frame = av_frame_alloc();
    const int code = frame ? av_buffersink_get_frame(self->sink, frame) : AVERROR(ENOMEM);
    if (code < 0) {
        av_frame_free(&frame);
        return check(code, error);
    }
    *result = hb_filtered_picture(frame, input);
    return *result ? HB_OK : hb_fail_memory(error);
}

void hb_graph_close(hb_graph_t **graph)
{
    if (*graph)
        avfilter_graph_free(&(*graph)->filters);
    free(*graph);
    *graph = NULL;
}

bool hb_pictures_are_alike(const hb_buffer_t *a, const hb_buffer_t *b)
{
    const AVFrame *first = hb_buffer_frame(a), *second = hb_buffer_frame(b);
    return first->width == second->width && first->height == second->height && first->format == second->format &&
           hb_colorimetry_equal(a->color, b->color);
}

AVFrame *hb_frame_copy(const AVFrame *frame)
{
    AVFrame *copy = av_frame_alloc();
    if (!copy)
        return NULL;
    copy->format = frame->format;
    copy->width = frame->width + MARGIN;
    copy->height = frame->height + MARGIN;
    if (av_frame_get_buffer(copy, 0) >= 0) {
        memset(copy->buf[0]->data, 0, copy->buf[0]->size);
        copy->width = frame->width;
        copy->height = frame->height;
        if (av_frame_copy(copy, frame) >= 0 && av_frame_copy_props(copy, frame) >= 0)
            return copy;
    }
    av_frame_free(&copy);
    return NULL;
}

hb_buffer_t *hb_filtered_picture(AVFrame *frame, const hb_buffer_t *input)
{
    /* Its `picture` stays empty: libavfilter's planes lack the kernels' padding, so the picture filter copies them. */
    hb_buffer_t *output = hb_buffer_from_frame(frame);
    if (output) {
        hb_buffer_copy_properties(output, input);
        output->color = hb_colorimetry_or(hb_colorimetry_of_frame(frame), input->color);
    }
    return output;
}
