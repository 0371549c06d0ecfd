#include "kernels/cpu.h"
#include "kernels/lapsharp/plan.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_lapsharp_rows_avx2 },
#endif
    { .name = "c", .rows = hb_lapsharp_rows_c },
};

const hb_kernel_t hb_kernel_lapsharp = {
    .name = "lapsharp",
    .plan = hb_lapsharp_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_lapsharp_cl, .describe = hb_lapsharp_describe },
};
