/* The settings of a subtitle output, in presets and jobs. */
#ifndef HB_JOB_SUBTITLE_SETTINGS_H
#define HB_JOB_SUBTITLE_SETTINGS_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

typedef struct hb_subtitle_file_keys {
    const char *path, *codeset, *language;
} hb_subtitle_file_keys_t;

/* Whatever the outcome, `subtitle` then owns its strings. */
void hb_subtitle_file_read(const hb_fields_t *fields, const hb_subtitle_file_keys_t *keys, hb_job_subtitle_t *subtitle);
int64_t hb_field_subtitle_offset(const hb_fields_t *fields, const char *key);

/* A job's "Subtitle" object. */
void hb_subtitle_job_read(const hb_fields_t *subtitle, hb_job_t *job);
json_t *hb_subtitle_job_json(const hb_job_t *job);

#endif
