/* 1080p frames from host memory through NLMeans and back: OpenCL beside the CPU. */
#include "test/bench/host_to_host.h"

int main(void)
{
    const hb_shape_t source = { { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 }, 1920, 1080 };
    /* The time does not depend on the strength. This one changes the test's noise, so its result is worth checking. */
    const hb_nlmeans_component_t filter = {
        .strength = 60, .origin_weight = 1, .patch_size = 7, .range = 3, .frame_count = 1
    };
    const hb_step_t step = { HB_KERNEL_NLMEANS, .nlmeans = { { filter, filter, filter } } };
    return !bench_host_to_host(&(bench_job_t){ "1080p, patch 7, range 3, one frame", source, &step, 1 });
}
