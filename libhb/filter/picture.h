/* The picture filter: the work object that crops, scales, maps colours, turns and sharpens. One object runs all of
 * those kernels, so that a picture makes one trip to a device and back. It follows the source through changes of size
 * and format. */
#ifndef HB_FILTER_PICTURE_H
#define HB_FILTER_PICTURE_H

#include "libhb/buffer/format.h"
#include "libhb/compute/compute.h"
#include "libhb/filter/color/cube.h"
#include "libhb/job/job.h"
#include "libhb/work/tally.h"
#include "libhb/work/work.h"

/* Every pointer must outlive the filter. */
typedef struct hb_picture_filter_params {
    const hb_job_picture_t *picture;
    const hb_title_video_t *source;
    const hb_video_format_t *output;
    int64_t start;         /* Pictures before this time are only there for temporal filters to see, and are dropped. */
    const hb_cube_t *cube; /* The lut filter's; NULL if that is off. */
    hb_compute_t *compute;
    hb_tally_t *tally;
} hb_picture_filter_params_t;

hb_status_t hb_picture_filter_open(const hb_picture_filter_params_t *params, hb_work_t **work, hb_error_t *error);

#endif
