/* The contrast stretch of a 1080p frame of noise on one core, measuring included, beside FFmpeg's normalize. */
#include "kernels/stretch/stretch.h"
#include "test/bench/timing.h"
#include "test/support/ffmpeg_filter.h"

#include <math.h>

/* The sides take turns, so that a busy moment does not fall on one alone. */
#define TURNS        5
#define TURN_SECONDS 0.08

static double time_stretch(const test_kernel_t *kernel, const hb_picture_t *src)
{
    const hb_plan_t *plan = kernel->plan;
    const size_t tally_size = plan->tally_count * sizeof(uint32_t);
    void *tallies = test_allocate(tally_size), *state = test_allocate(plan->state_size);
    const hb_inputs_t inputs = { .picture = *src, .state = state };
    bench_timer_t timer = { 0 };
    while (bench_timer_next(&timer, TURN_SECONDS)) {
        hb_kernel_stretch.measure(plan, src, 0, src->shape.height, memset(tallies, 0, tally_size));
        hb_kernel_stretch.conclude(plan, tallies, state);
        test_kernel_run(kernel, &inputs.picture);
    }
    free(state);
    free(tallies);
    return timer.best;
}

/* A graph that loops needs no more input. */
static double time_peer(const test_filter_t *filter, bool loops)
{
    bench_timer_t timer = { 0 };
    while (bench_timer_next(&timer, TURN_SECONDS)) {
        av_frame_unref(filter->output);
        if (loops)
            test_require(av_buffersink_get_frame(filter->sink, filter->output) >= 0, "run FFmpeg's filter");
        else
            test_filter_run(filter);
    }
    return timer.best;
}

static void compare(const char *job, const char *peer, bool loops)
{
    const hb_shape_t shape = { test_yuv420, 1920, 1080 };
    const hb_stretch_params_t params = { .clip_ppm = 1000, .window = 15, .max_gain_q16 = 4 << 16 };
    hb_picture_t src = test_picture_noise(&shape, 96, 159);
    test_kernel_t kernel = test_kernel_open(&hb_kernel_stretch, &params, &shape);
    test_filter_t filter = test_filter_open(peer, &src);
    test_filter_run(&filter);

    double ours = INFINITY, theirs = INFINITY;
    for (int turn = 0; turn < TURNS; turn++) {
        ours = fmin(ours, time_stretch(&kernel, &src));
        theirs = fmin(theirs, time_peer(&filter, loops));
    }
    /* The pictures are not compared: normalize stretches red, green and blue. */
    printf("| %s | %.2f (%s) | %.2f | %.2f |\n", job, ours * 1e3, kernel.variant->name, theirs * 1e3, theirs / ours);

    test_filter_close(&filter);
    test_kernel_close(&kernel);
    test_picture_close(&src);
}

int main(void)
{
    puts("| contrast stretch, 1080p on one core | Downshift, ms | FFmpeg's normalize, ms | times as fast |\n"
         "|---|---:|---:|---:|");
    compare("4:2:0 in and out, as in a transcode", "normalize=smoothing=14,format=yuv420p", false);
    compare("normalize alone, handed RGB", "format=rgb24,loop=loop=-1:size=1,normalize=smoothing=14", true);
    return 0;
}
