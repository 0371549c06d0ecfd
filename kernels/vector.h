/* What the vector variants share, whatever their instruction set. */
#ifndef HB_KERNELS_VECTOR_H
#define HB_KERNELS_VECTOR_H

#include "kernels/sample.h"

/* For a loop that its callers specialise by passing constants. */
#define HB_SPECIALISED static inline __attribute__((always_inline))

#endif
