#include "kernels/cpu.h"
#include "kernels/stretch/plan.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_stretch_rows_avx2 },
#endif
    { .name = "c", .rows = hb_stretch_rows_c },
};

const hb_kernel_t hb_kernel_stretch = {
    .name = "stretch",
    .plan = hb_stretch_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .measure = hb_stretch_measure,
    .conclude = hb_stretch_conclude,
    .opencl = { .prelude = hb_stretch_levels_cl, .source = hb_stretch_cl, .describe = hb_stretch_describe },
};
