/* Shared by the targets whose input ends up as a job. */
#ifndef TEST_FUZZ_SETTINGS_H
#define TEST_FUZZ_SETTINGS_H

#include <handbrake/job.h>

/* Adds the values that flags and filters offer to the dictionary. */
void settings_sow_words(void);

/* A made-up source: 0 is a film with tracks and chapters, and the others are awkward. */
enum {
    SETTINGS_TITLE_COUNT = 3
};
const hb_title_t *settings_title(int index);

/* The job's JSON must give the same job again, and so must a copy. */
void settings_require_round_trip(const hb_job_t *job);

/* What a preset makes of a title, to free(); NULL if it is refused. hb_job_parse() must take the result. */
char *settings_resolve(const char *preset_json, const hb_title_t *title);

#endif
