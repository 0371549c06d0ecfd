/* The settings of one audio output, in presets and jobs. */
#ifndef HB_JOB_AUDIO_SETTINGS_H
#define HB_JOB_AUDIO_SETTINGS_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

/* An entry of a preset's AudioList, which names no track. */
hb_job_audio_t hb_audio_preset_read(const hb_fields_t *entry);

/* An entry of a job's AudioList. */
hb_job_audio_t hb_audio_job_read(const hb_fields_t *entry);
json_t *hb_audio_job_json(const hb_job_audio_t *audio);

#endif
