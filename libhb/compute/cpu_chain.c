#include "libhb/compute/cpu_chain.h"

#include "libhb/base/error.h"

static bool allocate_workspace(hb_cpu_chain_t *chain)
{
    const hb_sequence_t *sequence = chain->sequence;
    size_t scratch = HB_PICTURE_ALIGN, pictures[2] = { 0 };
    for (int i = 0; i < sequence->count; i++) {
        const hb_plan_t *plan = sequence->plans[i];
        scratch = HB_MAX(scratch, hb_bands_scratch_size(chain->bands, plan));
        if (i < sequence->count - 1)
            pictures[i % 2] = HB_MAX(pictures[i % 2], hb_layout_for(&plan->output).size);
    }
    chain->between[0] = scratch;
    chain->between[1] = scratch + pictures[0];
    chain->workspace.size = scratch + pictures[0] + pictures[1];
    return hb_host_allocate(&chain->workspace);
}

hb_status_t hb_cpu_chain_run(hb_cpu_chain_t *chain, const hb_picture_t *input, const hb_picture_t *output,
                             hb_error_t *error)
{
    if (!chain->workspace.data && !allocate_workspace(chain))
        return hb_fail_memory(error);

    const hb_sequence_t *sequence = chain->sequence;
    hb_picture_t src = *input;
    for (int i = 0; i < sequence->count; i++) {
        const hb_plan_t *plan = sequence->plans[i];
        hb_picture_t dst = *output;
        if (i < sequence->count - 1) {
            const hb_layout_t layout = hb_layout_for(&plan->output);
            dst = hb_picture_at(&plan->output, &layout, chain->workspace.data + chain->between[i % 2]);
        }

        const hb_kernel_variant_t *variant = hb_kernel_variant(hb_kernel_get(sequence->kernels[i]), chain->cpu_flags);
        hb_kernel_counter_t *counter = &chain->counters->cpu[sequence->kernels[i]];
        counter->ns += hb_bands_run(chain->bands, variant->rows, plan, &src, &dst, chain->workspace.data);
        counter->frames++;
        src = dst;
    }
    return HB_OK;
}

void hb_cpu_chain_release(hb_cpu_chain_t *chain)
{
    if (chain->workspace.data)
        hb_host_release(&chain->workspace);
    chain->workspace.data = NULL;
}
