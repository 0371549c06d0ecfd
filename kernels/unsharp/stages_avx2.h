/* What the AVX-512 variant shares with AVX2: see hb_unsharp_stages_t. */
#ifndef HB_KERNELS_UNSHARP_STAGES_AVX2_H
#define HB_KERNELS_UNSHARP_STAGES_AVX2_H

#include "kernels/unsharp/rows.h"

/* Narrow sums are stored less this, as the multiply-add is signed. */
#define HB_UNSHARP_NARROW_OFFSET 32768

/* Where a row's sum of narrow sums starts: it rounds, and makes up for their offset. */
static inline int32_t hb_unsharp_narrow_start(const hb_unsharp_filter_t *filter)
{
    return (int32_t)((1U << filter->blur_shift >> 1) + ((uint32_t)HB_UNSHARP_NARROW_OFFSET << filter->horizontal.bits));
}

void hb_unsharp_sum_narrow_avx2(const hb_unsharp_row_t *row, uint16_t *columns);
void hb_unsharp_sum_wide_avx2(const hb_unsharp_row_t *row, uint32_t *columns);
void hb_unsharp_sharpen_wide_avx2(const hb_unsharp_row_t *row, const uint32_t *columns);

#endif
