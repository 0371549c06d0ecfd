/* The weights that resample one axis. */
#ifndef HB_KERNELS_SCALE_WEIGHTS_H
#define HB_KERNELS_SCALE_WEIGHTS_H

#include "kernels/scale/plan.h"

/* All that the weights depend on; a table key, so it has no padding. */
typedef struct hb_scale_geometry {
    double origin, step;     /* Output i is centred on source position origin + i * step. */
    int32_t lowest, highest; /* The source samples that may be read; positions beyond repeat them. */
    int32_t outputs;
    int16_t total; /* What each output's weights sum to. */
    int16_t scaler;
} hb_scale_geometry_t;

/* False if memory ran out. */
bool hb_scale_axis_get(hb_table_cache_t *tables, const hb_scale_geometry_t *geometry, hb_scale_axis_t *axis);

#endif
