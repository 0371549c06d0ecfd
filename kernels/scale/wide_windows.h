/* Horizontal weights, rearranged for 512-bit vectors whose shuffles reach across the whole vector.
 *
 * A window loads 32 neighbouring words and deals them to its outputs: 2 taps to each of 16, 4 to each of 8, or 8 to
 * each of 4, as the ratio allows. Each further step slides the load along by that many taps. */
#ifndef HB_KERNELS_SCALE_WIDE_WINDOWS_H
#define HB_KERNELS_SCALE_WIDE_WINDOWS_H

#include "kernels/table.h"

/* Also the outputs in a block; the last block is filled up with windows of no weight. */
#define HB_SCALE_WIDE_WORDS 32

typedef struct hb_scale_wide_window {
    uint8_t shuffle[2 * HB_SCALE_WIDE_WORDS];
    int16_t weights[][HB_SCALE_WIDE_WORDS]; /* For each step. */
} hb_scale_wide_window_t;

typedef struct hb_scale_wide_windows {
    const uint8_t *data;  /* NULL if the reduction is too steep for them. */
    const int32_t *first; /* The first word that each window loads. */
    int outputs;          /* Of a window: 16, 8 or 4. */
    int steps;
    bool one_load; /* The first load has the words of every step, so the shuffle may slide instead. */
} hb_scale_wide_windows_t;

static inline size_t hb_scale_wide_window_size(int steps)
{
    return sizeof(hb_scale_wide_window_t) + (size_t)steps * sizeof(int16_t[HB_SCALE_WIDE_WORDS]);
}

struct hb_scale_axis;

/* False if memory ran out. */
bool hb_scale_wide_windows_get(hb_table_cache_t *tables, const struct hb_scale_axis *axis,
                               hb_scale_wide_windows_t *windows);

#endif
