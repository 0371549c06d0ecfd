/* A preset, typed and checked: the part of a job that needs no source, and rules for the rest. */
#ifndef HB_JOB_PRESET_H
#define HB_JOB_PRESET_H

#include "libhb/job/geometry.h"
#include "libhb/job/job.h"

typedef enum hb_crop_mode {
    HB_CROP_AUTO,
    HB_CROP_CONSERVATIVE,
    HB_CROP_NONE,
    HB_CROP_CUSTOM,
} hb_crop_mode_t;

typedef enum hb_track_selection {
    HB_TRACKS_NONE,
    HB_TRACKS_FIRST,
    HB_TRACKS_ALL,
} hb_track_selection_t;

typedef struct hb_preset {
    hb_job_t *job; /* Lacks its files, its crop, size and pixel aspect, and its audio. */
    hb_crop_mode_t crop_mode;
    hb_crop_t crop; /* For HB_CROP_CUSTOM. */
    hb_geometry_rules_t geometry;
    hb_track_selection_t audio_selection;
    hb_job_audio_t *audio_outputs; /* What is made of each chosen track; */
    int audio_output_count;
    bool later_tracks_once; /* if this is set, only the first of these for any track but the first. */
} hb_preset_t;

/* Missing keys take their defaults. Whatever the outcome, release `preset` with hb_preset_clear(). */
hb_status_t hb_preset_read(const char *json, hb_preset_t *preset, hb_error_t *error);
void hb_preset_clear(hb_preset_t *preset);

#endif
