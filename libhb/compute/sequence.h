/* A series of kernels with their plans: what a chain does, wherever it runs. */
#ifndef HB_COMPUTE_SEQUENCE_H
#define HB_COMPUTE_SEQUENCE_H

#include "libhb/compute/registry.h"

#define HB_MAX_STEPS 20

typedef struct hb_sequence {
    int count;
    hb_kernel_id_t kernels[HB_MAX_STEPS];
    hb_plan_t *plans[HB_MAX_STEPS];
} hb_sequence_t;

/* False if memory ran out. Clear the sequence whatever the outcome. */
bool hb_sequence_plan(hb_sequence_t *sequence, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                      hb_table_cache_t *tables);
void hb_sequence_clear(hb_sequence_t *sequence);

static inline const hb_shape_t *hb_sequence_output(const hb_sequence_t *sequence)
{
    return &sequence->plans[sequence->count - 1]->output;
}

#endif
