/* How a preset makes a job's subtitles from a source's tracks and from files. */
#ifndef HB_JOB_SUBTITLE_RULES_H
#define HB_JOB_SUBTITLE_RULES_H

#include "libhb/job/job.h"
#include "libhb/job/track_choice.h"

/* Places count the chosen tracks from 1, and 0 is none. */
typedef struct hb_subtitle_rules {
    hb_track_choice_t choice;
    bool search;
    int burned, preferred;          /* Places. */
    bool forced[HB_MAX_LISTED + 1]; /* By place. */
    hb_job_subtitle_t *files;
    int file_count;
    hb_names_t names; /* Of the chosen tracks, and then of the files. */
} hb_subtitle_rules_t;

/* `rules` starts as zeros. Whatever the outcome, release it with hb_subtitle_rules_clear(). */
void hb_subtitle_rules_read(const hb_fields_t *fields, hb_subtitle_rules_t *rules);
void hb_subtitle_rules_clear(hb_subtitle_rules_t *rules);

/* Moves the files to the job. */
hb_status_t hb_subtitle_rules_apply(hb_subtitle_rules_t *rules, const hb_title_t *title, hb_job_t *job,
                                    hb_error_t *error);

#endif
