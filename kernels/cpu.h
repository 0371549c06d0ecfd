/* The vector instructions of this processor. */
#ifndef HB_KERNELS_CPU_H
#define HB_KERNELS_CPU_H

#if defined(__x86_64__)
#define HB_ARCH_X86 1
#else
#define HB_ARCH_X86 0
#endif

#if defined(__aarch64__)
#define HB_ARCH_AARCH64 1
#else
#define HB_ARCH_AARCH64 0
#endif

enum {
    HB_CPU_AVX2 = 1 << 0,
    HB_CPU_AVX512 = 1 << 1, /* F, BW, DQ, VL, VBMI and VNNI, and AVX2 too: Ice Lake, Zen 4 and later. */
    HB_CPU_NEON = 1 << 2,
};

/* A sum of HB_CPU_ flags. */
unsigned hb_cpu_flags(void);

#endif
