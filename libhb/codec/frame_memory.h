/* Has libavcodec decode straight into pooled buffers, which with a device are its mapped memory. */
#ifndef HB_CODEC_FRAME_MEMORY_H
#define HB_CODEC_FRAME_MEMORY_H

#include "libhb/buffer/pool.h"

#include <libavcodec/avcodec.h>

#include <stdatomic.h>

typedef struct hb_frame_memory {
    hb_pool_t *pool;
    atomic_bool ran_out; /* On one of the decoder's threads, which would make up the pictures and say nothing. */
} hb_frame_memory_t;

/* Before avcodec_open2(); `memory` becomes context->opaque. */
void hb_frame_memory_use(AVCodecContext *context, hb_frame_memory_t *memory);

/* The block that holds a frame of that context; NULL if the decoder used other memory. */
hb_block_t *hb_frame_memory_block(const AVCodecContext *context, const AVFrame *frame);

#endif
