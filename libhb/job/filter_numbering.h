/* HandBrake's releases number the filters differently, and a job does not say which release wrote it. */
#ifndef HB_JOB_FILTER_NUMBERING_H
#define HB_JOB_FILTER_NUMBERING_H

#include "libhb/job/fields.h"

typedef struct hb_numbering hb_numbering_t;

/* Tells it from the contents of the "Filters" object. Never NULL: without a clue it is 1.6's. */
const hb_numbering_t *hb_numbering_of(const hb_fields_t *filters);

/* The ID of an entry of the list, as 1.6 has it. Rejects one that stands for no filter, and returns 0. */
int hb_numbering_read_id(const hb_numbering_t *numbering, const hb_fields_t *entry);

/* Whether a job's crop, size and pixel aspect describe the picture before it is turned, as they did up to 1.3. */
bool hb_numbering_turns_last(const hb_numbering_t *numbering);

#endif
