/* A preset, typed and checked: the part of a job that needs no source, and rules for the rest. */
#ifndef HB_JOB_PRESET_H
#define HB_JOB_PRESET_H

#include "libhb/job/audio_rules.h"
#include "libhb/job/geometry.h"
#include "libhb/job/job.h"
#include "libhb/job/range_rules.h"
#include "libhb/job/subtitle_rules.h"

typedef enum hb_crop_mode {
    HB_CROP_AUTO,
    HB_CROP_CONSERVATIVE,
    HB_CROP_NONE,
    HB_CROP_CUSTOM,
} hb_crop_mode_t;

typedef struct hb_preset {
    hb_job_t *job; /* Lacks its files, and what the members below decide. */
    hb_crop_mode_t crop_mode;
    hb_crop_t crop; /* For HB_CROP_CUSTOM. */
    hb_scan_params_t scan;
    hb_geometry_rules_t geometry;
    bool keeps_color_range, keeps_metadata;
    unsigned wanted_dynamic_hdr; /* HB_DYNAMIC_ flags. */
    hb_range_rules_t range;
    hb_audio_rules_t audio;
    hb_subtitle_rules_t subtitles;
} hb_preset_t;

/* Missing keys take their defaults. Whatever the outcome, release `preset` with hb_preset_clear(). */
hb_status_t hb_preset_read(const char *json, hb_preset_t *preset, hb_error_t *error);
void hb_preset_clear(hb_preset_t *preset);

#endif
