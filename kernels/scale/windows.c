#include "kernels/scale/windows.h"

#include "kernels/scale/plan.h"

#include <string.h>

_Static_assert(sizeof(hb_scale_axis_t) == 2 * sizeof(int) + 3 * sizeof(void *), "a table key must have no padding");

static int lane_taps(int lane_outputs)
{
    return HB_SCALE_LANE_WORDS / lane_outputs;
}

static bool lanes_can_hold(const hb_scale_axis_t *axis, int lane_outputs)
{
    for (int x = 0; x < axis->outputs; x += lane_outputs) {
        const int last = HB_MIN(x + lane_outputs, axis->outputs) - 1;
        if (axis->first[last] - axis->first[x] + lane_taps(lane_outputs) > HB_SCALE_LANE_WORDS)
            return false;
    }
    return true;
}

static hb_scale_windows_t choose_layout(const hb_scale_axis_t *axis)
{
    int lane_outputs = 4;
    while (lane_outputs > 1 && !lanes_can_hold(axis, lane_outputs))
        lane_outputs /= 2;
    return (hb_scale_windows_t){ .lane_outputs = lane_outputs,
                                 .steps = HB_DIVIDE_UP(axis->taps, lane_taps(lane_outputs)) };
}

/* What lies past the last output keeps weights of zero. */
static void fill_lane(const hb_scale_axis_t *axis, int x, int lane_outputs, hb_scale_window_t *window, int lane)
{
    const int taps = lane_taps(lane_outputs);
    for (int i = 0; i < lane_outputs && x + i < axis->outputs; i++) {
        window->first[lane] = axis->first[x];
        for (int byte = 0; byte < 2 * taps; byte++)
            window->shuffle[lane][2 * taps * i + byte] = (uint8_t)(2 * (axis->first[x + i] - axis->first[x]) + byte);
        for (int k = 0; k < axis->taps; k++)
            window->weights[k / taps][lane][taps * i + k % taps] = axis->weights[(size_t)(x + i) * axis->taps + k];
    }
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
