#include "kernels/cpu.h"

unsigned hb_cpu_flags(void)
{
    unsigned flags = 0;
#if HB_ARCH_X86
    if (__builtin_cpu_supports("avx2"))
        flags |= HB_CPU_AVX2;
    if (flags & HB_CPU_AVX2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vnni"))
        flags |= HB_CPU_AVX512;
#elif HB_ARCH_AARCH64
    flags |= HB_CPU_NEON; /* Every such processor has it. */
#endif
    return flags;
}
