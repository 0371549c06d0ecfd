#include "kernels/cpu.h"
#include "kernels/nlmeans/plan.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx512", .needs = HB_CPU_AVX512, .rows = hb_nlmeans_rows_avx512 },
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_nlmeans_rows_avx2 },
#endif
    { .name = "c", .rows = hb_nlmeans_rows_c },
};

const hb_kernel_t hb_kernel_nlmeans = {
    .name = "nlmeans",
    .plan = hb_nlmeans_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_nlmeans_cl, .describe = hb_nlmeans_describe },
};
