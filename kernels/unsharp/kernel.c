#include "kernels/cpu.h"
#include "kernels/unsharp/plan.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx512", .needs = HB_CPU_AVX512, .rows = hb_unsharp_rows_avx512 },
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_unsharp_rows_avx2 },
#elif HB_ARCH_AARCH64
    { .name = "neon", .needs = HB_CPU_NEON, .rows = hb_unsharp_rows_neon },
#endif
    { .name = "c", .rows = hb_unsharp_rows_c },
};

const hb_kernel_t hb_kernel_unsharp = {
    .name = "unsharp",
    .plan = hb_unsharp_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_unsharp_cl, .describe = hb_unsharp_describe },
};
