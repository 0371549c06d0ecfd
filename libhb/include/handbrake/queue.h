/* A queue file of any HandBrake release: [{"Job": {...}}, ...]. docs/jobs.md describes it.
 * A queue never changes, so any number of threads may read it. */
#ifndef HANDBRAKE_QUEUE_H
#define HANDBRAKE_QUEUE_H

#include <handbrake/job.h>
#include <handbrake/status.h>

typedef struct hb_queue hb_queue_t;

/* Reads a file in any encoding, or UTF-8 text. Jobs are not judged yet, so one bad job does not cost the others.
 *
 * HB_OK           *queue is set; release it with hb_queue_close(). It may be empty.
 * HB_ERR_INVALID  The file is unreadable, is not JSON ("PATH:LINE:COLUMN: reason"), or is not a queue. */
HB_API hb_status_t hb_queue_read_file(const char *path, hb_queue_t **queue, hb_error_t *error);
HB_API hb_status_t hb_queue_read_json(const char *json, hb_queue_t **queue, hb_error_t *error);

HB_API int hb_queue_count(const hb_queue_t *queue);

/* Below, `index` is from 0 to the count less one, and text belongs to the queue. */

/* HB_OK           *job is set; release it with hb_job_close(). hb_job_json() gives it in today's form.
 * HB_ERR_INVALID  The job cannot be run; `error` names the key. */
HB_API hb_status_t hb_queue_job(const hb_queue_t *queue, int index, hb_job_t **job, hb_error_t *error);

/* The job as the file has it, even if it cannot be run; NULL if the entry holds none. */
HB_API const char *hb_queue_job_json(const hb_queue_t *queue, int index);

/* For hb_folder_parse(), if the entry is {"Folder": {...}}; otherwise NULL. hb_queue_job() fails for such an entry. */
HB_API const char *hb_queue_folder_json(const hb_queue_t *queue, int index);

/* The job's files, or folders. NULL if it names none, in which case it cannot be run. */
HB_API const char *hb_queue_source(const hb_queue_t *queue, int index);
HB_API const char *hb_queue_destination(const hb_queue_t *queue, int index);

/* Sets *queue to NULL. Does nothing if it is NULL already. */
HB_API void hb_queue_close(hb_queue_t **queue);

#endif
