/* Adds to each sample a share of its Laplacian. The input has at most 10 bits; the output has its shape. */
#ifndef HB_KERNELS_LAPSHARP_H
#define HB_KERNELS_LAPSHARP_H

#include "kernels/kernel.h"

#define HB_LAPSHARP_MAX_STRENGTH 1.5

typedef enum hb_laplacian {
    HB_LAPLACIAN_LAP,    /* The four nearest samples. */
    HB_LAPLACIAN_ISOLAP, /* The eight nearest. */
    HB_LAPLACIAN_LOG,    /* The Laplacian of a Gaussian: twelve. */
    HB_LAPLACIAN_ISOLOG, /* Twenty. */
} hb_laplacian_t;

typedef struct hb_lapsharp_params {
    struct {
        hb_laplacian_t stencil;
        double strength; /* 0 leaves the component as it is. */
    } component[3];      /* Y, Cb, Cr. */
} hb_lapsharp_params_t;

extern const hb_kernel_t hb_kernel_lapsharp;

#endif
