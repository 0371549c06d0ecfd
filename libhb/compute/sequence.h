/* A series of kernels with their plans: what a chain does, wherever it runs. */
#ifndef HB_COMPUTE_SEQUENCE_H
#define HB_COMPUTE_SEQUENCE_H

#include "libhb/compute/registry.h"

#define HB_MAX_STEPS 20

/* The most pictures between steps that are alive at once. */
#define HB_MAX_SLOTS 4

/* Picture i is what goes into step i, so picture 0 is the chain's input. */
typedef struct hb_sequence {
    int count;
    hb_kernel_id_t kernels[HB_MAX_STEPS];
    hb_plan_t *plans[HB_MAX_STEPS];
    int seconds[HB_MAX_STEPS]; /* The picture that is each step's second input; its own input if it has none. */
    int slots[HB_MAX_STEPS];   /* Which memory each step writes to. Steps share it where they can. */
    size_t state_size;         /* Of the one step that has a state. */
} hb_sequence_t;

/* False if memory ran out. Clear the sequence whatever the outcome. */
bool hb_sequence_plan(hb_sequence_t *sequence, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                      hb_table_cache_t *tables);
void hb_sequence_clear(hb_sequence_t *sequence);

/* Sets the size of each slot, if it has to hold the outputs of the first `step_count` steps. */
void hb_sequence_slot_sizes(const hb_sequence_t *sequence, int step_count, size_t sizes[HB_MAX_SLOTS]);

static inline const hb_shape_t *hb_sequence_output(const hb_sequence_t *sequence)
{
    return &sequence->plans[sequence->count - 1]->output;
}

#endif
