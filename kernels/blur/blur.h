/* A Gaussian blur of a picture, or of a part of it. */
#ifndef HB_KERNELS_BLUR_H
#define HB_KERNELS_BLUR_H

#include "kernels/kernel.h"

#define HB_BLUR_MAX_SIGMA 100

typedef struct hb_blur_params {
    double sigma_x, sigma_y; /* In luma samples; above 0. */
    /* The luma samples that change, with all the chroma that they touch: within the picture, and not empty. They become
     * what a blur of the whole picture would make them. */
    int left, top, right, bottom;
    bool by_field; /* A row is mixed only with those of its own field. */
} hb_blur_params_t;

extern const hb_kernel_t hb_kernel_blur;

#endif
