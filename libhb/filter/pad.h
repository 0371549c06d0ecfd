/* The bars around the scaled picture: those that the job asks for, and those that a source needs when it changes shape.
 */
#ifndef HB_FILTER_PAD_H
#define HB_FILTER_PAD_H

#include "libhb/buffer/format.h"
#include "libhb/compute/registry.h"
#include "libhb/job/job.h"

/* The output's size: the job's, and its bars. */
int hb_padded_width(const hb_job_picture_t *picture);
int hb_padded_height(const hb_job_picture_t *picture);

/* Where the job's scaled picture lies on the output. An interlaced one starts on a multiple of 4 rows, or each field
 * would get the other's chroma. */
hb_region_t hb_pad_place(const hb_job_picture_t *picture, hb_interlace_t interlace);

/* Writes the steps, at most three, that bring a picture of the shape `scaled` to the output's size, and returns their
 * number. A picture that is smaller than its place goes in the middle of it. */
int hb_pad_steps(const hb_job_picture_t *picture, const hb_video_format_t *output, const hb_shape_t *scaled,
                 hb_step_t *steps);

#endif
