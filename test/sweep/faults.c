/* Runs one job again and again in this process, with a fault at each of a driver's calls in turn.
 *
 * usage: faults DRIVER JOB PLAN [FIRST STEP [FUNCTION...]]
 *
 * DRIVER is opencl_faults.so or cuda_faults.so, which the environment must have put in use. JOB is a job's JSON. PLAN
 * is as in support/fault_plan.h, with # for the number. Each run must write the very file that the CPU does, give one
 * warning, and release all its OpenCL objects. A failure of a FUNCTION, which the job can do without, need give none.
 */
#include "kernels/common.h"
#include "libhb/base/file.h"
#include "libhb/base/number.h"
#include "libhb/base/thread.h"
#include "libhb/compute/watch.h"
#include "libhb/job/job.h"

#include <handbrake/run.h>

#include <dlfcn.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TIME_LIMIT "DOWNSHIFT_DEVICE_SECONDS"

/* Only there to end a hang. */
#define SETTLING_NS (120 * HB_NS_PER_SECOND)

typedef struct sweep {
    const char *(*plan)(const char *text);
    long (*live_objects)(void); /* OpenCL's alone. */
    hb_job_t *job;
    hb_bytes_t expected;
    char **optional;
} sweep_t;

typedef struct outcome {
    const char *struck;
    const char *flaw;
    hb_error_t error;
    int warnings;
} outcome_t;

static void count_warning(void *opaque, hb_log_level_t level, const char *message)
{
    (void)level;
    outcome_t *outcome = opaque;
    outcome->warnings++;
    fprintf(stderr, "warning: %s\n", message);
}

static bool run_job(const hb_job_t *job, hb_bytes_t *output, outcome_t *outcome)
{
    hb_run_t *run = NULL;
    hb_log_set_callback(count_warning, outcome, HB_LOG_WARNING);
    const hb_run_params_t params = { .size = sizeof params, .job = job };
    const bool ended =
        hb_run_start(&params, &run, &outcome->error) == HB_OK && hb_run_wait(run, &outcome->error) == HB_OK;
    hb_run_close(&run);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    return ended && hb_file_read(job->destination, 1 << 30, "an output", output, &outcome->error) == HB_OK;
}

static bool is_optional(const sweep_t *self, const char *function)
{
    for (char **name = self->optional; *name; name++)
        if (strcmp(*name, function) == 0)
            return true;
    return false;
}

static outcome_t try_plan(const sweep_t *self, const char *plan)
{
    outcome_t outcome = { 0 };
    hb_bytes_t output = { 0 };
    const long objects = self->live_objects ? self->live_objects() : 0;
    self->plan(plan);
    const bool has_output = run_job(self->job, &output, &outcome);

    /* That also ends a hang, and what was left to the driver must then come back. */
    outcome.struck = self->plan(NULL);
    for (const int64_t end = hb_clock_ns() + SETTLING_NS; hb_any_driver_is_stuck() && hb_clock_ns() < end;)
        poll(NULL, 0, 5);

    /* A driver that fails for good cannot say that it has stopped, and so keeps its buffers. */
    const bool may_keep = strchr(plan, '+') && !strstr(plan, "hang");
    if (!has_output)
        outcome.flaw = "the job failed";
    else if (output.size != self->expected.size || memcmp(output.data, self->expected.data, output.size) != 0)
        outcome.flaw = "the output differs";
    else if (outcome.warnings > 1 || (outcome.struck && !outcome.warnings && !is_optional(self, outcome.struck)))
        outcome.flaw = "not one warning";
    else if (hb_any_driver_is_stuck())
        outcome.flaw = "the job is never freed";
    else if (self->live_objects && self->live_objects() != objects && !may_keep)
        outcome.flaw = "objects are left";
    free(output.data);
    return outcome;
}

static void set_time_limit(double seconds)
{
    char text[32];
    snprintf(text, sizeof text, "%.1f", seconds);
    setenv(TIME_LIMIT, text, 1);
}

static int sweep(const sweep_t *self, const char *pattern, long first, long step)
{
    const int prefix = (int)strcspn(pattern, "#");
    const double limit = hb_parse_number(getenv(TIME_LIMIT));
    int runs = 0, flaws = 0, retries = 0;
    for (long number = first;;) {
        char plan[128];
        snprintf(plan, sizeof plan, "%.*s%ld%s", prefix, pattern, number, pattern + prefix + (pattern[prefix] != 0));
        if (limit > 0)
            set_time_limit(ldexp(limit, retries));
        const outcome_t outcome = try_plan(self, plan);
        /* On a busy machine, a short time limit may pass before the fault is due. */
        if (!outcome.struck && outcome.warnings && !outcome.flaw && limit > 0 && retries++ < 8)
            continue;
        const char *flaw = outcome.flaw                          ? outcome.flaw
                           : !outcome.struck && outcome.warnings ? "needless warning"
                                                                 : NULL;
        printf("%s %s %s %s\n", plan, outcome.struck ? outcome.struck : "-", flaw ? flaw : "ok",
               flaw ? outcome.error.message : "");
        fflush(stdout);
        flaws += flaw != NULL;
        if (!outcome.struck)
            break;
        runs++;
        retries = 0;
        number += step;
    }
    printf("%d faults, %d flaws\n", runs, flaws);
    return flaws > 0;
}

static bool prepare(sweep_t *self, const char *driver, const char *json, outcome_t *outcome)
{
    void *library = dlopen(driver, RTLD_NOW);
    if (!library)
        return hb_fail(&outcome->error, false, "%s", dlerror());
    self->live_objects = (long (*)(void))dlsym(library, "opencl_faults_live_objects");
    self->plan =
        (const char *(*)(const char *))dlsym(library, self->live_objects ? "opencl_faults_plan" : "cuda_faults_plan");
    if (hb_job_parse(json, &self->job, &outcome->error) != HB_OK)
        return false;
    const hb_job_compute_t settings = self->job->compute;
    self->job->compute = (hb_job_compute_t){ HB_BACKEND_C, -1, HB_HW_DECODE_OFF };
    const bool has_output = run_job(self->job, &self->expected, outcome);
    self->job->compute = settings;
    return has_output;
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc == 5) {
        fputs("usage: faults DRIVER JOB PLAN [FIRST STEP [FUNCTION...]]\n", stderr);
        return 2;
    }
    static sweep_t self;
    self.optional = argv + HB_MIN(argc, 6);
    outcome_t outcome = { 0 };
    if (!prepare(&self, argv[1], argv[2], &outcome)) {
        fprintf(stderr, "%s\n", outcome.error.message);
        return 2;
    }
    return sweep(&self, argv[3], argc > 4 ? strtol(argv[4], NULL, 10) : 1, argc > 4 ? strtol(argv[5], NULL, 10) : 1);
}
