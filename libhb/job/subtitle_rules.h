/* How a preset makes a job's subtitles from a source's tracks and from files. */
#ifndef HB_JOB_SUBTITLE_RULES_H
#define HB_JOB_SUBTITLE_RULES_H

#include "libhb/job/job.h"
#include "libhb/job/track_choice.h"

/* Which of the tracks that a preset chooses it has burned in. Only the first such is. */
typedef struct hb_burn_habits {
    bool foreign; /* That which translates the sound. */
    bool blu_ray, dvd;
} hb_burn_habits_t;

/* Places count the chosen tracks from 1, and 0 is none. */
typedef struct hb_subtitle_rules {
    hb_track_choice_t choice;
    bool search, adds_captions;
    char native_language[4]; /* Empty if unknown. */
    bool translates;         /* A track in that language is added if the sound is in another. */
    hb_burn_habits_t habits;
    int burned, preferred; /* Places. */
    bool burn_is_habit;    /* `burned` gives way to a file or a translation. */
    bool has_no_default, drops_names;
    bool forced[HB_MAX_LISTED + 1]; /* By place. */
    hb_job_subtitle_t *files;
    int file_count;
    hb_names_t names; /* Of the chosen tracks, and then of the files. */
} hb_subtitle_rules_t;

/* `rules` starts as zeros. Whatever the outcome, release it with hb_subtitle_rules_clear(). */
void hb_subtitle_rules_read(const hb_fields_t *fields, hb_subtitle_rules_t *rules);
void hb_subtitle_rules_clear(hb_subtitle_rules_t *rules);

/* Moves the files to the job, whose audio must be chosen already. */
hb_status_t hb_subtitle_rules_apply(hb_subtitle_rules_t *rules, const hb_title_t *title, hb_job_t *job,
                                    hb_error_t *error);

#endif
