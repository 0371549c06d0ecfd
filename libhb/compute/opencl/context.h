/* One job's use of one device. Every function is thread-safe.
 *
 * All of this folder fails in one way: the first call that goes wrong retires the context, with the job's one warning,
 * and false or NULL comes back. Nothing more is started on a retired context, but its mapped memory stays valid.
 * Only a deputy (watch.h) may call a function here, unless it says otherwise. */
#ifndef HB_COMPUTE_OPENCL_CONTEXT_H
#define HB_COMPUTE_OPENCL_CONTEXT_H

#include "kernels/launch.h"
#include "libhb/compute/counters.h"
#include "libhb/compute/opencl/devices.h"
#include "libhb/compute/watch.h"

#include <pthread.h>

typedef cl_int (*hb_cl_hand_over_t)(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *);

typedef struct hb_cl_context {
    const hb_cl_device_t *device;
    hb_counters_t *counters;
    hb_launch_target_t target;
    cl_context handle;
    atomic_bool retired; /* See hb_cl_is_retired(). */
    hb_watch_t *watch;
    hb_deputy_t *deputy; /* For what memory.c and import.c are asked by other threads. */

    /* Belong to cache.c. */
    pthread_mutex_t cache_lock, table_lock;
    pthread_cond_t built;
    struct hb_cl_cached *cache;

    /* Belong to memory.c. */
    pthread_mutex_t slab_lock;
    struct hb_cl_slab *slabs;
    cl_command_queue map_queue;
    hb_errand_t trimming;

    /* Belongs to import.c. */
    struct {
        hb_errand_t testing;
        atomic_bool was_tested, works;
        struct hb_hardware *_Atomic hardware;
        hb_cl_hand_over_t acquire, release;
    } import;
} hb_cl_context_t;

/* `watch` and `counters` must outlive it. */
hb_cl_context_t *hb_cl_context_open(const hb_cl_device_t *device, hb_watch_t *watch, hb_counters_t *counters);

/* Everything made from it must be released first. */
void hb_cl_context_close(hb_cl_context_t **context);

/* For any thread. */
static inline bool hb_cl_is_retired(const hb_cl_context_t *context)
{
    return context->retired || hb_watch_has_expired(context->watch);
}

/* The warning, from any thread. `device` and `detail` may be NULL, and `detail` may have many lines. */
void hb_cl_warn(hb_watch_t *watch, const char *device, const char *cause, const char *detail);

/* `call` failed with `code`. */
void hb_cl_retire(hb_cl_context_t *context, const char *call, cl_int code, const char *detail);

static inline bool hb_cl_check(hb_cl_context_t *context, const char *call, cl_int code)
{
    if (code != CL_SUCCESS)
        hb_cl_retire(context, call, code, NULL);
    return code == CL_SUCCESS;
}

/* Calls a function that returns a code; true if it succeeded. */
#define HB_CL_CALL(context, function, ...) hb_cl_check(context, #function, function(__VA_ARGS__))

/* Zeroed host memory, for free(). */
void *hb_cl_calloc(hb_cl_context_t *context, size_t size);

/* An in-order queue whose events are timed. */
cl_command_queue hb_cl_queue(hb_cl_context_t *context);

/* `contents` is for CL_MEM_COPY_HOST_PTR, and otherwise NULL. */
cl_mem hb_cl_buffer(hb_cl_context_t *context, cl_mem_flags flags, size_t size, void *contents);

/* Whether hb_cl_wait() would succeed at once. */
bool hb_cl_is_complete(hb_cl_context_t *context, cl_event event);

/* Sleeps until the event, whose queue has been flushed, is complete and its results are visible. */
bool hb_cl_wait(hb_cl_context_t *context, cl_event event);

/* Each does nothing with NULL, and leaves NULL. */
void hb_cl_release_buffer(hb_cl_context_t *context, cl_mem *buffer);
void hb_cl_release_event(hb_cl_context_t *context, cl_event *event);

#endif
