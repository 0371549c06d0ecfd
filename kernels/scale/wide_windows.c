#include "kernels/scale/wide_windows.h"

#include "kernels/scale/plan.h"

#define MOST_OUTPUTS   16
#define FEWEST_OUTPUTS 4

/* Of no steps, if none will do. */
static hb_scale_wide_windows_t choose_layout(const hb_scale_axis_t *axis)
{
    for (int outputs = MOST_OUTPUTS; outputs >= FEWEST_OUTPUTS; outputs /= 2) {
        const int taps = HB_SCALE_WIDE_WORDS / outputs, steps = HB_DIVIDE_UP(axis->taps, taps);
        if (hb_scale_loads_can_hold(axis, HB_SCALE_WIDE_WORDS, outputs, taps))
            return (hb_scale_wide_windows_t){
                .outputs = outputs,
                .steps = steps,
                .one_load = hb_scale_loads_can_hold(axis, HB_SCALE_WIDE_WORDS, outputs, steps * taps),
            };
    }
    return (hb_scale_wide_windows_t){ .outputs = FEWEST_OUTPUTS };
}

static size_t window_count(const hb_scale_axis_t *axis, hb_scale_wide_windows_t layout)
{
    return HB_ROUND_UP(axis->outputs, HB_SCALE_WIDE_WORDS) / layout.outputs;
}

/* The table has the windows, and then their first words. */
static bool fill_windows(const void *key, void *data)
{
    const hb_scale_axis_t *axis = key;
    const hb_scale_wide_windows_t layout = choose_layout(axis);
    const size_t size = hb_scale_wide_window_size(layout.steps);
    uint8_t *next = data;
    int32_t *first = (int32_t *)(next + window_count(axis, layout) * size);
    for (int x = 0; x < axis->outputs; x += layout.outputs, next += size) {
        hb_scale_wide_window_t *window = (hb_scale_wide_window_t *)next;
        *first++ = axis->first[x];
        hb_scale_deal(axis, x, HB_SCALE_WIDE_WORDS, layout.outputs, window->shuffle, window->weights[0],
                      HB_SCALE_WIDE_WORDS);
    }
    return true;
}

bool hb_scale_wide_windows_get(hb_table_cache_t *tables, const hb_scale_axis_t *axis, hb_scale_wide_windows_t *windows)
{
    *windows = choose_layout(axis);
    if (windows->steps == 0)
        return true;
    const size_t count = window_count(axis, *windows), size = count * hb_scale_wide_window_size(windows->steps);
    const hb_table_t *table = hb_table_get(tables, fill_windows, axis, sizeof *axis, size + count * sizeof(int32_t));
    if (!table)
        return false;
    windows->data = table->data;
    windows->first = (const int32_t *)(windows->data + size);
    return true;
}
