/* The detelecine filter. Each frame keeps its first field, and takes the other from whichever of itself and its two
 * neighbours fits best. Under hard pulldown, each five frames of the source then lose the one that repeats. The fives
 * are counted from the title's first frame, so nothing depends on where decoding began. */
#ifndef HB_FILTER_FIELDS_DETELECINE_H
#define HB_FILTER_FIELDS_DETELECINE_H

#include "libhb/filter/fields/plan.h"
#include "libhb/work/work.h"

/* How many of the source's frames a result may need before its own time. */
#define HB_DETELECINE_HISTORY (HB_PULLDOWN_FRAMES + 2)

/* The output's times are in hb_detelecine_subticks(). Every pointer must outlive the filter. */
hb_status_t hb_detelecine_open(const hb_detelecine_settings_t *settings, const hb_field_plan_t *plan,
                               hb_frame_grid_t grid, hb_work_t **work, hb_error_t *error);

#endif
