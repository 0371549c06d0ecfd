/* The deinterlacer: one progressive frame, or two, for each frame that the plan chooses. Other frames pass untouched.
 * A result depends only on its frame and the two next to it. */
#ifndef HB_FILTER_FIELDS_DEINTERLACE_H
#define HB_FILTER_FIELDS_DEINTERLACE_H

#include "libhb/filter/fields/plan.h"
#include "libhb/work/work.h"

#include <stdatomic.h>

/* How many of the source's frames a result may need before its own time. */
#define HB_DEINTERLACER_HISTORY 2

/* The output's times are in hb_deinterlacer_subticks(). `period` is a frame's, in the input's ticks. Unless
 * `*announced`, which the job's pipelines share, it tells the user at the first frame that it changes. Both pointers
 * must outlive it. */
hb_status_t hb_deinterlacer_open(const hb_field_plan_t *plan, double period, atomic_bool *announced, hb_work_t **work,
                                 hb_error_t *error);

#endif
