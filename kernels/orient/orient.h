/* Turns and mirrors a picture without changing a sample. */
#ifndef HB_KERNELS_ORIENT_H
#define HB_KERNELS_ORIENT_H

#include "kernels/kernel.h"

/* One of the eight orientations: first transpose, then mirror. A quarter turn clockwise is transpose and flip_x. */
typedef struct hb_orientation {
    bool transpose, flip_x, flip_y;
} hb_orientation_t;

/* Transposing swaps the shape's width and height, and its two chroma shifts. */
typedef struct hb_orient_params {
    hb_orientation_t orientation;
} hb_orient_params_t;

extern const hb_kernel_t hb_kernel_orient;

#endif
