/* A preset's JSON while it is being rewritten. Nothing here judges a value: what makes no sense is left as it is, for
 * hb_preset_read() to refuse by its key if the preset is ever used. */
#ifndef HB_JOB_PRESETS_DRAFT_H
#define HB_JOB_PRESETS_DRAFT_H

#include "libhb/base/error.h"

#include <jansson.h>

#include <stdbool.h>

/* A failure sticks, so that a list of changes needs one check, at its end. */
typedef struct hb_draft {
    json_t *object;
    bool out_of_memory;
} hb_draft_t;

bool hb_draft_has(const hb_draft_t *draft, const char *key);

/* Empty unless the value is a string. Valid until the key changes. */
const char *hb_draft_text(const hb_draft_t *draft, const char *key);

/* Whether the value is the string `word`, in any case. */
bool hb_draft_is(const hb_draft_t *draft, const char *key, const char *word);

/* A number however it is spelled, with true as 1 and false as 0; otherwise NAN. */
double hb_draft_number(const hb_draft_t *draft, const char *key);

/* Consumes `value`. */
void hb_draft_set(hb_draft_t *draft, const char *key, json_t *value);
void hb_draft_set_text(hb_draft_t *draft, const char *key, const char *text);
void hb_draft_drop(hb_draft_t *draft, const char *key);

/* Does nothing if `from` is absent. */
void hb_draft_move(hb_draft_t *draft, const char *from, const char *to);

/* Moves *text past the spaces at its start, and gives its length without those at its end. */
size_t hb_trim_spaces(const char **text);

#endif
