/* 4K frames from host memory, scaled to 1080p, sharpened 7x7 and back in host memory: OpenCL beside the CPU. */
#include "test/bench/host_to_host.h"

int main(void)
{
    const hb_shape_t source = { { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 }, 3840, 2160 };
    hb_step_t steps[2];
    scale_and_sharpen(steps, 1920, 1080);
    return !bench_host_to_host(&(bench_job_t){ "4K to 1080p and unsharp 7x7", source, steps, HB_COUNT(steps) });
}
