#include "kernels/cpu.h"
#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/compute/cuda/nvdec.h"
#include "libhb/compute/opencl/memory.h"
#include "libhb/compute/private.h"

#include <stdlib.h>

/* Loading a driver, making a context and compiling take over a second of one core. The automatic back end spends that
 * only to save the CPU at least this much. */
#define WORTHWHILE_CPU_NS (2 * HB_NS_PER_SECOND)

/* The first frames also pay for page faults, so they say little about the rest. */
#define FRAMES_TO_JUDGE_BY 8

hb_cl_context_t *hb_compute_working_device(hb_compute_t *compute)
{
    hb_cl_context_t *context = compute->context;
    return context && !hb_cl_is_retired(context) ? context : NULL;
}

static bool allocate_block(hb_allocator_t *self, hb_block_t *block)
{
    hb_cl_context_t *context = hb_compute_working_device((hb_compute_t *)self);
    return (context && hb_cl_block_allocate(context, block)) || hb_host_allocate(block);
}

static void release_block(hb_allocator_t *self, hb_block_t *block)
{
    if (block->handle)
        hb_cl_block_release(((hb_compute_t *)self)->context, block);
    else
        hb_host_release(block);
}

/* Pools follow the work: to the device's memory when it starts, and back if it fails. */
static bool reuse_block(hb_allocator_t *self, hb_block_t *block)
{
    return (block->handle != NULL) == (hb_compute_working_device((hb_compute_t *)self) != NULL);
}

hb_cl_context_t *hb_compute_start_device(hb_compute_t *compute)
{
    pthread_mutex_lock(&compute->start_lock);
    if (!compute->start_tried) {
        if (!compute->device)
            compute->device = hb_compute_find_gpu(compute);
        if (compute->device) {
            if (compute->backend == HB_BACKEND_AUTO)
                hb_log(HB_LOG_INFO, "Moving the kernels to %s", compute->device->name);
            compute->context = hb_cl_context_open(compute->device, compute->watch, &compute->counters);
        }
        compute->start_tried = true;
    }
    pthread_mutex_unlock(&compute->start_lock);
    return hb_compute_working_device(compute);
}

bool hb_compute_wants_device(hb_compute_t *compute)
{
    if (compute->start_tried || hb_watch_has_expired(compute->watch))
        return hb_compute_working_device(compute) != NULL;
    if (compute->backend != HB_BACKEND_AUTO)
        return false;

    int64_t frames = 0, ns = 0;
    for (int id = 0; id < HB_KERNEL_COUNT; id++) {
        const int64_t kernel_frames = compute->counters.cpu[id].frames;
        frames = HB_MAX(frames, kernel_frames);
        ns += compute->counters.cpu[id].ns;
    }
    const int64_t expected = compute->expected_frames;
    const int64_t left = expected >= frames ? expected - frames : frames;
    return frames >= FRAMES_TO_JUDGE_BY && (double)ns / frames * left >= WORTHWHILE_CPU_NS;
}

hb_status_t hb_compute_open(const hb_job_compute_t *settings, hb_compute_t **compute, hb_error_t *error)
{
    return hb_compute_open_with(settings, &(hb_interrupt_t){ 0 }, compute, error);
}

hb_status_t hb_compute_open_with(const hb_job_compute_t *asked, hb_interrupt_t *interrupt, hb_compute_t **compute,
                                 hb_error_t *error)
{
    hb_job_compute_t settings = *asked;
    if (hb_job_compute_may_use_gpu(&settings) && hb_any_driver_is_stuck()) {
        hb_log(HB_LOG_WARNING, "a GPU driver has still not answered an earlier job, so this one stays on the CPU");
        hb_job_compute_avoid_gpu(&settings);
    }
    hb_compute_t *self = calloc(1, sizeof *self);
    if (!self || !(self->watch = hb_watch_create())) {
        free(self);
        return hb_fail_memory(error);
    }

    const int threads = hb_core_count();
    self->allocator = (hb_allocator_t){ .allocate = allocate_block, .release = release_block, .reuse = reuse_block };
    self->backend = settings.backend;
    self->hw_decode = settings.hw_decode;
    pthread_mutex_init(&self->start_lock, NULL);
    self->cpu_flags = settings.backend == HB_BACKEND_C ? 0 : hb_cpu_flags();
    snprintf(self->cpu_description, sizeof self->cpu_description, "CPU (%s, %d thread%s)",
             hb_cpu_vectors(self->cpu_flags), threads, threads == 1 ? "" : "s");
    self->bands = hb_bands_create(threads);
    self->tables = hb_table_cache_create();
    self->hardware = hb_hardware_create(&hb_nvdec, settings.hw_decode == HB_HW_DECODE_NVDEC, self->watch,
                                        &self->allocator, &self->counters);
    const hb_status_t status = self->bands && self->tables && self->hardware
                                   ? hb_compute_find_required_device(self, settings.opencl_device, interrupt, error)
                                   : hb_fail_memory(error);
    if (status != HB_OK) {
        hb_compute_close(&self);
        return status;
    }

    /* A decoder will wait for this verdict, where nothing could interrupt it. */
    if (settings.hw_decode == HB_HW_DECODE_NVDEC)
        hb_nvdec_probe((hb_probe_options_t){ .interrupt = interrupt }, &(hb_error_t){ 0 });
    *compute = self;
    return HB_OK;
}

void hb_compute_expect(hb_compute_t *compute, int64_t frames)
{
    compute->expected_frames = frames;
}

hb_allocator_t *hb_compute_allocator(hb_compute_t *compute)
{
    return &compute->allocator;
}

const char *hb_compute_describe(hb_compute_t *compute)
{
    const hb_cl_context_t *context = hb_compute_working_device(compute);
    return context ? context->device->name : compute->cpu_description;
}

size_t hb_compute_table_bytes(hb_compute_t *compute)
{
    return hb_table_cache_counts(compute->tables).bytes;
}

json_t *hb_compute_stats(hb_compute_t *compute)
{
    const hb_cl_context_t *context = compute->context;
    return hb_counters_json(&compute->counters, context ? context->device->name : NULL, compute->cpu_flags,
                            hb_table_cache_counts(compute->tables));
}

static void end_trials(hb_compute_t *self)
{
    self->closing.has_fired = true;
    if (self->hardware)
        self->hardware->closing.has_fired = true;
}

void hb_compute_hurry(hb_compute_t *compute)
{
    end_trials(compute);
    hb_watch_hurry(compute->watch);
}

static void free_compute(void *opaque)
{
    hb_compute_t *self = opaque;
    hb_sequence_clear(&self->warm_sequence);
    hb_hardware_close(&self->hardware);
    hb_cl_context_t *context = self->context;
    hb_cl_context_close(&context);
    free(self->devices);
    hb_table_cache_close(&self->tables);
    pthread_mutex_destroy(&self->start_lock);
    free(self);
}

void hb_compute_close(hb_compute_t **compute)
{
    hb_compute_t *self = *compute;
    *compute = NULL;
    if (!self)
        return;
    end_trials(self);
    if (self->has_prober)
        pthread_join(self->prober, NULL);
    hb_bands_close(&self->bands);
    hb_watch_close(self->watch, free_compute, self);
}
