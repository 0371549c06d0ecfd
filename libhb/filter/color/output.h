/* Which colours a job's output has. */
#ifndef HB_FILTER_COLOR_OUTPUT_H
#define HB_FILTER_COLOR_OUTPUT_H

#include "libhb/job/job.h"

/* Sets the `color` and `hdr` of `format`, whose depth is set, and tells the user of a conversion. HB_ERR_INVALID if the
 * colorspace filter asks for what cannot be made. */
hb_status_t hb_choose_output_color(const hb_job_t *job, const hb_title_video_t *source, hb_video_format_t *format,
                                   hb_error_t *error);

#endif
