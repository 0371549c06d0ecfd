/* From a job's blur to the blur kernel's parameters. */
#ifndef HB_FILTER_BLUR_H
#define HB_FILTER_BLUR_H

#include "libhb/buffer/format.h"
#include "libhb/compute/registry.h"
#include "libhb/job/job.h"

/* Fails if the job blurs a region of which the crop leaves nothing. */
hb_status_t hb_blur_check(const hb_job_picture_t *picture, const hb_title_video_t *source, hb_error_t *error);

/* For the cropped source once it is upright and has the size of `scaled`. */
hb_step_t hb_blur_step(const hb_job_picture_t *picture, const hb_title_video_t *source, const hb_shape_t *scaled,
                       hb_interlace_t interlace);

#endif
