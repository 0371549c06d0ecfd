/* Brings a picture that the kernels do not take (RGB, grey, palettes, packed, 16 bits) into a format that they do. */
#ifndef HB_FILTER_CONVERT_H
#define HB_FILTER_CONVERT_H

#include "libhb/buffer/pool.h"

typedef struct hb_converter hb_converter_t;

/* NULL if memory ran out. */
hb_converter_t *hb_converter_create(hb_allocator_t *allocator);

/* The output is planar, of the frame's size, with the matrix and range that `color` says; its other properties are
 * left to the caller. */
hb_status_t hb_converter_run(hb_converter_t *self, const AVFrame *frame, hb_colorimetry_t color, hb_buffer_t **output,
                             hb_error_t *error);

void hb_converter_close(hb_converter_t **converter);

#endif
