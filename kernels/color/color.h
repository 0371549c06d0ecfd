/* Replaces every colour by what a 3D table gives for it. What the table means is its maker's business.
 *
 * The input is 10-bit 4:2:0, planar or interleaved, with an even width and height. */
#ifndef HB_KERNELS_COLOR_H
#define HB_KERNELS_COLOR_H

#include "kernels/kernel.h"

#define HB_COLOR_INPUT_DEPTH 10
#define HB_COLOR_STEP_BITS   4 /* Node n of an axis stands for input code n << 4, so black and grey fall on nodes. */
#define HB_COLOR_NODES       ((1 << (HB_COLOR_INPUT_DEPTH - HB_COLOR_STEP_BITS)) + 1)
#define HB_COLOR_VALUE_BITS  14

/* Output codes, shifted up to HB_COLOR_VALUE_BITS. They may lie out of range: clipping follows the interpolation. */
typedef struct hb_color_table {
    int16_t value[3][HB_COLOR_NODES][HB_COLOR_NODES][HB_COLOR_NODES]; /* [output component][Cr][Cb][Y] */
} hb_color_table_t;

typedef struct hb_color_params {
    int depth; /* Of the output: 8 gives NV12, 10 gives planar 4:2:0. */

    /* Make an hb_color_table_t, as for hb_table_get(). Only planning reads the key. */
    hb_table_fill_t fill;
    const void *key;
    size_t key_size;
} hb_color_params_t;

extern const hb_kernel_t hb_kernel_color;

#endif
