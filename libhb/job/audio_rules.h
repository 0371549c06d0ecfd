/* How a preset makes a job's audio from a source's tracks. */
#ifndef HB_JOB_AUDIO_RULES_H
#define HB_JOB_AUDIO_RULES_H

#include "libhb/job/audio_settings.h"
#include "libhb/job/track_choice.h"

typedef struct hb_audio_rules {
    hb_track_choice_t choice;
    hb_audio_wish_t *outputs; /* One for each track that is listed by number. Otherwise each chosen track gets all, */
    int output_count;
    bool later_tracks_once; /* or, if this is set, any track but the first gets only the first. */
    bool lacks_entries;     /* The preset has no AudioList. */
    hb_copy_policy_t policy;
    char dub_language[4]; /* A track in it comes first. May be empty. */
    hb_names_t names;
    bool drops_names;
    hb_auto_naming_t naming;
} hb_audio_rules_t;

/* `rules` starts as zeros. Whatever the outcome, release it with hb_audio_rules_clear(). */
void hb_audio_rules_read(const hb_fields_t *fields, hb_mux_t mux, hb_audio_rules_t *rules);
void hb_audio_rules_clear(hb_audio_rules_t *rules);

/* Puts the rules into `preset`, which they were read from, in keys that HandBrake reads and that need no defaults.
 * Returns false if memory ran out. */
bool hb_audio_rules_spell(const hb_audio_rules_t *rules, json_t *preset);

hb_status_t hb_audio_rules_apply(const hb_audio_rules_t *rules, const hb_title_t *title, hb_job_t *job,
                                 hb_error_t *error);

#endif
