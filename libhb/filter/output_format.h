/* What the filters make of a source. */
#ifndef HB_FILTER_OUTPUT_FORMAT_H
#define HB_FILTER_OUTPUT_FORMAT_H

#include "libhb/filter/fields/plan.h"
#include "libhb/job/job.h"

/* Sets all of `format` but its timing. Called once a job, so this is where the user is told of a conversion. */
hb_status_t hb_picture_output_format(const hb_job_t *job, const hb_title_video_t *source, const hb_field_plan_t *fields,
                                     hb_video_format_t *format, hb_error_t *error);

#endif
