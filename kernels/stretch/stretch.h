/* The stretch kernel: takes each picture's darkest and lightest luma to the ends of the nominal range, and scales its
 * chroma by the same gain. It takes 8 or 10 bits, and keeps the shape. */
#ifndef HB_KERNELS_STRETCH_STRETCH_H
#define HB_KERNELS_STRETCH_STRETCH_H

#include "kernels/kernel.h"

#define HB_STRETCH_MAX_WINDOW 255
#define HB_STRETCH_MAX_GAIN   255

typedef struct hb_stretch_params {
    int clip_ppm;     /* Millionths of the luma samples that are ignored at each end; less than half of all. */
    int window;       /* The levels are the mean of up to this many pictures, from 1: this one and those before. */
    int max_gain_q16; /* From 1 to HB_STRETCH_MAX_GAIN. */
    bool full_range;

    /* For HDR: how far below the top of the nominal range diffuse white and the brightest highlights lie, as shares of
     * it. The lightest luma goes to diffuse white, unless it is lighter, and outliers no further than the peak. */
    int above_white_q16, above_peak_q16;
} hb_stretch_params_t;

extern const hb_kernel_t hb_kernel_stretch;

#endif
