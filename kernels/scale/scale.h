/* Crops and resamples a picture, and on the way changes its subsampling, depth, range and layout. */
#ifndef HB_KERNELS_SCALE_H
#define HB_KERNELS_SCALE_H

#include "kernels/kernel.h"

typedef enum hb_scaler {
    HB_SCALER_BICUBIC,
    HB_SCALER_LANCZOS,
    HB_SCALER_SPLINE36,
    HB_SCALER_BILINEAR,
} hb_scaler_t;

/* Where a subsampled chroma sample lies among the two luma samples that it covers, in halves of a luma sample. */
typedef enum hb_siting {
    HB_SITING_FIRST,
    HB_SITING_CENTER,
    HB_SITING_SECOND,
} hb_siting_t;

typedef struct hb_scale_side {
    hb_siting_t siting_x, siting_y; /* Ignored along an axis that is not subsampled. */
    bool full_range;
} hb_scale_side_t;

typedef struct hb_scale_params {
    /* Luma columns and rows to skip at the input's left and top: 0, or 1 to finish an odd crop of a view that could
     * start only at an even corner. Nothing skipped reaches the output's luma. */
    int skip_x, skip_y;
    hb_shape_t output;
    hb_scale_side_t from, to;
    hb_scaler_t scaler;
} hb_scale_params_t;

extern const hb_kernel_t hb_kernel_scale;

#endif
