/* Turns a hardware decoder's frame into a buffer. */
#ifndef HB_CODEC_HARDWARE_FRAME_H
#define HB_CODEC_HARDWARE_FRAME_H

#include "libhb/buffer/format.h"
#include "libhb/compute/hardware.h"

/* `frame` is not yet cropped. The picture stays on the device, and the buffer's frame has its properties alone. But a
 * frame of those that are `to_host`, for libavfilter to read, comes back just as software would have decoded it.
 * Consumes `origin`, an hb_picture_origin_t, or NULL if memory ran out. NULL if the hardware has been retired. */
hb_buffer_t *hb_buffer_from_hardware(hb_hardware_t *hardware, AVFrame *frame, enum AVPixelFormat software_format,
                                     hb_frame_choice_t to_host, AVBufferRef *origin);

#endif
