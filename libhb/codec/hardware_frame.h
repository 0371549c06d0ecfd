/* Turns a hardware decoder's frame into a buffer. */
#ifndef HB_CODEC_HARDWARE_FRAME_H
#define HB_CODEC_HARDWARE_FRAME_H

#include "libhb/buffer/format.h"
#include "libhb/compute/hardware.h"

/* For a deputy. `frame` is not yet cropped. The picture stays on the device, and the buffer's frame has its properties
 * alone. NULL if the hardware has been retired. */
hb_buffer_t *hb_buffer_from_hardware(hb_hardware_t *hardware, AVFrame *frame, enum AVPixelFormat software_format);

/* Gives such a buffer its `origin`: an hb_picture_origin_t, or NULL if memory ran out. If it is of those that are
 * `to_host`, for libavfilter to read, it comes back just as software would have decoded it. Consumes both. NULL if the
 * hardware has been retired. */
hb_buffer_t *hb_hardware_buffer_finish(hb_hardware_t *hardware, hb_buffer_t *surface, hb_frame_choice_t to_host,
                                       AVBufferRef *origin);

#endif
