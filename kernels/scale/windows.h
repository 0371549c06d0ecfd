/* Horizontal weights, rearranged for vectors of two 128-bit lanes.
 *
 * A lane loads 8 neighbouring words, and a byte shuffle deals them to its outputs: 2 taps to each of 4 outputs, 4 to
 * each of 2, or 8 to one, as the ratio allows. Each further step slides the load along by that many taps. */
#ifndef HB_KERNELS_SCALE_WINDOWS_H
#define HB_KERNELS_SCALE_WINDOWS_H

#include "kernels/sample.h"
#include "kernels/table.h"

#define HB_SCALE_LANE_WORDS 8

/* Outputs come in blocks. The first half of a block's windows has outputs 0-3 in one lane and 8-11 in the other, and
 * the second half 4-7 and 12-15, so that packing the two leaves them in order. */
#define HB_SCALE_BLOCK 16

typedef struct hb_scale_window {
    _Alignas(32) uint8_t shuffle[2][2 * HB_SCALE_LANE_WORDS];
    int32_t first[2];
    _Alignas(32) int16_t weights[][2][HB_SCALE_LANE_WORDS]; /* For each step. */
} hb_scale_window_t;

typedef struct hb_scale_windows {
    const uint8_t *data;
    int lane_outputs; /* 4, 2 or 1. */
    int steps;
    /* Outputs, in whole blocks, that lie two samples apart and share their weights; they need no shuffle. */
    hb_span_t halving;
    bool one_to_one; /* Each output has one tap, on the next sample. Then there are no windows. */
} hb_scale_windows_t;

static inline size_t hb_scale_window_size(int steps)
{
    return sizeof(hb_scale_window_t) + (size_t)steps * sizeof(int16_t[2][HB_SCALE_LANE_WORDS]);
}

static inline int hb_scale_block_windows(int lane_outputs)
{
    return HB_SCALE_BLOCK / 2 / lane_outputs;
}

struct hb_scale_axis;

/* Whether each load of so many words has so many taps of so many outputs. */
bool hb_scale_loads_can_hold(const struct hb_scale_axis *axis, int words, int outputs, int taps);

/* Fills in the byte shuffle, and the weights of each step, with which such loads serve the outputs from x on. What lies
 * past the last output is left as it is. */
void hb_scale_deal(const struct hb_scale_axis *axis, int x, int words, int outputs, uint8_t *shuffle, int16_t *weights,
                   ptrdiff_t step_stride);

/* False if memory ran out. */
bool hb_scale_windows_get(hb_table_cache_t *tables, const struct hb_scale_axis *axis, hb_scale_windows_t *windows);

#endif
