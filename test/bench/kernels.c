/* The CPU kernels beside zimg and FFmpeg: whole 8-bit 4:2:0 frames of noise, on one core, as a Markdown table. */
#include "kernels/scale/scale.h"
#include "kernels/unsharp/unsharp.h"
#include "test/bench/timing.h"
#include "test/support/ffmpeg_filter.h"
#include "test/support/kernel.h"

#include <math.h>
#include <stdio.h>
#include <zimg.h>

/* The two sides take turns, so that a busy moment does not fall on one alone. */
#define TURNS        5
#define TURN_SECONDS 0.08

/* The least times so far, in seconds. The baseline is AVX2, timed where the best is AVX-512. */
typedef struct times {
    double best, baseline, peer;
} times_t;

static const times_t untimed = { INFINITY, INFINITY, INFINITY };

static double time_kernel(const test_kernel_t *kernel, const hb_picture_t *src)
{
    bench_timer_t timer = { 0 };
    while (bench_timer_next(&timer, TURN_SECONDS))
        test_kernel_run(kernel, src);
    return timer.best;
}

/* The best variant goes last, so the output is its own. */
static void time_variants(const test_kernel_t *kernel, const hb_picture_t *src, times_t *times)
{
    test_kernel_t baseline = *kernel;
    while (baseline.variant->needs & HB_CPU_AVX512)
        baseline.variant++;
    if (baseline.variant != kernel->variant)
        times->baseline = fmin(times->baseline, time_kernel(&baseline, src));
    times->best = fmin(times->best, time_kernel(kernel, src));
}

static void print_row(const char *job, const test_kernel_t *kernel, const char *peer, times_t times)
{
    printf("| %s | %.2f (%s) | %.2f (%s) | %.2f |", job, times.best * 1e3, kernel->variant->name, times.peer * 1e3,
           peer, times.peer / times.best);
    if (isfinite(times.baseline))
        printf(" %.2f | %.2f |", times.baseline * 1e3, times.peer / times.baseline);
    putchar('\n');
}

static zimg_image_format zimg_format_for(const hb_shape_t *shape)
{
    zimg_image_format format;
    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = shape->width;
    format.height = shape->height;
    format.pixel_type = ZIMG_PIXEL_BYTE;
    format.subsample_w = format.subsample_h = 1;
    format.color_family = ZIMG_COLOR_YUV;
    return format;
}

/* Catmull-Rom, which is a = -0.5, with no dither and the widest vectors. */
static zimg_filter_graph *open_zimg(const hb_shape_t *from, const hb_shape_t *to)
{
    zimg_graph_builder_params params;
    zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
    params.resample_filter = params.resample_filter_uv = ZIMG_RESIZE_BICUBIC;
    params.filter_param_a = params.filter_param_a_uv = 0;
    params.filter_param_b = params.filter_param_b_uv = 0.5;
    params.dither_type = ZIMG_DITHER_NONE;
    params.cpu_type = ZIMG_CPU_AUTO_64B;
    params.allow_approximate_gamma = 1;
    const zimg_image_format in = zimg_format_for(from), out = zimg_format_for(to);
    return zimg_filter_graph_build(&in, &out, &params);
}

static double time_zimg(const zimg_filter_graph *graph, const hb_picture_t *src, const hb_picture_t *dst)
{
    zimg_image_buffer_const in = { .version = ZIMG_API_VERSION };
    zimg_image_buffer out = { .version = ZIMG_API_VERSION };
    for (int plane = 0; plane < 3; plane++) {
        in.plane[plane].data = src->data[plane];
        in.plane[plane].stride = (ptrdiff_t)src->stride[plane];
        out.plane[plane].data = dst->data[plane];
        out.plane[plane].stride = (ptrdiff_t)dst->stride[plane];
        in.plane[plane].mask = out.plane[plane].mask = ZIMG_BUFFER_MAX;
    }
    size_t size;
    test_require(zimg_filter_graph_get_tmp_size(graph, &size) == ZIMG_ERROR_SUCCESS, "size zimg's memory");
    void *scratch = test_allocate(size);
    bench_timer_t timer = { 0 };
    while (bench_timer_next(&timer, TURN_SECONDS))
        test_require(zimg_filter_graph_process(graph, &in, &out, scratch, NULL, NULL, NULL, NULL) == ZIMG_ERROR_SUCCESS,
                     "run zimg");
    free(scratch);
    return timer.best;
}

/* A peer that was set up for another job would make the comparison worthless. */
static void require_alike(const hb_picture_t *ours, const hb_picture_t *theirs, int tolerance)
{
    const int rim = 8; /* zimg mirrors at the edges. */
    const int width = ours->shape.width - 2 * rim, height = ours->shape.height - 2 * rim;
    const hb_picture_t a = hb_picture_crop(ours, rim, rim, width, height);
    const hb_picture_t b = hb_picture_crop(theirs, rim, rim, width, height);
    test_require(test_largest_difference(&a, &b) <= tolerance, "get the same picture from the peer");
}

static void compare_scale(int from_height, int to_height)
{
    const hb_shape_t from = { test_yuv420, from_height * 16 / 9, from_height };
    const hb_scale_side_t side = { .siting_x = HB_SITING_FIRST, .siting_y = HB_SITING_CENTER };
    const hb_scale_params_t params = { .output = { test_yuv420, to_height * 16 / 9, to_height },
                                       .from = side,
                                       .to = side };
    hb_picture_t src = test_picture_noise(&from, 64, 191), peer_dst = test_picture_open(&params.output);
    test_kernel_t kernel = test_kernel_open(&hb_kernel_scale, &params, &from);
    zimg_filter_graph *graph = open_zimg(&from, &params.output);
    test_require(graph, "set up zimg");

    times_t times = untimed;
    for (int turn = 0; turn < TURNS; turn++) {
        time_variants(&kernel, &src, &times);
        times.peer = fmin(times.peer, time_zimg(graph, &src, &peer_dst));
    }
    require_alike(&kernel.output, &peer_dst, 1);
    char job[40];
    snprintf(job, sizeof job, "scale %dp to %dp", from_height, to_height);
    print_row(job, &kernel, "zimg", times);

    zimg_filter_graph_free(graph);
    test_kernel_close(&kernel);
    test_picture_close(&peer_dst);
    test_picture_close(&src);
}

static void compare_unsharp(void)
{
    const hb_shape_t shape = { test_yuv420, 1920, 1080 };
    const hb_unsharp_mask_t mask = { 7, 7, 65536 / 4 };
    const hb_unsharp_params_t params = { .component = { mask, mask, mask } };
    hb_picture_t src = test_picture_noise(&shape, 64, 191), peer_dst = { 0 };
    test_kernel_t kernel = test_kernel_open(&hb_kernel_unsharp, &params, &shape);
    test_filter_t filter = test_filter_open("unsharp=7:7:0.25:7:7:0.25", &src);

    times_t times = untimed;
    for (int turn = 0; turn < TURNS; turn++) {
        time_variants(&kernel, &src, &times);
        bench_timer_t timer = { 0 };
        while (bench_timer_next(&timer, TURN_SECONDS))
            peer_dst = test_filter_run(&filter);
        times.peer = fmin(times.peer, timer.best);
    }
    require_alike(&kernel.output, &peer_dst, 0);
    print_row("unsharp 7x7, 1080p", &kernel, "FFmpeg", times);

    test_filter_close(&filter);
    test_kernel_close(&kernel);
    test_picture_close(&src);
}

int main(void)
{
    const bool has_baseline = hb_cpu_flags() & HB_CPU_AVX512;
    printf("| one frame on one core | Downshift, ms | peer, ms | times as fast |%s\n|---|---|---|---|%s\n",
           has_baseline ? " with AVX2 only, ms | times as fast |" : "", has_baseline ? "---|---|" : "");
    compare_scale(2160, 1080);
    compare_scale(2160, 720);
    compare_scale(1080, 720);
    compare_scale(720, 1080);
    compare_scale(1080, 2160);
    compare_unsharp();
    return 0;
}
