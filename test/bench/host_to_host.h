/* Times a chain of kernels from host memory to host memory, on OpenCL and on the CPU, and checks its result. */
#ifndef BENCH_HOST_TO_HOST_H
#define BENCH_HOST_TO_HOST_H

#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "test/support/compute.h"

#include <stdio.h>
#include <time.h>

#define WARM_UP_SECONDS 0.5
#define TIMED_SECONDS   2.0
#define INPUTS          6 /* At 4K, together larger than a GPU's cache. */

typedef struct bench_job {
    const char *name;
    hb_shape_t source; /* Of 8 bits. */
    const hb_step_t *steps;
    int step_count;
} bench_job_t;

typedef struct bench {
    bench_job_t job;
    hb_compute_t *reference; /* Plain C. */
    hb_compute_t *compute;
    hb_buffer_t *inputs[INPUTS];
    hb_chain_t *chain;
    hb_buffer_t *last_output;
    int64_t frames; /* Of the latest run. */
} bench_t;

static inline double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / HB_NS_PER_SECOND;
}

static inline void print_message(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque, (void)level;
    fprintf(stderr, "%s\n", message);
}

static inline hb_status_t set_up(bench_t *bench, hb_error_t *error)
{
    hb_pool_t *pool = hb_pool_create(hb_compute_allocator(bench->compute));
    hb_status_t status = pool ? HB_OK : hb_fail_memory(error);
    for (int i = 0; i < INPUTS && status == HB_OK; i++)
        if ((status = hb_pool_get_picture(pool, &bench->job.source, &bench->inputs[i], error)) == HB_OK)
            fill_with_noise(bench->inputs[i]->block, i);
    hb_pool_close(&pool);
    HB_TRY(status);
    return hb_chain_open(bench->compute, &bench->job.source, bench->job.steps, bench->job.step_count, &bench->chain,
                         error);
}

static inline hb_status_t run_for(bench_t *bench, double seconds, hb_error_t *error)
{
    const double end = seconds_on(CLOCK_MONOTONIC) + seconds;
    bench->frames = 0;
    for (bool more = true; more;) {
        HB_TRY(hb_chain_submit(bench->chain, hb_buffer_ref(bench->inputs[bench->frames++ % INPUTS]), error));
        more = seconds_on(CLOCK_MONOTONIC) < end;
        while (more ? hb_chain_is_full(bench->chain) : hb_chain_pending(bench->chain) > 0) {
            hb_buffer_close(&bench->last_output);
            HB_TRY(hb_chain_collect(bench->chain, &bench->last_output, error));
        }
    }
    return HB_OK;
}

static inline hb_status_t check_last_output(const bench_t *bench, hb_error_t *error)
{
    hb_buffer_t *input = bench->inputs[(bench->frames - 1) % INPUTS];
    hb_buffer_t *expected = run_once(bench->reference, input, bench->job.steps, bench->job.step_count, error);
    if (!expected)
        return HB_ERR_FAILED;
    const bool same = hb_picture_equal(&bench->last_output->picture, &expected->picture);
    hb_buffer_close(&expected);
    return same ? HB_OK : hb_fail(error, HB_ERR_FAILED, "the last picture differs from plain C's");
}

static inline hb_status_t measure(bench_t *bench, bool on_device, hb_error_t *error)
{
    HB_TRY(set_up(bench, error));
    HB_TRY(run_for(bench, 0, error)); /* Compiles. */
    HB_TRY(run_for(bench, WARM_UP_SECONDS, error));

    double kernels = -kernel_total(bench->compute, on_device, "Seconds");
    double wall = -seconds_on(CLOCK_MONOTONIC), cpu = -seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    HB_TRY(run_for(bench, TIMED_SECONDS, error));
    wall += seconds_on(CLOCK_MONOTONIC);
    cpu += seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    kernels += kernel_total(bench->compute, on_device, "Seconds");

    if (kernel_total(bench->compute, !on_device, "Frames") > 0)
        return hb_fail(error, HB_ERR_FAILED, "some frames ran on another back end");
    HB_TRY(check_last_output(bench, error));
    const double frames = (double)bench->frames;
    printf("| %s%s | %.0f | %.3f | %.3f |\n", on_device ? "OpenCL on " : "", hb_compute_describe(bench->compute),
           frames / wall, 1e3 * cpu / frames, 1e3 * kernels / frames);
    return HB_OK;
}

static inline hb_status_t print_backend(const bench_job_t *job, hb_backend_t backend, hb_error_t *error)
{
    bench_t bench = { .job = *job };
    hb_status_t status =
        hb_compute_open(&(hb_job_compute_t){ HB_BACKEND_C, -1, HB_HW_DECODE_OFF }, &bench.reference, error);
    if (status == HB_OK)
        status = hb_compute_open(&(hb_job_compute_t){ backend, -1, HB_HW_DECODE_OFF }, &bench.compute, error);
    if (status == HB_OK)
        status = measure(&bench, backend == HB_BACKEND_OPENCL, error);

    hb_chain_close(&bench.chain);
    hb_buffer_close(&bench.last_output);
    for (int i = 0; i < INPUTS; i++)
        hb_buffer_close(&bench.inputs[i]);
    hb_compute_close(&bench.compute);
    hb_compute_close(&bench.reference);
    return status;
}

/* Prints a Markdown table; false if that failed. */
static inline bool bench_host_to_host(const bench_job_t *job)
{
    hb_log_set_callback(print_message, NULL, HB_LOG_WARNING);
    printf("| %s, host to host | frames a second | process CPU, ms a frame | kernels, ms a frame |\n"
           "|---|---:|---:|---:|\n",
           job->name);

    hb_error_t error;
    hb_status_t status = print_backend(job, HB_BACKEND_OPENCL, &error);
    if (status == HB_ERR_STARTUP)
        printf("| OpenCL skipped: %s | | | |\n", error.message);
    if (status == HB_OK || status == HB_ERR_STARTUP)
        status = print_backend(job, HB_BACKEND_SIMD, &error);
    if (status != HB_OK)
        fprintf(stderr, "%s: %s\n", job->name, error.message);
    return status == HB_OK;
}

#endif
