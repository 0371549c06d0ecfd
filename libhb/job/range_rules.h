/* The part of a source that a preset asks for. */
#ifndef HB_JOB_RANGE_RULES_H
#define HB_JOB_RANGE_RULES_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

/* At most one member is not zero. */
typedef struct hb_amount {
    int64_t us, frames;
} hb_amount_t;

typedef struct hb_range_rules {
    hb_amount_t start, length; /* A start in frames counts from 1. No length is the rest of the source. */
    hb_count_range_t chapters;
    hb_preview_range_t preview; /* In place of `start`. Has no length. */
} hb_range_rules_t;

void hb_range_rules_read(const hb_fields_t *fields, int previews, hb_range_rules_t *rules);
hb_status_t hb_range_rules_apply(const hb_range_rules_t *rules, const hb_title_t *title, hb_job_t *job,
                                 hb_error_t *error);

/* HB_ERR_INVALID if the title's length is unknown. */
hb_status_t hb_preview_start(hb_preview_range_t preview, const hb_title_t *title, int64_t *start_us, hb_error_t *error);

#endif
