/* Where a job's kernels run: an OpenCL device while there is a working one, otherwise the CPU's cores.
 * One hb_compute_t serves all of a job's pipelines; every function is thread-safe. */
#ifndef HB_COMPUTE_COMPUTE_H
#define HB_COMPUTE_COMPUTE_H

#include "libhb/base/interrupt.h"
#include "libhb/buffer/pool.h"
#include "libhb/job/job.h"
#include "libhb/job/title.h"

#include <jansson.h>

typedef struct hb_compute hb_compute_t;

/* HB_ERR_STARTUP if the job requires OpenCL and no device will do; HB_ERR_INVALID if it names one that is not listed.
 */
hb_status_t hb_compute_open(const hb_job_compute_t *settings, hb_compute_t **compute, hb_error_t *error);

/* The same, where waiting for a driver's first trial may end in HB_ERR_CANCELED. */
hb_status_t hb_compute_open_with(const hb_job_compute_t *asked, hb_interrupt_t *interrupt, hb_compute_t **compute,
                                 hb_error_t *error);

/* Says that about `frames` pictures will go through chains. The automatic back end starts the device only when the
 * work left would repay that; without this hint it takes the work left to equal the work done. */
void hb_compute_expect(hb_compute_t *compute, int64_t frames);

/* Has the CPU repeat a device's first pictures, and take over if they differ: see spot_check.h. */
void hb_compute_check_device(hb_compute_t *compute);

/* Memory for pictures that a chain will read: mapped device memory while there is a device. */
hb_allocator_t *hb_compute_allocator(hb_compute_t *compute);

/* The hardware decoder for this source, or NULL if the job does without; call hb_compute_expect() first. The first call
 * starts it: in the background, unless the job names it. */
struct hb_hardware *hb_compute_hardware(hb_compute_t *compute, const hb_title_video_t *video);

/* Replaces a reference to a picture on a device by a copy on the host, and leaves any other as it is. Closes it on
 * failure. A chain takes either kind. */
hb_status_t hb_compute_fetch(hb_compute_t *compute, hb_buffer_t **picture, hb_error_t *error);

/* For the user: the device's name, or the CPU's instruction set and threads. Valid until hb_compute_close(). */
const char *hb_compute_describe(hb_compute_t *compute);

/* What its kernels' tables take. They are kept until it is closed. */
size_t hb_compute_table_bytes(hb_compute_t *compute);

/* A new object with what was counted so far, as docs/compute.md describes; NULL if memory ran out. */
json_t *hb_compute_stats(hb_compute_t *compute);

/* The job has been canceled, so a driver gets little time to answer. */
void hb_compute_hurry(hb_compute_t *compute);

/* Every chain, and every buffer and pool that uses the allocator, must be closed first. */
void hb_compute_close(hb_compute_t **compute);

#endif
