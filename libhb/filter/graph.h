/* A line of libavfilter's filters, for frames of one size and format. It sees their order but not their times. */
#ifndef HB_FILTER_GRAPH_H
#define HB_FILTER_GRAPH_H

#include <handbrake/status.h>

#include <libavutil/frame.h>

typedef struct hb_graph hb_graph_t;

/* `filters` is in FFmpeg's syntax; `first` is the kind of frame that will come. */
hb_status_t hb_graph_open(const char *filters, const AVFrame *first, hb_graph_t **graph, hb_error_t *error);

/* Takes a reference of its own. NULL ends the input. */
hb_status_t hb_graph_feed(hb_graph_t *self, const AVFrame *frame, hb_error_t *error);

/* The next result, which must be due. The caller frees it. */
hb_status_t hb_graph_take(hb_graph_t *self, AVFrame **frame, hb_error_t *error);

void hb_graph_close(hb_graph_t **graph);

#endif
