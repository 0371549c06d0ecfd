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
    return context && !context->retired ? context : NULL;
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

static hb_status_t find_named_device(int index, const hb_cl_device_t **device, hb_error_t *error)
{
    const hb_cl_device_list_t *list = hb_cl_devices();
    if (list->count == 0)
        return hb_fail(error, HB_ERR_STARTUP, "there is no OpenCL device %d: %s", index, hb_cl_why_no_device(list));
    if (index >= list->count)
        return hb_fail(error, HB_ERR_INVALID, "there is no OpenCL device %d: the last is %d", index, list->count - 1);
    *device = &list->devices[index];
    if ((*device)->defect)
        return hb_fail(error, HB_ERR_STARTUP, "OpenCL device %d, %s, cannot be used: %s", index, (*device)->name,
                       (*device)->defect);
    return HB_OK;
}

/* Leaves *device NULL, and the drivers unloaded, unless the settings insist on a device. */
static hb_status_t find_required_device(const hb_job_compute_t *settings, const hb_cl_device_t **device,
                                        hb_error_t *error)
{
    if (settings->backend != HB_BACKEND_AUTO && settings->backend != HB_BACKEND_OPENCL)
        return HB_OK;
    if (settings->opencl_device >= 0)
        return find_named_device(settings->opencl_device, device, error);
    if (settings->backend == HB_BACKEND_OPENCL && !(*device = hb_cl_best_device(hb_cl_devices(), false)))
        return hb_fail(error, HB_ERR_STARTUP, "there is no OpenCL device: %s", hb_cl_why_no_device(hb_cl_devices()));
    return HB_OK;
}

static const hb_cl_device_t *find_gpu(void)
{
    /* Asking PoCL, which runs on the CPU, would load its compiler: 60 MB that stay for the rest of the job. */
    if (hb_cl_has_only_pocl(HB_CL_VENDOR_FOLDER)) {
        hb_log(HB_LOG_VERBOSE, "OpenCL: PoCL is the only driver, so the kernels stay on the CPU");
        return NULL;
    }
    const hb_cl_device_list_t *list = hb_cl_devices();
    const hb_cl_device_t *gpu = hb_cl_best_device(list, true);
    if (!gpu && list->failure[0])
        hb_cl_warn(NULL, list->failure, NULL);
    else if (!gpu)
        hb_log(HB_LOG_VERBOSE, "OpenCL: no GPU, so the kernels stay on the CPU");
    return gpu;
}

hb_cl_context_t *hb_compute_start_device(hb_compute_t *compute)
{
    pthread_mutex_lock(&compute->start_lock);
    if (!compute->start_tried) {
        if (!compute->device)
            compute->device = find_gpu();
        if (compute->device) {
            if (compute->backend == HB_BACKEND_AUTO)
                hb_log(HB_LOG_INFO, "Moving the kernels to %s", compute->device->name);
            compute->context = hb_cl_context_open(compute->device, &compute->counters);
        }
        compute->start_tried = true;
    }
    pthread_mutex_unlock(&compute->start_lock);
    return hb_compute_working_device(compute);
}

bool hb_compute_wants_device(hb_compute_t *compute)
{
    if (compute->start_tried)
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

static hb_job_compute_t settle_preference(hb_job_compute_t settings)
{
    if (settings.backend == HB_BACKEND_PREFER_OPENCL)
        settings.backend = hb_cl_best_device(hb_cl_devices(), false) ? HB_BACKEND_OPENCL : HB_BACKEND_SIMD;
    return settings;
}

hb_status_t hb_compute_open(const hb_job_compute_t *asked, hb_compute_t **compute, hb_error_t *error)
{
    const hb_job_compute_t settled = settle_preference(*asked), *settings = &settled;
    const hb_cl_device_t *device = NULL;
    HB_TRY(find_required_device(settings, &device, error));
    hb_compute_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);

    const int threads = hb_core_count();
    self->allocator = (hb_allocator_t){ .allocate = allocate_block, .release = release_block, .reuse = reuse_block };
    self->backend = settings->backend;
    self->device = self->named_device = device;
    self->hw_decode = settings->hw_decode;
    pthread_mutex_init(&self->start_lock, NULL);
    self->cpu_flags = settings->backend == HB_BACKEND_C ? 0 : hb_cpu_flags();
    snprintf(self->cpu_description, sizeof self->cpu_description, "CPU (%s, %d thread%s)",
             hb_cpu_vectors(self->cpu_flags), threads, threads == 1 ? "" : "s");
    self->bands = hb_bands_create(threads);
    self->tables = hb_table_cache_create();
    self->hardware =
        hb_hardware_create(&hb_nvdec, settings->hw_decode == HB_HW_DECODE_NVDEC, &self->allocator, &self->counters);
    if (!self->bands || !self->tables || !self->hardware) {
        hb_compute_close(&self);
        return hb_fail_memory(error);
    }

    if (settings->backend == HB_BACKEND_OPENCL)
        hb_compute_start_device(self);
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

void hb_compute_close(hb_compute_t **compute)
{
    hb_compute_t *self = *compute;
    *compute = NULL;
    if (!self)
        return;
    if (self->has_warmer)
        pthread_join(self->warmer, NULL);
    hb_sequence_clear(&self->warm_sequence);
    hb_hardware_close(&self->hardware);
    hb_cl_context_t *context = self->context;
    hb_cl_context_close(&context);
    hb_bands_close(&self->bands);
    hb_table_cache_close(&self->tables);
    pthread_mutex_destroy(&self->start_lock);
    free(self);
}
