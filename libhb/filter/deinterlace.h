/* The deinterlacer: one progressive frame for each frame that is flagged as interlaced, with the same times. Other
 * frames pass untouched. A result depends only on its frame and the two next to it. */
#ifndef HB_FILTER_DEINTERLACE_H
#define HB_FILTER_DEINTERLACE_H

#include "libhb/buffer/format.h"
#include "libhb/work/work.h"

#include <stdatomic.h>

/* Tells the user. */
void hb_log_deinterlacing(hb_interlace_t order);

/* Unless `*announced`, which the job's pipelines share, it calls the above at its first interlaced frame. */
hb_status_t hb_deinterlacer_open(atomic_bool *announced, hb_work_t **work, hb_error_t *error);

#endif
