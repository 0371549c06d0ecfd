/* Settings that presets and jobs spell alike. */
#ifndef HB_JOB_CHOICES_H
#define HB_JOB_CHOICES_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

extern const hb_choice_t hb_mux_choices[];
extern const hb_choice_t hb_scaler_choices[];
extern const hb_choice_t hb_backend_choices[];

hb_job_compute_t hb_compute_settings_read(const hb_fields_t *fields, const char *backend_key, const char *device_key);

#endif
