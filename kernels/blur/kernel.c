#include "kernels/blur/plan.h"
#include "kernels/cpu.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_blur_rows_avx2 },
#endif
    { .name = "c", .rows = hb_blur_rows_c },
};

const hb_kernel_t hb_kernel_blur = {
    .name = "blur",
    .plan = hb_blur_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_blur_cl, .describe = hb_blur_describe },
};
