#include "kernels/color/plan.h"
#include "kernels/cpu.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_color_rows_avx2 },
#endif
    { .name = "c", .rows = hb_color_rows_c },
};

const hb_kernel_t hb_kernel_color = {
    .name = "color",
    .plan = hb_color_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_color_cl, .describe = hb_color_describe },
};
