/* The hqdn3d denoiser: libavfilter's. Each of its results feeds on the one before, without end. So time is cut into
 * stretches, each with a graph of its own that has been warmed up on the frames just before, and a result depends only
 * on the frames since then. */
#ifndef HB_FILTER_HQDN3D_H
#define HB_FILTER_HQDN3D_H

#include "libhb/filter/fields/plan.h"
#include "libhb/work/work.h"

/* In frames of the grid. */
#define HB_HQDN3D_STRETCH 100
#define HB_HQDN3D_WARM_UP 12
#define HB_HQDN3D_HISTORY (HB_HQDN3D_STRETCH + HB_HQDN3D_WARM_UP + 2)

/* `grid` is in the input's ticks. */
hb_status_t hb_hqdn3d_open(const hb_hqdn3d_settings_t *settings, hb_frame_grid_t grid, hb_work_t **work,
                           hb_error_t *error);

#endif
