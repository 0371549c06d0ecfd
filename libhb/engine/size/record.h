/* The tries that a search has made, kept in the folder of segments so that a job can resume within a correction.
 * docs/size.md gives the format. It only saves time, so failing to read or write it is no error. */
#ifndef HB_ENGINE_SIZE_RECORD_H
#define HB_ENGINE_SIZE_RECORD_H

#include "libhb/base/destination.h"
#include "libhb/engine/size/search.h"
#include "libhb/job/job.h"

/* Both need the folder's lock to be free. Loading leaves the search as it is unless the record is of that search. */
void hb_size_record_load(const hb_job_t *job, const hb_destination_t *destination, hb_size_search_t *search);
void hb_size_record_save(const hb_job_t *job, const hb_destination_t *destination, const hb_size_search_t *search);

/* Takes the tries from a record's text, if it has that key and its search is still going on. */
bool hb_size_record_parse(const char *text, const char *key, hb_size_search_t *search);

#endif
