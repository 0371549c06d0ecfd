/* One of FFmpeg's filters, on one thread and one 8-bit 4:2:0 picture: a peer for unit tests and benchmarks. */
#ifndef TEST_SUPPORT_FFMPEG_FILTER_H
#define TEST_SUPPORT_FFMPEG_FILTER_H

#include "test/support/kernel.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>

typedef struct test_filter {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    AVFrame *input, *output;
} test_filter_t;

/* The filter must keep the picture's format. */
static inline test_filter_t test_filter_open(const char *description, const hb_picture_t *src)
{
    test_filter_t filter = { .graph = avfilter_graph_alloc(), .input = av_frame_alloc(), .output = av_frame_alloc() };
    test_require(filter.graph && filter.input && filter.output, "allocate a filter graph");
    filter.graph->nb_threads = 1;

    char text[200];
    snprintf(text, sizeof text, "buffer@in=video_size=%dx%d:pix_fmt=yuv420p:time_base=1/25,%s,buffersink@out",
             src->shape.width, src->shape.height, description);
    AVFilterInOut *inputs, *outputs;
    test_require(avfilter_graph_parse2(filter.graph, text, &inputs, &outputs) >= 0 &&
                     avfilter_graph_config(filter.graph, NULL) >= 0,
                 "set up FFmpeg's filter");
    filter.source = avfilter_graph_get_filter(filter.graph, "buffer@in");
    filter.sink = avfilter_graph_get_filter(filter.graph, "buffersink@out");

    filter.input->format = AV_PIX_FMT_YUV420P;
    filter.input->width = src->shape.width;
    filter.input->height = src->shape.height;
    test_require(av_frame_get_buffer(filter.input, 0) >= 0, "allocate a frame");
    for (int plane = 0; plane < 3; plane++)
        av_image_copy_plane(filter.input->data[plane], filter.input->linesize[plane], src->data[plane],
                            (int)src->stride[plane], hb_plane_width(&src->shape, plane),
                            hb_plane_height(&src->shape, plane));
    return filter;
}

/* The result lasts until the next call. */
static inline hb_picture_t test_filter_run(const test_filter_t *filter)
{
    av_frame_unref(filter->output);
    test_require(av_buffersrc_write_frame(filter->source, filter->input) >= 0 &&
                     av_buffersink_get_frame(filter->sink, filter->output) >= 0,
                 "run FFmpeg's filter");
    hb_picture_t picture = { .shape = { test_yuv420, filter->output->width, filter->output->height } };
    for (int plane = 0; plane < 3; plane++) {
        picture.data[plane] = filter->output->data[plane];
        picture.stride[plane] = filter->output->linesize[plane];
    }
    return picture;
}

static inline void test_filter_close(test_filter_t *filter)
{
    av_frame_free(&filter->input);
    av_frame_free(&filter->output);
    avfilter_graph_free(&filter->graph);
}

#endif
