#include "kernels/scale/windows.h"

#include "kernels/scale/plan.h"

#include <string.h>

_Static_assert(sizeof(hb_scale_axis_t) == 2 * sizeof(int) + 3 * sizeof(void *), "a table key must have no padding");

bool hb_scale_loads_can_hold(const hb_scale_axis_t *axis, int words, int outputs, int taps)
{
    for (int x = 0; x < axis->outputs; x += outputs) {
        const int last = HB_MIN(x + outputs, axis->outputs) - 1;
        if (axis->first[last] - axis->first[x] + taps > words)
            return false;
    }
    return true;
}

void hb_scale_deal(const hb_scale_axis_t *axis, int x, int words, int outputs, uint8_t *shuffle, int16_t *weights,
                   ptrdiff_t step_stride)
{
    const int taps = words / outputs;
    for (int i = 0; i < outputs && x + i < axis->outputs; i++) {
        for (int byte = 0; byte < 2 * taps; byte++)
            shuffle[2 * taps * i + byte] = (uint8_t)(2 * (axis->first[x + i] - axis->first[x]) + byte);
        for (int k = 0; k < axis->taps; k++)
            weights[k / taps * step_stride + taps * i + k % taps] = axis->weights[(size_t)(x + i) * axis->taps + k];
    }
}

static hb_scale_windows_t choose_layout(const hb_scale_axis_t *axis)
{
    int lane_outputs = 4;
    while (lane_outputs > 1 &&
           !hb_scale_loads_can_hold(axis, HB_SCALE_LANE_WORDS, lane_outputs, HB_SCALE_LANE_WORDS / lane_outputs))
        lane_outputs /= 2;
    return (hb_scale_windows_t){ .lane_outputs = lane_outputs,
                                 .steps = HB_DIVIDE_UP(axis->taps, HB_SCALE_LANE_WORDS / lane_outputs) };
}

/* What lies past the last output keeps weights of zero. */
static void fill_lane(const hb_scale_axis_t *axis, int x, int lane_outputs, hb_scale_window_t *window, int lane)
{
    if (x >= axis->outputs)
        return;
    window->first[lane] = axis->first[x];
    hb_scale_deal(axis, x, HB_SCALE_LANE_WORDS, lane_outputs, window->shuffle[lane], window->weights[0][lane],
                  sizeof window->weights[0] / sizeof(int16_t));
}

static bool fill_windows(const void *key, void *data)
{
    const hb_scale_axis_t *axis = key;
    const hb_scale_windows_t layout = choose_layout(axis);
    uint8_t *next = data;
    for (int block = 0; block < axis->outputs; block += HB_SCALE_BLOCK) {
        for (int x = block; x < block + HB_SCALE_BLOCK / 2; x += layout.lane_outputs) {
            for (int lane = 0; lane < 2; lane++)
                fill_lane(axis, x + lane * HB_SCALE_BLOCK / 2, layout.lane_outputs, (hb_scale_window_t *)next, lane);
            next += hb_scale_window_size(layout.steps);
        }
    }
    return true;
}

/* Whether output x is the one before, moved along by two samples. */
static bool continues_halving(const hb_scale_axis_t *axis, int x)
{
    const int16_t *weights = axis->weights + (size_t)x * axis->taps;
    return axis->first[x] == axis->first[x - 1] + 2 &&
           memcmp(weights, weights - axis->taps, axis->taps * sizeof *weights) == 0;
}

static hb_span_t find_halving(const hb_scale_axis_t *axis)
{
    hb_span_t run = { axis->outputs / 2, axis->outputs / 2 + 1 };
    while (run.first > 0 && continues_halving(axis, run.first))
        run.first--;
    while (run.end < axis->outputs && continues_halving(axis, run.end))
        run.end++;
    const hb_span_t blocks = { HB_ROUND_UP(run.first, HB_SCALE_BLOCK), run.end - run.end % HB_SCALE_BLOCK };
    return axis->taps % 2 == 0 && blocks.first < blocks.end ? blocks : (hb_span_t){ 0, 0 };
}

static bool is_one_to_one(const hb_scale_axis_t *axis)
{
    for (int x = 0; x < axis->outputs; x++)
        if (axis->first[x] != axis->first[0] + x)
            return false;
    return axis->taps == 1;
}

bool hb_scale_windows_get(hb_table_cache_t *tables, const hb_scale_axis_t *axis, hb_scale_windows_t *windows)
{
    if (is_one_to_one(axis)) {
        *windows = (hb_scale_windows_t){ .one_to_one = true };
        return true;
    }
    *windows = choose_layout(axis);
    windows->halving = find_halving(axis);
    const size_t count =
        (size_t)HB_DIVIDE_UP(axis->outputs, HB_SCALE_BLOCK) * hb_scale_block_windows(windows->lane_outputs);
    const hb_table_t *table =
        hb_table_get(tables, fill_windows, axis, sizeof *axis, count * hb_scale_window_size(windows->steps));
    windows->data = table ? table->data : NULL;
    return table != NULL;
}
