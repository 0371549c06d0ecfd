/* A job with a target size is a job at a bit rate, which is chosen here and corrected until the file fits. Each
 * function sets the rate in the context's job. docs/size.md has the rules. */
#ifndef HB_ENGINE_SIZE_TARGET_H
#define HB_ENGINE_SIZE_TARGET_H

#include "libhb/base/destination.h"
#include "libhb/engine/size/ballast.h"
#include "libhb/engine/size/search.h"

/* Refuses what can be refused at once, and gives the job a rough rate. */
hb_status_t hb_target_open(hb_context_t *context, hb_size_search_t *search, hb_error_t *error);

/* Whether what is foreseen is too rough to plan with. */
bool hb_target_needs_weighing(const hb_size_search_t *search, hb_ballast_t foreseen);

/* Settles the first rate, or the one that an earlier run had come to. HB_ERR_INVALID if `ballast` leaves too little. */
hb_status_t hb_target_plan(hb_context_t *context, const hb_destination_t *destination, hb_ballast_t ballast,
                           hb_size_search_t *search, hb_error_t *error);

/* Judges the finished file. Unless it fits or is to be made again, the result is HB_ERR_INVALID. */
hb_status_t hb_target_judge(const hb_destination_t *destination, hb_size_search_t *search, bool *again,
                            hb_error_t *error);

/* Empties the file for the next try. The stages and the segments must be closed. */
hb_status_t hb_target_correct(hb_context_t *context, hb_destination_t *destination, const hb_size_search_t *search,
                              hb_error_t *error);

#endif
