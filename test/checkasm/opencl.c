/* The OpenCL forms of the kernels, run the way a job runs them: through a chain, on the best device. */
#include "kernels/launch.h"
#include "libhb/base/hash.h"
#include "test/checkasm/trial.h"
#include "test/support/compute.h"

#include <handbrake/log.h>

#include <assert.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#define TIMED_RUNS 5

static void print_message(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque, (void)level;
    puts(message);
}

static void *open_device(void)
{
    hb_log_set_callback(print_message, NULL, HB_LOG_WARNING);
    const hb_job_compute_t settings = { .backend = HB_BACKEND_OPENCL, .opencl_device = -1 };
    hb_compute_t *compute = NULL;
    hb_error_t error;
    if (hb_compute_open(&settings, &compute, &error) == HB_OK)
        printf("opencl runs on %s\n", hb_compute_describe(compute));
    else
        puts(error.message);
    return compute;
}

static void close_device(void *state)
{
    hb_compute_t *compute = state;
    hb_compute_close(&compute);
}

/* Returns the number of steps. */
static int make_steps(const check_case_t *test, hb_step_t steps[2])
{
    const bool has_second = test->second.width > 0;
    steps[0] = (hb_step_t){ HB_KERNEL_SCALE, .scale = check_first_from_second(test) };
    hb_step_t *step = &steps[has_second];
    *step = (hb_step_t){ .second_from = has_second };
    while (hb_kernel_get(step->kernel) != test->kernel)
        step->kernel++;
    _Static_assert(sizeof test->params <= sizeof *step - offsetof(hb_step_t, scale), "a step holds any case");
    memcpy((char *)step + offsetof(hb_step_t, scale), &test->params, sizeof test->params);
    return 1 + has_second;
}

static uint64_t hash_options(uint64_t hash, const hb_kernel_t *kernel, const void *params, const hb_shape_t *inputs)
{
    hb_table_cache_t *tables = hb_table_cache_create();
    hb_plan_t *plan = check_make_plan(kernel, params, inputs, tables);
    hb_launch_list_t list = { 0 };
    kernel->opencl.describe(plan, &(hb_launch_target_t){ .group_size = 256 }, &list);
    free(plan);
    hb_table_cache_close(&tables);
    return hb_hash(hash, list.options, strlen(list.options));
}

static uint64_t program_key(const check_case_t *test)
{
    const uint64_t key = hash_options(0, test->kernel, &test->params, (hb_shape_t[]){ test->input, test->second });
    if (!test->second.width)
        return key;
    const hb_scale_params_t params = check_first_from_second(test);
    return hash_options(key, &hb_kernel_scale, &params, &test->second);
}

/* Returns the time on the device for one picture; negative if they did not run there. `dst` may be NULL. */
static double run_on_device(hb_compute_t *compute, const check_case_t *test, const check_feed_t *feed,
                            const hb_picture_t *dst)
{
    assert(feed->count > 0);
    hb_step_t steps[2];
    const int step_count = make_steps(test, steps);
    hb_buffer_t buffers[CHECK_MAX_PICTURES], *inputs[CHECK_MAX_PICTURES], *outputs[CHECK_MAX_PICTURES] = { 0 };
    for (int i = 0; i < feed->count; i++) {
        buffers[i] = (hb_buffer_t){ .picture = feed->pictures[i], .references = 1 };
        inputs[i] = &buffers[i];
    }

    const double cpu_frames = kernel_total(compute, false, "Frames"), seconds = kernel_total(compute, true, "Seconds");
    hb_error_t error;
    const bool ran = run_series(compute, inputs, outputs, feed->count, steps, step_count, &error) == HB_OK;
    if (!ran)
        puts(error.message);
    else if (dst)
        copy_picture(dst, &outputs[feed->count - 1]->picture);
    for (int i = 0; i < feed->count; i++)
        hb_buffer_close(&outputs[i]);

    /* A chain that fell back to the CPU has the right picture too. */
    if (!ran || kernel_total(compute, false, "Frames") > cpu_frames)
        return -1;
    return (kernel_total(compute, true, "Seconds") - seconds) / feed->count;
}

static bool run_case(void *state, const check_case_t *test, const check_feed_t *feed, const hb_picture_t *dst)
{
    return run_on_device(state, test, feed, dst) >= 0;
}

static double time_case(void *state, const check_case_t *test, const check_feed_t *feed)
{
    double best = DBL_MAX;
    for (int i = 0; i < TIMED_RUNS; i++) {
        const double seconds = run_on_device(state, test, feed, NULL);
        best = HB_MIN(best, seconds);
    }
    return best;
}

const check_backend_t check_extra_backend = {
    .name = "opencl",
    .open = open_device,
    .close = close_device,
    .program_key = program_key,
    .run = run_case,
    .time = time_case,
};
