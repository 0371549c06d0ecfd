#include "kernels/cpu.h"
#include "libhb/base/error.h"
#include "libhb/base/thread.h"
#include "libhb/compute/private.h"

#include <stdlib.h>

hb_status_t hb_compute_open(const hb_job_compute_t *settings, hb_compute_t **result, hb_error_t *error)
{
    if (settings->backend == HB_BACKEND_OPENCL)
        return hb_fail(error, HB_ERR_STARTUP, "this build has no OpenCL back end");
    hb_compute_t *compute = calloc(1, sizeof *compute);
    if (!compute)
        return hb_fail_memory(error);

    const int threads = hb_core_count();
    compute->cpu_flags = settings->backend == HB_BACKEND_C ? 0 : hb_cpu_flags();
    snprintf(compute->cpu_description, sizeof compute->cpu_description, "CPU (%s, %d thread%s)",
             hb_kernel_variant(&hb_kernel_scale, compute->cpu_flags)->name, threads, threads == 1 ? "" : "s");
    compute->bands = hb_bands_create(threads);
    compute->tables = hb_table_cache_create();
    if (!compute->bands || !compute->tables) {
        hb_compute_close(&compute);
        return hb_fail_memory(error);
    }
    *result = compute;
    return HB_OK;
}

void hb_compute_expect(hb_compute_t *compute, int64_t frames, int width, int height)
{
    (void)compute, (void)frames, (void)width, (void)height;
}

hb_allocator_t *hb_compute_allocator(hb_compute_t *compute)
{
    (void)compute;
    return NULL;
}

const char *hb_compute_describe(hb_compute_t *compute)
{
    return compute->cpu_description;
}

json_t *hb_compute_stats(hb_compute_t *compute)
{
    return hb_counters_json(&compute->counters, NULL, compute->cpu_flags, hb_table_cache_counts(compute->tables));
}

void hb_compute_close(hb_compute_t **reference)
{
    hb_compute_t *compute = *reference;
    *reference = NULL;
    if (!compute)
        return;
    hb_bands_close(&compute->bands);
    hb_table_cache_close(&compute->tables);
    free(compute);
}
