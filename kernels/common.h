/* Small helpers that every layer uses. */
#ifndef HB_KERNELS_COMMON_H
#define HB_KERNELS_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HB_COUNT(array)          (sizeof(array) / sizeof((array)[0]))
#define HB_MIN(a, b)             ((a) < (b) ? (a) : (b))
#define HB_MAX(a, b)             ((a) > (b) ? (a) : (b))
#define HB_CLAMP(x, low, high)   HB_MIN(HB_MAX(x, low), high)
#define HB_DIVIDE_UP(x, divisor) (((x) + (divisor)-1) / (divisor))
#define HB_ROUND_UP(x, multiple) (HB_DIVIDE_UP(x, multiple) * (multiple))

#endif
