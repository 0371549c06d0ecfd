/* Finds out from the pictures, rather than the flags, whether a title is interlaced or telecined. */
#ifndef HB_ENGINE_SCAN_COMBING_H
#define HB_ENGINE_SCAN_COMBING_H

#include "libhb/base/interrupt.h"
#include "libhb/filter/fields/plan.h"

/* Decodes short runs of frames from all over the title. That takes time, so the scan leaves it to whoever needs the
 * answer. */
hb_status_t hb_survey_fields(const hb_title_t *title, hb_interrupt_t *interrupt, hb_field_survey_t *survey,
                             hb_error_t *error);

/* Whether that finds combing. If it fails, the stream's flags decide. */
bool hb_detect_interlace(const hb_title_t *title, hb_interrupt_t *interrupt);

#endif
