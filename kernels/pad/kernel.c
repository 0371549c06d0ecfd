#include "kernels/cpu.h"
#include "kernels/pad/plan.h"

static const hb_kernel_variant_t variants[] = {
#if HB_ARCH_X86
    { .name = "avx2", .needs = HB_CPU_AVX2, .rows = hb_pad_rows_avx2 },
#endif
    { .name = "c", .rows = hb_pad_rows_c },
};

const hb_kernel_t hb_kernel_pad = {
    .name = "pad",
    .plan = hb_pad_plan,
    .variants = variants,
    .variant_count = HB_COUNT(variants),
    .opencl = { .source = hb_pad_cl, .describe = hb_pad_describe },
};
