/* Puts a picture on a larger one, between bars. */
#ifndef HB_KERNELS_PAD_H
#define HB_KERNELS_PAD_H

#include "kernels/kernel.h"

typedef struct hb_pad_params {
    int width, height; /* Of the output, which has the picture's format. */
    int x, y;          /* Where the picture's corner goes; both are even. */
    int color[3];      /* The bars' Y, Cb and Cr. */

    /* The bars show a backdrop instead, and the picture is the second input. The first is the backdrop: a copy of the
     * whole picture, no larger than it, planar, and otherwise in its format. It is enlarged until it covers the output.
     */
    bool has_backdrop;
} hb_pad_params_t;

extern const hb_kernel_t hb_kernel_pad;

#endif
