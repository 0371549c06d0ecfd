/* The OpenCL forms of the kernels, run the way a job runs them: through a chain, on the best device. */
#include "test/checkasm/backend.h"
#include "test/support/compute.h"

#include <handbrake/log.h>

#include <float.h>
#include <stdio.h>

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

/* Returns the kernel's time on the device; negative if it did not run there. `dst` may be NULL. */
static double run_on_device(hb_compute_t *compute, const check_case_t *test, const hb_picture_t *src,
                            const hb_picture_t *dst)
{
    hb_step_t step = { 0 };
    while (hb_kernel_get(step.kernel) != test->kernel)
        step.kernel++;
    _Static_assert(sizeof test->params <= sizeof step - offsetof(hb_step_t, scale), "a step holds any case");
    memcpy((char *)&step + offsetof(hb_step_t, scale), &test->params, sizeof test->params);

    const double frames = kernel_total(compute, true, "Frames"), seconds = kernel_total(compute, true, "Seconds");
    hb_buffer_t input = { .picture = *src, .references = 1 };
    hb_error_t error;
    hb_buffer_t *output = run_once(compute, &input, &step, 1, &error);
    if (!output) {
        puts(error.message);
        return -1;
    }
    if (dst)
        copy_picture(dst, &output->picture);
    hb_buffer_close(&output);

    /* A chain that fell back to the CPU has the right picture too. */
    return kernel_total(compute, true, "Frames") > frames ? kernel_total(compute, true, "Seconds") - seconds : -1;
}

static bool run_case(void *state, const check_case_t *test, const hb_picture_t *src, const hb_picture_t *dst)
{
    return run_on_device(state, test, src, dst) >= 0;
}

static double time_case(void *state, const check_case_t *test, const hb_picture_t *src)
{
    double best = DBL_MAX;
    for (int i = 0; i < TIMED_RUNS; i++) {
        const double seconds = run_on_device(state, test, src, NULL);
        best = HB_MIN(best, seconds);
    }
    return best;
}

const check_backend_t check_extra_backend = {
    .name = "opencl",
    .default_cases = 4, /* Nearly every case compiles a program, which takes PoCL a second or two. */
    .open = open_device,
    .close = close_device,
    .run = run_case,
    .time = time_case,
};
