/* The vector instructions of this processor. */
#ifndef HB_KERNELS_CPU_H
#define HB_KERNELS_CPU_H

#if defined(__x86_64__)
#define HB_ARCH_X86 1
#else
#define HB_ARCH_X86 0
#endif

enum {
    HB_CPU_AVX2 = 1 << 0,
};

/* A sum of HB_CPU_ flags. */
unsigned hb_cpu_flags(void);

#endif
