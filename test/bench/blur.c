/* The blur of a 1080p frame of noise: on one core beside FFmpeg's gblur, and from host to host. */
#include "test/bench/host_to_host.h"
#include "test/bench/timing.h"
#include "test/support/ffmpeg_filter.h"

#include <math.h>

/* The two sides take turns, so that a busy moment does not fall on one alone. */
#define TURNS        5
#define TURN_SECONDS 0.08

static hb_blur_params_t blur_of(const hb_shape_t *shape, double sigma)
{
    return (hb_blur_params_t){ sigma, sigma, .right = shape->width, .bottom = shape->height };
}

static void compare_with_gblur(const hb_shape_t *shape)
{
    const hb_blur_params_t params = blur_of(shape, 2);
    hb_picture_t src = test_picture_noise(shape, 64, 191);
    test_kernel_t kernel = test_kernel_open(&hb_kernel_blur, &params, shape);
    test_filter_t filter = test_filter_open("gblur=sigma=2", &src);

    double ours = INFINITY, theirs = INFINITY;
    for (int turn = 0; turn < TURNS; turn++) {
        bench_timer_t our_timer = { 0 }, their_timer = { 0 };
        while (bench_timer_next(&our_timer, TURN_SECONDS))
            test_kernel_run(&kernel, &src);
        while (bench_timer_next(&their_timer, TURN_SECONDS))
            test_filter_run(&filter);
        ours = fmin(ours, our_timer.best);
        theirs = fmin(theirs, their_timer.best);
    }
    /* The pictures are not compared: gblur only approximates the bell. */
    printf("| 1080p on one core | Downshift, ms | FFmpeg's gblur, ms | times as fast |\n|---|---:|---:|---:|\n"
           "| blur at sigma 2 | %.2f (%s) | %.2f | %.2f |\n\n",
           ours * 1e3, kernel.variant->name, theirs * 1e3, theirs / ours);

    test_filter_close(&filter);
    test_kernel_close(&kernel);
    test_picture_close(&src);
}

int main(void)
{
    const hb_shape_t shape = { test_yuv420, 1920, 1080 };
    compare_with_gblur(&shape);
    const hb_step_t step = { HB_KERNEL_BLUR, .blur = blur_of(&shape, 40) };
    return !bench_host_to_host(&(bench_job_t){ "1080p, blur at sigma 40", shape, &step, 1 });
}
