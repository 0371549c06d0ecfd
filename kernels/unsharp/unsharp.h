/* Unsharp mask: adds to each sample its difference from a binomial blur, or takes it away. The output has the
 * input's shape. */
#ifndef HB_KERNELS_UNSHARP_H
#define HB_KERNELS_UNSHARP_H

#include "kernels/kernel.h"

#define HB_UNSHARP_MIN_SIZE     3
#define HB_UNSHARP_MAX_SIZE     63
#define HB_UNSHARP_MAX_STRENGTH 1.5
#define HB_SMOOTH_MAX_STRENGTH  3.0

typedef struct hb_unsharp_mask {
    int size_x, size_y; /* Odd. */
    int amount_q16;     /* floor(strength x 65536); 0 leaves the component as it is. */
} hb_unsharp_mask_t;

/* The least and the greatest code. */
typedef struct hb_unsharp_limits {
    int low, high;
} hb_unsharp_limits_t;

typedef struct hb_unsharp_params {
    hb_unsharp_mask_t component[3];    /* Y, Cb, Cr. */
    bool smooths;                      /* The difference is taken away. */
    hb_unsharp_limits_t chroma_limits; /* In 8-bit codes; zeros allow every code. */
} hb_unsharp_params_t;

extern const hb_kernel_t hb_kernel_unsharp;

#endif
