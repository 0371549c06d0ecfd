/* hb_buffer_t: a counted reference to one picture, packet or run of sound on its way through a pipeline.
 *
 * Whoever holds the only reference may change the members. The samples are written once, by the stage that got the
 * buffer from a pool, and are read-only from then on: a decoder may still predict from them. */
#ifndef HB_BUFFER_BUFFER_H
#define HB_BUFFER_BUFFER_H

#include "kernels/picture.h"
#include "libhb/buffer/color.h"

#include <stdatomic.h>

struct AVFrame;
struct AVPacket;

/* Memory from an allocator. */
typedef struct hb_block {
    uint8_t *data; /* Aligned to HB_PICTURE_ALIGN. */
    size_t size;
    void *handle;   /* The allocator's own; NULL for ordinary host memory. */
    bool on_device; /* Then `data` is an address on a GPU, which the CPU must not read: see hb_compute_fetch(). */
} hb_block_t;

typedef struct hb_buffer hb_buffer_t;

struct hb_buffer {
    int64_t pts, duration; /* In the time base of the fifo that carries the buffer. */
    bool force_keyframe;
    bool lacks_history; /* A filter would have made another picture, had decoding started earlier. */

    hb_picture_t picture; /* data[0] is NULL unless this is a picture in a format that the kernels take. */
    hb_colorimetry_t color;
    hb_block_t *block; /* The pooled memory that holds the picture; NULL if a library brought its own. */

    /* Owned. A decoder's output keeps its frame; a demuxer's or an encoder's has a packet. */
    struct AVFrame *frame;
    struct AVPacket *packet;

    /* Private to libhb/buffer. */
    atomic_int references;
    hb_buffer_t *parent;
    void (*recycle)(hb_buffer_t *buffer);
};

/* The constructors return NULL if memory ran out. These two consume their argument whatever the outcome. */
hb_buffer_t *hb_buffer_from_packet(struct AVPacket *packet);
hb_buffer_t *hb_buffer_from_frame(struct AVFrame *frame);

/* A buffer with members of its own (to crop or retime) that shares the picture of `parent`, and keeps it alive. */
hb_buffer_t *hb_buffer_view(hb_buffer_t *parent);

/* The decoded frame behind a buffer or its view; NULL if there is none. It has no planes if they are on a device. */
const struct AVFrame *hb_buffer_frame(const hb_buffer_t *buffer);

static inline bool hb_buffer_is_on_device(const hb_buffer_t *buffer)
{
    return buffer->block && buffer->block->on_device;
}

/* Copies what a filter's output inherits from its input: times, flags and colour. */
void hb_buffer_copy_properties(hb_buffer_t *to, const hb_buffer_t *from);

/* Both are thread-safe. Closing sets *buffer to NULL, and does nothing if it is NULL already. */
hb_buffer_t *hb_buffer_ref(hb_buffer_t *buffer);
void hb_buffer_close(hb_buffer_t **buffer);

#endif
