/* The keys of a preset. preset_keys.json lists them:
 *
 * Defaults   Every key, with the value, and so the type, that HandBrake gives it where a file lacks it.
 * Idle       Keys that some HandBrake writes and that change nothing, there or here.
 * LongNames  The words of HandBrake's menus, which its oldest files hold in place of short names. */
#ifndef HB_JOB_PRESETS_KEYS_H
#define HB_JOB_PRESETS_KEYS_H

#include "libhb/job/presets/draft.h"

/* The table that the functions below take; NULL if memory ran out. Release it with json_decref(). */
json_t *hb_preset_keys_load(void);

bool hb_preset_has_key(const json_t *keys, const char *key);

/* Gives each value the type and the spelling that HandBrake writes, where that loses nothing. */
void hb_preset_respell(const json_t *keys, hb_draft_t *preset);

/* Adds the keys that are missing. */
void hb_preset_complete(const json_t *keys, hb_draft_t *preset);

/* Sets a key in `unknown` for each one that no release has. */
void hb_preset_note_unknown(const json_t *keys, json_t *preset, hb_draft_t *unknown);

/* Leaves only the keys that have defaults. */
void hb_preset_strip(const json_t *keys, json_t *preset);

#endif
