/* Which of a source's audio or subtitle tracks a preset asks for: by number, or else by language. */
#ifndef HB_JOB_TRACK_CHOICE_H
#define HB_JOB_TRACK_CHOICE_H

#include "libhb/job/fields.h"
#include "libhb/job/title.h"

#define HB_NATIVE_LANGUAGE_KEY "DownshiftNativeLanguage"

enum {
    HB_MAX_TRACK = 9999,
    HB_MAX_LISTED = 256,

    /* In place of a track's index. */
    HB_TRACK_NONE = -1,
    HB_TRACK_SEARCH = -2 /* HandBrake's foreign audio search. */
};

typedef enum hb_track_selection {
    HB_TRACKS_NONE,
    HB_TRACKS_FIRST, /* Of each language. */
    HB_TRACKS_ALL,
} hb_track_selection_t;

typedef struct hb_track_keys {
    const char *selection, *languages, *numbers;
    hb_track_selection_t usual;
    bool may_search;
} hb_track_keys_t;

typedef struct hb_track_choice {
    int listed[HB_MAX_LISTED]; /* Indexes. If there are any, the members below do not count. */
    int listed_count;
    hb_track_selection_t selection;
    char languages[HB_MAX_LISTED][4];
    int language_count;
} hb_track_choice_t;

typedef struct hb_picks {
    int *tracks; /* Has room for every track and one more. A listed track that the source lacks keeps its place, as
                    HB_TRACK_NONE. */
    int count;
    int missing;   /* The number, from 1, of the first such track; or 0. */
    bool no_match; /* There are tracks, but in none of the languages. */
} hb_picks_t;

void hb_track_choice_read(const hb_fields_t *fields, const hb_track_keys_t *keys, hb_track_choice_t *choice);

/* After HB_OK, release picks->tracks with free(). */
hb_status_t hb_track_choice_apply(const hb_track_choice_t *choice, const hb_track_t *tracks, int count,
                                  hb_picks_t *picks, hb_error_t *error);

/* HB_TRACK_NONE if there is none. */
int hb_first_track_in(const char *language, const hb_track_t *tracks, int count);

bool hb_picks_have(const hb_picks_t *picks, int track);

/* Adds the track, or moves it if it is picked already. */
void hb_picks_put_first(hb_picks_t *picks, int track);

#endif
