/* A job's "Filters" object. It is read in any HandBrake's numbering, and written in 1.6's. */
#ifndef HB_JOB_FILTER_LIST_H
#define HB_JOB_FILTER_LIST_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

/* Sets the frame rate, the crop, the size and the filters. The pixel aspect must be set already. */
void hb_filter_list_read(const hb_fields_t *filters, hb_job_t *job);
json_t *hb_filter_list_json(const hb_job_t *job);

#endif
