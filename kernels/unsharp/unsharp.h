/* Unsharp mask: adds to each sample its difference from a binomial blur. The output has the input's shape. */
#ifndef HB_KERNELS_UNSHARP_H
#define HB_KERNELS_UNSHARP_H

#include "kernels/kernel.h"

#define HB_UNSHARP_MIN_SIZE     3
#define HB_UNSHARP_MAX_SIZE     63
#define HB_UNSHARP_MAX_STRENGTH 1.5

typedef struct hb_unsharp_mask {
    int size_x, size_y; /* Odd. */
    int amount_q16;     /* floor(strength x 65536); 0 leaves the component as it is. */
} hb_unsharp_mask_t;

typedef struct hb_unsharp_params {
    hb_unsharp_mask_t component[3]; /* Y, Cb, Cr. */
} hb_unsharp_params_t;

extern const hb_kernel_t hb_kernel_unsharp;

#endif
