#include "libhb/engine/folder/share.h"

#include "libhb/engine/budget.h"

#include <math.h>

/* From here a job has segments enough to fill a machine, and what it loses at its start and end hardly counts. */
#define LONG_US (INT64_C(180) * AV_TIME_BASE)

/* What to allow for the smallest job. */
#define JOB_BYTES   (192 << 20)
#define JOB_THREADS 32
#define JOB_FILES   24

#define MAX_GPU_JOBS   4
#define MAX_TAIL_CORES 4

int hb_most_jobs(hb_limits_t machine)
{
    /* Those beyond the cores scan ahead. */
    int64_t jobs = HB_MIN(machine.cores + HB_DIVIDE_UP(machine.cores, 8), machine.memory / JOB_BYTES);
    if (machine.threads)
        jobs = HB_MIN(jobs, machine.threads / JOB_THREADS);
    if (machine.files)
        jobs = HB_MIN(jobs, machine.files / JOB_FILES);
    return (int)HB_MAX(jobs, 1);
}

/* Of the automatic choices, only NLMeans gains more on a short clip than a driver's start costs. */
static bool keeps_gpu(const hb_job_t *job)
{
    const hb_job_compute_t *compute = &job->compute;
    const bool is_automatic =
        compute->backend == HB_BACKEND_AUTO && compute->opencl_device < 0 && compute->hw_decode != HB_HW_DECODE_NVDEC;
    return is_automatic ? job->picture.filters.nlmeans.on : hb_job_compute_may_use_gpu(compute);
}

/* As a part of the half of memory that jobs plan to use. The encoder is taken to be a slow one. */
static double part_of_memory(hb_limits_t machine, const hb_job_t *job, const hb_title_t *title)
{
    const hb_workload_t work = {
        .source_bytes = (int64_t)title->video.width * title->video.height * 3,
        .output_bytes = (int64_t)job->picture.width * job->picture.height,
        .lookahead = 60,
        .references = 5,
    };
    return 2 * (double)hb_budget_memory(&work, hb_budget_for(1, 2)) / (double)machine.memory;
}

hb_share_t hb_choose_share(hb_limits_t machine, hb_job_t *job, const hb_title_t *title, double part, int waiting)
{
    const double least = fmax(part_of_memory(machine, job, title), keeps_gpu(job) ? 1.0 / MAX_GPU_JOBS : 0);
    const int fair = (int)fmin(fmax(round(part * machine.cores), ceil(least * machine.cores)), machine.cores);
    const int cores = HB_MAX(fair, HB_DIVIDE_UP(machine.cores, hb_most_jobs(machine)));
    if (cores == machine.cores || title->duration_us >= LONG_US || hb_job_runs_alone(job))
        return (hb_share_t){ machine.cores, machine };

    if (!keeps_gpu(job))
        hb_job_compute_avoid_gpu(&job->compute);
    const hb_limits_t limits = {
        /* The last jobs have threads for the cores that the others will leave. */
        .cores = HB_MAX(cores, HB_MIN(machine.cores / (waiting + 1), MAX_TAIL_CORES)),
        .memory = machine.memory / machine.cores * cores,
        .threads = (int)((int64_t)machine.threads * cores / machine.cores),
        .files = (int)((int64_t)machine.files * cores / machine.cores),
    };
    return (hb_share_t){ cores, limits };
}
