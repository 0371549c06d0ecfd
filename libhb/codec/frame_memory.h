/* Has libavcodec decode straight into pooled buffers, which with a device are its mapped memory. */
#ifndef HB_CODEC_FRAME_MEMORY_H
#define HB_CODEC_FRAME_MEMORY_H

#include "libhb/buffer/pool.h"

#include <libavcodec/avcodec.h>

/* Before avcodec_open2(); uses context->opaque. */
void hb_frame_memory_use(AVCodecContext *context, hb_pool_t *pool);

/* The block that holds a frame of that context; NULL if the decoder used other memory. */
hb_block_t *hb_frame_memory_block(const AVCodecContext *context, const AVFrame *frame);

#endif
