#include "kernels/cpu.h"
#include "kernels/scale/plan.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx512", .needs = HB_CPU_AVX512, .rows = hb_scale_rows_avx512 },
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_scale_rows_avx2 },
#elif HB_ARCH_AARCH64
    { .name = "neon", .needs = HB_CPU_NEON, .rows = hb_scale_rows_neon },
#endif
    { .name = "c", .rows = hb_scale_rows_c },
};

const hb_kernel_t hb_kernel_scale = {
    .name = "scale",
    .plan = hb_scale_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_scale_cl, .describe = hb_scale_describe },
};
