#include "libhb/compute/sequence.h"

#include <stdlib.h>

bool hb_sequence_plan(hb_sequence_t *sequence, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                      hb_table_cache_t *tables)
{
    *sequence = (hb_sequence_t){ .count = step_count };
    for (int i = 0; i < step_count; i++) {
        sequence->kernels[i] = steps[i].kernel;
        sequence->plans[i] = hb_step_plan(&steps[i], input, tables);
        if (!sequence->plans[i])
            return false;
        input = &sequence->plans[i]->output;
    }
    return true;
}

void hb_sequence_clear(hb_sequence_t *sequence)
{
    for (int i = 0; i < sequence->count; i++)
        free(sequence->plans[i]);
    *sequence = (hb_sequence_t){ 0 };
}
