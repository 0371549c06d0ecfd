/* Settings that presets and jobs spell alike. */
#ifndef HB_JOB_CHOICES_H
#define HB_JOB_CHOICES_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

extern const hb_choice_t hb_mux_choices[];
extern const hb_choice_t hb_scaler_choices[];
extern const hb_choice_t hb_backend_choices[];
extern const hb_choice_t hb_hw_decode_choices[];

/* Where and how the work is done. Each key starts with `prefix`. */
void hb_work_settings_read(const hb_fields_t *fields, const char *prefix, hb_job_t *job);

#endif
