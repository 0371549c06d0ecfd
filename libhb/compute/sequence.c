#include "libhb/compute/sequence.h"

#include <assert.h>
#include <stdlib.h>

/* The first slot that holds nothing which this step or a later one reads. */
static int free_slot(const hb_sequence_t *sequence, int step)
{
    bool taken[HB_MAX_SLOTS + 1] = { false };
    if (step > 0)
        taken[sequence->slots[step - 1]] = true;
    for (int reader = step; reader < sequence->count; reader++) {
        const int picture = sequence->seconds[reader];
        if (picture > 0 && picture <= step)
            taken[sequence->slots[picture - 1]] = true;
    }
    int slot = 0;
    while (taken[slot])
        slot++;
    assert(slot < HB_MAX_SLOTS);
    return slot;
}

bool hb_sequence_plan(hb_sequence_t *sequence, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                      hb_table_cache_t *tables)
{
    *sequence = (hb_sequence_t){ .count = step_count };
    hb_shape_t shapes[HB_MAX_STEPS + 1] = { *input };
    for (int i = 0; i < step_count; i++) {
        assert(steps[i].second_from >= 0 && steps[i].second_from <= i);
        sequence->kernels[i] = steps[i].kernel;
        sequence->seconds[i] = i - steps[i].second_from;
        const hb_shape_t inputs[] = { shapes[i], shapes[sequence->seconds[i]] };
        const hb_plan_t *plan = sequence->plans[i] = hb_step_plan(&steps[i], inputs, tables);
        if (!plan)
            return false;
        assert(plan->earlier_count <= (i == 0 ? HB_MAX_EARLIER : 0) && !(plan->state_size && sequence->state_size));
        sequence->state_size += plan->state_size;
        shapes[i + 1] = plan->output;
    }
    for (int i = 0; i < step_count; i++)
        sequence->slots[i] = free_slot(sequence, i);
    return true;
}

void hb_sequence_slot_sizes(const hb_sequence_t *sequence, int step_count, size_t sizes[HB_MAX_SLOTS])
{
    for (int slot = 0; slot < HB_MAX_SLOTS; slot++)
        sizes[slot] = 0;
    for (int i = 0; i < step_count; i++) {
        const size_t size = hb_layout_for(&sequence->plans[i]->output).size;
        sizes[sequence->slots[i]] = HB_MAX(sizes[sequence->slots[i]], size);
    }
}

void hb_sequence_clear(hb_sequence_t *sequence)
{
    for (int i = 0; i < sequence->count; i++)
        free(sequence->plans[i]);
    *sequence = (hb_sequence_t){ 0 };
}
