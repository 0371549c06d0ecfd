/* Works out the times that MPEG-1 and MPEG-2 streams leave unsaid: a reference frame is shown when the next one is
 * decoded. libavformat can do that too, but after a jump of the clock it may hold the rest of the file in memory. */
#ifndef HB_CONTAINER_REORDER_H
#define HB_CONTAINER_REORDER_H

#include <libavformat/avformat.h>

#include <stdbool.h>

#define HB_REORDER_PACKETS 256

/* Start from zeros. Packets leave in the order in which they came. */
typedef struct hb_reorder {
    AVPacket *ring[HB_REORDER_PACKETS];
    int first, count;
    AVPacket *untimed; /* One of those, which holds up the ones after it. */
    int64_t next_dts;  /* Of its stream, as far as can be told. */
} hb_reorder_t;

/* Takes over `packet`. Only after hb_reorder_pop() has returned NULL. */
void hb_reorder_push(hb_reorder_t *self, const AVStream *stream, AVPacket *packet);

/* The next packet; NULL if there is none, or if it has to wait for more and the file has not `ended`. */
AVPacket *hb_reorder_pop(hb_reorder_t *self, bool ended);

void hb_reorder_clear(hb_reorder_t *self);

#endif
