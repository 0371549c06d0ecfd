/* Turns the part of a source that a job names, in time, frames or chapters, into a time range. */
#ifndef HB_ENGINE_RANGE_H
#define HB_ENGINE_RANGE_H

#include "libhb/base/interrupt.h"
#include "libhb/job/job.h"

/* Frames are counted by reading the source up to them. HB_ERR_INVALID if the first is past its end. */
hb_status_t hb_resolve_range(const hb_job_t *job, const hb_title_t *title, hb_interrupt_t *interrupt,
                             hb_time_range_t *range, hb_error_t *error);

#endif
