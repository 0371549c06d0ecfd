#include "kernels/sample.h"
#include "kernels/stretch/plan.h"

#include <assert.h>
#include <stdlib.h>

/* Neighbours often have the same code. Counting them apart saves each from waiting for the other's store. */
#define WAYS 8

/* The gap keeps one code's counters from sharing a set of the cache. */
typedef uint32_t counts_t[WAYS][MAX_CODES + 16];

static inline int code_at(const uint8_t *row, int x, bool deep, int shift, int max)
{
    return deep ? ((const uint16_t *)row)[x] >> shift & max : row[x];
}

static inline void count_row(counts_t counts, const uint8_t *row, int width, bool deep, int shift, int max)
{
    int x = 0;
    for (; x + WAYS <= width; x += WAYS) {
#pragma GCC unroll 8
        for (int way = 0; way < WAYS; way++)
            counts[way][code_at(row, x + way, deep, shift, max)]++;
    }
    for (; x < width; x++)
        counts[0][code_at(row, x, deep, shift, max)]++;
}

void hb_stretch_measure(const hb_plan_t *base, const hb_picture_t *src, int first, int end, uint32_t *tallies)
{
    const hb_format_t format = base->input.format;
    const int width = base->input.width, max = hb_sample_max(format);
    counts_t counts = { 0 };
    for (int y = first; y < end; y++) {
        const uint8_t *row = src->data[0] + y * src->stride[0];
        if (format.depth > 8)
            count_row(counts, row, width, true, format.shift, max);
        else
            count_row(counts, row, width, false, 0, max);
    }
    for (int way = 0; way < WAYS; way++)
        for (int code = 0; code <= max; code++)
            tallies[code] += counts[way][code];
}

void hb_stretch_conclude(const hb_plan_t *base, const uint32_t *tallies, void *state)
{
    const hb_stretch_plan_t *plan = (const hb_stretch_plan_t *)base;
    const uint32_t total = (uint32_t)base->input.width * base->input.height;
    stretch_state_t *kept = state;
    stretch_levels_t levels = { 0 };
    int moved = 0;
    uint32_t count = 0;
    for (int code = 0; code < base->tally_count; code++) {
        count += tallies[code];
        const int share = stretch_share(count, total);
        levels.low += count <= plan->ignored;
        levels.high += total - count > plan->ignored;
        levels.mean += (1 << SHARE_BITS) - share;
        moved += abs(share - kept->shares[code]);
        kept->shares[code] = share;
    }
    assert(levels.high - levels.low >= 0); /* Less than half is ignored at each end. */
    stretch_advance(kept, plan->limits, levels, moved);
}
