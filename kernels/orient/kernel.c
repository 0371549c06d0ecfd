#include "kernels/cpu.h"
#include "kernels/orient/plan.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_orient_rows_avx2 },
#elif HB_ARCH_AARCH64
    { .name = "neon", .needs = HB_CPU_NEON, .rows = hb_orient_rows_neon },
#endif
    { .name = "c", .rows = hb_orient_rows_c },
};

const hb_kernel_t hb_kernel_orient = {
    .name = "orient",
    .plan = hb_orient_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_orient_cl, .describe = hb_orient_describe },
};
