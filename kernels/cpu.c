#include "kernels/cpu.h"

unsigned hb_cpu_flags(void)
{
    unsigned flags = 0;
#if HB_ARCH_X86
    if (__builtin_cpu_supports("avx2"))
        flags |= HB_CPU_AVX2;
#endif
    return flags;
}
