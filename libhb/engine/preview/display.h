/* Turns a finished picture into pixels for an ordinary screen. */
#ifndef HB_ENGINE_PREVIEW_DISPLAY_H
#define HB_ENGINE_PREVIEW_DISPLAY_H

#include "libhb/buffer/format.h"
#include "libhb/compute/compute.h"

#include <handbrake/preview.h>

/* `picture` has that format. Of `params`, only the largest size is read. The preview's times are left to the caller. */
hb_status_t hb_display_picture(hb_compute_t *compute, hb_buffer_t *picture, const hb_video_format_t *format,
                               const hb_preview_params_t *params, hb_preview_t **preview, hb_error_t *error);

#endif
