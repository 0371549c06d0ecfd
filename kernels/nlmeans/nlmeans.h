/* Non-local means: a sample becomes a mean of those near it, in this picture and in earlier ones, each weighted by how
 * much the patch around it looks like the sample's own. The output has the input's shape. */
#ifndef HB_KERNELS_NLMEANS_H
#define HB_KERNELS_NLMEANS_H

#include "kernels/kernel.h"

#define HB_NLMEANS_MAX_STRENGTH 100
#define HB_NLMEANS_MAX_PATCH    15
#define HB_NLMEANS_MAX_RANGE    31
#define HB_NLMEANS_MAX_FRAMES   8

typedef struct hb_nlmeans_component {
    /* In 8-bit codes, at any depth: the RMS difference between two patches that gives the weight 1/e. 0 leaves the
     * component as it is. */
    double strength;
    double origin_weight; /* The sample's own; above 0, and at most 1. */
    int patch_size;       /* Odd. */
    int range;            /* Odd: the side of the square that is searched. */
    int frame_count;      /* With this picture. */
} hb_nlmeans_component_t;

typedef struct hb_nlmeans_params {
    hb_nlmeans_component_t component[3]; /* Y, Cb, Cr. */
} hb_nlmeans_params_t;

extern const hb_kernel_t hb_kernel_nlmeans;

#endif
