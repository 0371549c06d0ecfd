/* A line of libavfilter's filters, for frames of one size and format. It sees their order but not their times. */
#ifndef HB_FILTER_GRAPH_H
#define HB_FILTER_GRAPH_H

#include "libhb/buffer/buffer.h"

#include <handbrake/status.h>

#include <libavutil/frame.h>

typedef struct hb_graph hb_graph_t;

/* `filters` is in FFmpeg's syntax; `first` is the kind of frame that will come. */
hb_status_t hb_graph_open(const char *filters, const AVFrame *first, hb_graph_t **graph, hb_error_t *error);

/* Consumes `frame`. NULL stands for one that could not be allocated. */
hb_status_t hb_graph_feed(hb_graph_t *self, AVFrame *frame, hb_error_t *error);

/* There is no more input. */
hb_status_t hb_graph_end(hb_graph_t *self, hb_error_t *error);

/* The next result, which must be due, with the properties of `input`. */
hb_status_t hb_graph_take(hb_graph_t *self, const hb_buffer_t *input, hb_buffer_t **result, hb_error_t *error);

void hb_graph_close(hb_graph_t **graph);

/* Whether both can go through one graph. */
bool hb_pictures_are_alike(const hb_buffer_t *a, const hb_buffer_t *b);

/* A copy to write to, with a margin of zeros to the right and below. NULL if memory ran out. */
AVFrame *hb_frame_copy(const AVFrame *frame);

/* A buffer for what a filter made of `input`. Consumes `frame`. NULL if memory ran out. */
hb_buffer_t *hb_filtered_picture(AVFrame *frame, const hb_buffer_t *input);

#endif
