#include "libhb/compute/chain.h"

#include "libhb/base/error.h"
#include "libhb/compute/cpu_chain.h"
#include "libhb/compute/private.h"

#include <stdlib.h>

struct hb_chain {
    hb_sequence_t sequence;
    hb_cpu_chain_t cpu;
    hb_pool_t *outputs;
    hb_buffer_t *done;
};

hb_status_t hb_chain_open(hb_compute_t *compute, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                          hb_chain_t **result, hb_error_t *error)
{
    hb_chain_t *chain = calloc(1, sizeof *chain);
    if (!chain)
        return hb_fail_memory(error);
    chain->cpu = (hb_cpu_chain_t){ .sequence = &chain->sequence,
                                   .bands = compute->bands,
                                   .counters = &compute->counters,
                                   .cpu_flags = compute->cpu_flags };
    chain->outputs = hb_pool_create(NULL);
    if (!chain->outputs || !hb_sequence_plan(&chain->sequence, input, steps, step_count, compute->tables)) {
        hb_chain_close(&chain);
        return hb_fail_memory(error);
    }
    *result = chain;
    return HB_OK;
}

hb_status_t hb_chain_submit(hb_chain_t *chain, hb_buffer_t *input, hb_error_t *error)
{
    hb_status_t status = hb_pool_get_picture(chain->outputs, hb_sequence_output(&chain->sequence), &chain->done, error);
    if (status == HB_OK) {
        hb_buffer_copy_properties(chain->done, input);
        status = hb_cpu_chain_run(&chain->cpu, &input->picture, &chain->done->picture, error);
    }
    if (status != HB_OK)
        hb_buffer_close(&chain->done);
    hb_buffer_close(&input);
    return status;
}

int hb_chain_pending(const hb_chain_t *chain)
{
    return chain->done != NULL;
}

bool hb_chain_is_full(const hb_chain_t *chain)
{
    return chain->done != NULL;
}

hb_status_t hb_chain_collect(hb_chain_t *chain, hb_buffer_t **output, hb_error_t *error)
{
    (void)error;
    *output = chain->done;
    chain->done = NULL;
    return HB_OK;
}

void hb_chain_close(hb_chain_t **reference)
{
    hb_chain_t *chain = *reference;
    *reference = NULL;
    if (!chain)
        return;
    hb_buffer_close(&chain->done);
    hb_cpu_chain_release(&chain->cpu);
    hb_pool_close(&chain->outputs);
    hb_sequence_clear(&chain->sequence);
    free(chain);
}
