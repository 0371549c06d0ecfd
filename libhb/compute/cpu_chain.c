#include "libhb/compute/cpu_chain.h"

#include "libhb/base/error.h"

static bool allocate_workspace(hb_cpu_chain_t *chain)
{
    const hb_sequence_t *sequence = chain->sequence;
    size_t size = HB_PICTURE_ALIGN, slot_sizes[HB_MAX_SLOTS];
    for (int i = 0; i < sequence->count; i++)
        size = HB_MAX(size, hb_bands_scratch_size(chain->bands, sequence->plans[i]));
    hb_sequence_slot_sizes(sequence, sequence->count - 1, slot_sizes);
    for (int slot = 0; slot < HB_MAX_SLOTS; slot++) {
        chain->slot_offsets[slot] = size;
        size += slot_sizes[slot];
    }
    chain->workspace.size = size;
    return hb_host_allocate(&chain->workspace);
}

static void run_step(hb_cpu_chain_t *chain, int step, const hb_inputs_t *inputs, void *state, const hb_picture_t *dst)
{
    const hb_plan_t *plan = chain->sequence->plans[step];
    const hb_kernel_t *kernel = hb_kernel_get(chain->sequence->kernels[step]);
    hb_kernel_counter_t *counter = &chain->counters->cpu[chain->sequence->kernels[step]];
    void *scratch = chain->workspace.data;
    if (plan->tally_count > 0) {
        counter->ns += hb_bands_measure(chain->bands, kernel->measure, plan, &inputs->picture, scratch);
        kernel->conclude(plan, scratch, state);
    }
    const hb_rows_t rows = hb_kernel_variant(kernel, chain->cpu_flags)->rows;
    counter->ns += hb_bands_run(chain->bands, rows, plan, &inputs->picture, dst, scratch);
    counter->frames++;
}

hb_status_t hb_cpu_chain_run(hb_cpu_chain_t *chain, const hb_picture_t *input, const hb_past_t *past,
                             const hb_picture_t *output, hb_error_t *error)
{
    if (!chain->workspace.data && !allocate_workspace(chain))
        return hb_fail_memory(error);

    void *state = past->state ? past->state->block->data : NULL;
    hb_inputs_t inputs = { .state = state };
    for (int i = 0; i < past->earlier_count; i++)
        inputs.earlier[i] = past->earlier[i]->picture;

    const hb_sequence_t *sequence = chain->sequence;
    hb_picture_t pictures[HB_MAX_STEPS + 1] = { *input };
    for (int i = 0; i < sequence->count; i++) {
        const hb_shape_t *shape = &sequence->plans[i]->output;
        const hb_layout_t layout = hb_layout_for(shape);
        uint8_t *slot = chain->workspace.data + chain->slot_offsets[sequence->slots[i]];
        pictures[i + 1] = i < sequence->count - 1 ? hb_picture_at(shape, &layout, slot) : *output;
        inputs.picture = pictures[i];
        inputs.second = pictures[sequence->seconds[i]];
        run_step(chain, i, &inputs, state, &pictures[i + 1]);
    }
    return HB_OK;
}

void hb_cpu_chain_release(hb_cpu_chain_t *chain)
{
    if (chain->workspace.data)
        hb_host_release(&chain->workspace);
    chain->workspace.data = NULL;
}
