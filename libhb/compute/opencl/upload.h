/* Sends a picture to the device. */
#ifndef HB_COMPUTE_OPENCL_UPLOAD_H
#define HB_COMPUTE_OPENCL_UPLOAD_H

#include "libhb/buffer/buffer.h"
#include "libhb/compute/opencl/context.h"

typedef struct hb_cl_picture {
    cl_mem buffer;
    hb_layout_t layout; /* Its size is the buffer's. */
} hb_cl_picture_t;

/* Enqueues the transfer of the picture's own rows, and sets the layout of `to`, whose buffer is made or enlarged as
 * needed. `from` is in use until the queue gets that far, even if this fails. */
bool hb_cl_upload(hb_cl_context_t *context, cl_command_queue queue, const hb_buffer_t *from, hb_cl_picture_t *to);

/* The same for a picture in a block on the device, which `source` holds. `view` is that memory itself, unless a crop
 * has left its rows unaligned: then it is a copy in `spare`. */
bool hb_cl_view(hb_cl_context_t *context, cl_command_queue queue, const hb_buffer_t *from, cl_mem source,
                hb_cl_picture_t *spare, hb_cl_picture_t *view);

#endif
