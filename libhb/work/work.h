/* A work object: one stage of a pipeline. It turns buffers into buffers and knows nothing of threads, of its
 * neighbours or of how a job ends; that is the runner's part. */
#ifndef HB_WORK_WORK_H
#define HB_WORK_WORK_H

#include "libhb/base/error.h"
#include "libhb/buffer/buffer.h"

typedef struct hb_work hb_work_t;

typedef struct hb_work_class {
    const char *name;

    /* A stage with no input has produce(), which is called until hb_work_stop(). The others have work(), which
     * borrows `input`: to keep it or pass it on, take a reference. */
    hb_status_t (*produce)(hb_work_t *work, hb_error_t *error);
    hb_status_t (*work)(hb_work_t *work, hb_buffer_t *input, hb_error_t *error);

    /* Optional. Called once at the true end of the input, never after a failure, a cancellation or hb_work_stop(). */
    hb_status_t (*flush)(hb_work_t *work, hb_error_t *error);

    /* With several inputs, work() gets the waiting buffer that is due first. */
    int64_t (*due)(const hb_buffer_t *input);

    /* Optional. Releases what the object holds, which may be half built. */
    void (*close)(hb_work_t *work);
} hb_work_class_t;

/* The first member of every work object. */
struct hb_work {
    const hb_work_class_t *class;
    struct hb_stage *stage; /* The runner's. */
};

/* A zeroed object of `size` bytes; NULL if memory ran out. */
void *hb_work_create(const hb_work_class_t *class, size_t size);
void hb_work_close(hb_work_t **work);

/* Ends a constructor: sets *result to the object if `status` is HB_OK, and closes it otherwise. Returns `status`. */
static inline hb_status_t hb_work_opened(hb_work_t *work, hb_status_t status, hb_work_t **result)
{
    if (status != HB_OK)
        hb_work_close(&work);
    *result = work;
    return status;
}

/* Passes a buffer on, waiting for room. Consumes it. NULL stands for a buffer that could not be allocated. */
hb_status_t hb_work_emit(hb_work_t *work, hb_buffer_t *output, hb_error_t *error);

/* This stage has emitted all that it will, and the stages before it may stop too. */
void hb_work_stop(hb_work_t *work);

/* Whether more output is pointless. A long loop checks this. */
bool hb_work_is_stopped(const hb_work_t *work);

/* Which input the buffer in work() came from. */
int hb_work_input_index(const hb_work_t *work);

#endif
