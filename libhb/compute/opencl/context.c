#include "libhb/compute/opencl/context.h"

#include "libhb/base/thread.h"
#include "libhb/compute/opencl/cache.h"
#include "libhb/compute/opencl/errors.h"
#include "libhb/compute/opencl/import.h"
#include "libhb/compute/opencl/memory.h"

#include <stdlib.h>
#include <time.h>

#define PREFERRED_GROUP_SIZE 256

/* The shortest sleep is about a 4K frame's upload: with several frames in flight, the device never runs dry. */
#define MIN_SLEEP_NS 300000
#define MAX_SLEEP_NS 10000000

void hb_cl_warn(hb_watch_t *watch, const char *device, const char *cause, const char *detail)
{
    hb_watch_warn(watch, detail, "OpenCL%s%s: %s; the CPU takes over, with the same pictures", device ? " on " : "",
                  device ? device : "", cause);
}

void hb_cl_retire(hb_cl_context_t *context, const char *call, cl_int code, const char *detail)
{
    if (atomic_exchange(&context->retired, true))
        return;
    char cause[256];
    snprintf(cause, sizeof cause, "%s failed with %s (%d)", call, hb_cl_error_name(code), code);
    hb_cl_warn(context->watch, context->device->name, cause, detail);
}

hb_cl_context_t *hb_cl_context_open(const hb_cl_device_t *device, hb_watch_t *watch, hb_counters_t *counters)
{
    hb_cl_context_t *context = calloc(1, sizeof *context);
    if (!context) {
        hb_cl_warn(watch, device->name, "out of memory", NULL);
        return NULL;
    }
    context->device = device;
    context->watch = watch;
    context->counters = counters;
    context->target.group_size = (int)HB_MIN(device->max_group_size, PREFERRED_GROUP_SIZE);
    pthread_mutex_init(&context->cache_lock, NULL);
    pthread_cond_init(&context->built, NULL);
    pthread_mutex_init(&context->slab_lock, NULL);
    pthread_mutex_init(&context->table_lock, NULL);
    hb_cl_memory_init(context);
    hb_cl_import_init(context);
    if (device->type != HB_CL_GPU)
        hb_watch_relax(watch);

    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform_id, 0 };
    cl_int code;
    context->handle = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
    if (!hb_cl_check(context, "clCreateContext", code) || !(context->map_queue = hb_cl_queue(context)) ||
        !(context->deputy = hb_deputy_start(watch, "OpenCL", "opencl-memory")))
        hb_cl_context_close(&context);
    return context;
}

void hb_cl_context_close(hb_cl_context_t **context)
{
    hb_cl_context_t *self = *context;
    *context = NULL;
    if (!self)
        return;
    hb_deputy_join(&self->deputy);
    hb_cl_free_idle_memory(self);
    if (self->map_queue) {
        HB_CL_CALL(self, clFinish, self->map_queue);
        HB_CL_CALL(self, clReleaseCommandQueue, self->map_queue);
    }
    hb_cl_cache_clear(self);
    if (self->handle)
        HB_CL_CALL(self, clReleaseContext, self->handle);
    pthread_mutex_destroy(&self->table_lock);
    pthread_mutex_destroy(&self->slab_lock);
    pthread_cond_destroy(&self->built);
    pthread_mutex_destroy(&self->cache_lock);
    free(self);
}

void *hb_cl_calloc(hb_cl_context_t *context, size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        hb_cl_retire(context, "calloc", CL_OUT_OF_HOST_MEMORY, NULL);
    return memory;
}

cl_command_queue hb_cl_queue(hb_cl_context_t *context)
{
    cl_int code;
    cl_command_queue queue =
        clCreateCommandQueue(context->handle, context->device->id, CL_QUEUE_PROFILING_ENABLE, &code);
    return hb_cl_check(context, "clCreateCommandQueue", code) ? queue : NULL;
}

cl_mem hb_cl_buffer(hb_cl_context_t *context, cl_mem_flags flags, size_t size, void *contents)
{
    /* Kernels address a buffer with ints. */
    cl_int code = CL_INVALID_BUFFER_SIZE;
    cl_mem buffer = size <= INT32_MAX ? clCreateBuffer(context->handle, flags, size, contents, &code) : NULL;
    return hb_cl_check(context, "clCreateBuffer", code) ? buffer : NULL;
}

bool hb_cl_is_complete(hb_cl_context_t *context, cl_event event)
{
    cl_int state;
    return !hb_cl_is_retired(context) &&
           HB_CL_CALL(context, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) &&
           state <= CL_COMPLETE && hb_cl_check(context, "a queued command", state);
}

/* Polls, because NVIDIA's driver spins on a core in every call that blocks, and while a callback is pending. */
bool hb_cl_wait(hb_cl_context_t *context, cl_event event)
{
    const int64_t start_ns = hb_clock_ns();
    while (!hb_cl_is_retired(context)) {
        /* Only a wait, which now returns at once, makes the results visible. */
        if (hb_cl_is_complete(context, event))
            return HB_CL_CALL(context, clWaitForEvents, 1, &event);

        const int64_t eighth = (hb_clock_ns() - start_ns) / 8;
        nanosleep(&(struct timespec){ .tv_nsec = HB_CLAMP(eighth, MIN_SLEEP_NS, MAX_SLEEP_NS) }, NULL);
    }
    return false;
}

void hb_cl_release_buffer(hb_cl_context_t *context, cl_mem *buffer)
{
    if (*buffer)
        HB_CL_CALL(context, clReleaseMemObject, *buffer);
    *buffer = NULL;
}

void hb_cl_release_event(hb_cl_context_t *context, cl_event *event)
{
    if (*event)
        HB_CL_CALL(context, clReleaseEvent, *event);
    *event = NULL;
}
