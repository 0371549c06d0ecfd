/* A job's "Filters" object, in HandBrake 1.6's numbering. */
#ifndef HB_JOB_FILTER_LIST_H
#define HB_JOB_FILTER_LIST_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

/* Sets all of `picture` but its pixel aspect and scaler. */
void hb_filter_list_read(const hb_fields_t *filters, hb_job_picture_t *picture);
json_t *hb_filter_list_json(const hb_job_picture_t *picture);

#endif
