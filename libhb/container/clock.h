/* Mends the timestamps of formats whose clock may jump, such as transport streams that were spliced or joined.
 *
 * After a jump every stream moves by the same amount, so that sound and picture stay together. The result depends only
 * on the packets seen so far, so two readers of one file agree. */
#ifndef HB_CONTAINER_CLOCK_H
#define HB_CONTAINER_CLOCK_H

#include <libavformat/avformat.h>

typedef struct hb_source_clock hb_source_clock_t;

/* NULL if memory ran out. Release it with free(). */
hb_source_clock_t *hb_source_clock_create(int stream_count);

/* Must see every packet of the file, in order. */
void hb_source_clock_mend(hb_source_clock_t *clock, const AVStream *stream, AVPacket *packet);

#endif
