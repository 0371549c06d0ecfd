/* Reading settings from a JSON object, as people save them: a number may be a string, and null means absent.
 *
 * The first failure sticks. It is recorded as "PATH.KEY: reason", and from then on every call returns its fallback, so
 * a reader is a plain list of settings with one check at its end. */
#ifndef HB_JOB_FIELDS_H
#define HB_JOB_FIELDS_H

#include "kernels/common.h"
#include "libhb/base/error.h"

#include <libavutil/rational.h>

#include <jansson.h>

/* One JSON text being read. */
typedef struct hb_document {
    json_t *root;
    hb_status_t status;
    hb_error_t *error;
} hb_document_t;

/* A view of one object in it. */
typedef struct hb_fields {
    hb_document_t *document;
    json_t *object;      /* NULL reads as empty. */
    char prefix[96];     /* What precedes a key in a message. */
    int item;            /* If not 0, each value is a list and reads as this item of it, counted from 1; */
    bool one_serves_all; /* or, if this is set and it has only one, as that. */
} hb_fields_t;

/* Strings, any of which may be NULL. */
typedef struct hb_names {
    char **items;
    int count;
} hb_names_t;

/* A list of choices ends with a NULL name. Later names for the same value are aliases, accepted but not offered. */
typedef struct hb_choice {
    const char *name;
    int value;
} hb_choice_t;

/* `what` names the text in messages. hb_document_close() must follow, and returns how the reading went. */
hb_fields_t hb_document_open(hb_document_t *document, const char *what, const char *text, hb_error_t *error);
hb_status_t hb_document_close(hb_document_t *document);

bool hb_fields_ok(const hb_fields_t *fields);
void hb_fields_out_of_memory(const hb_fields_t *fields);
void hb_field_reject(const hb_fields_t *fields, const char *key, const char *format, ...) HB_PRINTF(3, 4);

/* Rejects any key that is not in `keys`, which ends with NULL. */
void hb_fields_allow_only(const hb_fields_t *fields, const char *const *keys);

bool hb_field_present(const hb_fields_t *fields, const char *key);
void hb_field_require(const hb_fields_t *fields, const char *key);

/* Whether the value is spelled `word`, in any case. */
bool hb_field_is(const hb_fields_t *fields, const char *key, const char *word);

bool hb_field_bool(const hb_fields_t *fields, const char *key, bool fallback);
int hb_field_int(const hb_fields_t *fields, const char *key, int low, int high, int fallback);
int64_t hb_field_int64(const hb_fields_t *fields, const char *key, int64_t low, int64_t high, int64_t fallback);
double hb_field_real(const hb_fields_t *fields, const char *key, double low, double high, double fallback);

/* Valid while the document is open. An empty string counts as absent. */
const char *hb_field_text(const hb_fields_t *fields, const char *key, const char *fallback);

/* A copy of `text` to release with free(); NULL if `text` is. */
char *hb_fields_keep(const hb_fields_t *fields, const char *text);

/* A file name as hb_json_path() writes it, to release with free(); NULL if absent. */
char *hb_field_path(const hb_fields_t *fields, const char *key);
char *hb_field_required_path(const hb_fields_t *fields, const char *key);

/* A zeroed array to release with free(); NULL only if memory ran out. */
void *hb_fields_allocate(const hb_fields_t *fields, int count, size_t size);

/* A frame rate such as 25, 29.97 or 30000/1001; zero if absent or "auto". */
AVRational hb_field_rate(const hb_fields_t *fields, const char *key);

/* Names match in any case, and a JSON number matches its decimal name. */
int hb_field_choice(const hb_fields_t *fields, const char *key, const hb_choice_t *choices, int fallback);
const char *hb_choice_name(const hb_choice_t *choices, int value);

/* The index of `word`, found under `key`, in `names`, which ends with NULL. Otherwise rejects it and returns -1. */
int hb_field_match(const hb_fields_t *fields, const char *key, const char *word, const char *const *names);

/* The one of `names` that the value spells; NULL if it is absent or empty, or is rejected as none of them. */
const char *hb_field_one_of(const hb_fields_t *fields, const char *key, const char *const *names);

hb_fields_t hb_field_object(const hb_fields_t *fields, const char *key);

/* The length of an array, and an object in it. */
int hb_field_count(const hb_fields_t *fields, const char *key);
hb_fields_t hb_field_item(const hb_fields_t *fields, const char *key, int index);

/* A list of plain values is an array, or a single value. An empty item reads as absent. */
int hb_field_length(const hb_fields_t *fields, const char *key);
hb_fields_t hb_fields_at(const hb_fields_t *fields, int index);

/* A list of strings, to release with hb_names_clear(). */
hb_names_t hb_field_names(const hb_fields_t *fields, const char *key);
void hb_names_clear(hb_names_t *names);

/* Sets *copy, which is NULL, if the list has a name there. */
hb_status_t hb_names_copy(const hb_names_t *names, int index, char **copy, hb_error_t *error);

/* The pairs of a string "key=value:key=value". Release its `object` with json_decref(). `keys` are what
 * an error offers. */
hb_fields_t hb_field_pairs(const hb_fields_t *fields, const char *key, const char *const *keys);

#endif
