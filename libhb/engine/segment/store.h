/* The folder that holds a job's segments until they are joined, and the record that says whose they are. One run holds
 * it at a time, or any number of a plan's tasks do. docs/segments.md gives the format. */
#ifndef HB_ENGINE_SEGMENT_STORE_H
#define HB_ENGINE_SEGMENT_STORE_H

#include "libhb/base/destination.h"
#include "libhb/base/locked_folder.h"
#include "libhb/job/job.h"

#define HB_SIZE_RECORD_NAME "size.json"

typedef struct hb_store {
    char *folder;
    hb_locked_folder_t held;
    bool is_shared;
    bool lasting; /* Otherwise it has a name that no later run would find. */
} hb_store_t;

#define HB_MAX_RECORDED_THREADS 1024

typedef struct hb_resume_record {
    uint64_t key;
    int encoder_threads; /* x264's output depends on them, so a resumed job keeps the first run's. */
} hb_resume_record_t;

/* Its name, to free(), for a destination that is a file. NULL if memory ran out. */
char *hb_store_folder(const hb_job_t *job, const hb_destination_t *destination);

/* Makes the folder if need be. HB_ERR_STARTUP if it cannot be written, or another run holds it. */
hb_status_t hb_store_open(const hb_job_t *job, const hb_destination_t *destination, hb_store_t **store,
                          hb_error_t *error);

/* If `resume` is set and the folder's record has the same key, that record replaces *record. Otherwise the folder is
 * emptied and given this one. Either way, no link or pipe is left under a name that the store uses. */
hb_status_t hb_store_claim(hb_store_t *self, bool resume, hb_resume_record_t *record, hb_error_t *error);

/* HB_ERR_STARTUP unless the folder is there, with this record. */
hb_status_t hb_store_check(const char *folder, hb_resume_record_t record, hb_error_t *error);

/* Opens such a folder beside others who share it. HB_ERR_STARTUP also if one run holds it. */
hb_status_t hb_store_share(const char *folder, hb_resume_record_t record, hb_store_t **store, hb_error_t *error);

/* By a run or a task. Asking holds it for a moment, so a task that starts just then is refused. */
bool hb_store_is_held(const char *folder);

/* A small file in a store, which appears only when it is complete. HB_ERR_STARTUP if it cannot be written. */
hb_status_t hb_store_write_text(const char *path, const char *text, hb_error_t *error);

/* The name of a segment's file of some kind, to free(); NULL if memory ran out. */
char *hb_store_path(const hb_store_t *self, int index, const char *kind);

bool hb_store_has_segments(const hb_store_t *self);

/* Removes the folder unless `keep` is set. */
void hb_store_close(hb_store_t **store, bool keep);

/* Removes what an earlier run left for this destination, if no run holds it. */
void hb_store_discard(const hb_job_t *job, const hb_destination_t *destination);

#endif
