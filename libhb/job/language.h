/* Languages, by ISO 639 code or English name. */
#ifndef HB_JOB_LANGUAGE_H
#define HB_JOB_LANGUAGE_H

#include "libhb/job/fields.h"

/* In English; `code` itself if it is a rare one. */
const char *hb_language_name(const char *code);

/* ISO 639-2 has two codes for some languages, such as fre and fra. */
bool hb_language_equal(const char *a, const char *b);

/* ISO 639-2/T; `code` itself if it has no other. */
const char *hb_language_standard_code(const char *code);

/* ISO 639-2/B, which Matroska uses; `code` itself if it has no other. */
const char *hb_language_library_code(const char *code);

/* Gives ISO 639-2/T, and "und" if the key is absent. */
void hb_field_language(const hb_fields_t *fields, const char *key, char code[4]);

#endif
