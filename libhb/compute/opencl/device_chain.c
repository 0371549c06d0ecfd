#include "libhb/compute/opencl/device_chain.h"

#include "libhb/compute/opencl/cache.h"
#include "libhb/compute/opencl/import.h"
#include "libhb/compute/opencl/memory.h"
#include "libhb/compute/opencl/step.h"

#include <stdlib.h>

/* Where the device's memory is the host's, lanes cost the job memory and there is little transfer to hide. */
#define SHARED_MEMORY_LANES 2

typedef struct lane {
    cl_command_queue queue;
    hb_cl_picture_t input;
    cl_mem results[2]; /* The steps write to these in turn. Like the temporary, they are made when first needed. */
    cl_mem temporary;
    cl_event launched[HB_MAX_STEPS][HB_MAX_LAUNCHES];
    cl_event done;
} lane_t;

struct hb_cl_chain {
    hb_cl_context_t *context;
    const hb_sequence_t *sequence;
    hb_cl_step_t steps[HB_MAX_STEPS];
    size_t result_sizes[2], temporary_size;
    lane_t lanes[HB_CL_MAX_LANES];
};

static bool prepare(hb_cl_chain_t *chain)
{
    const hb_sequence_t *sequence = chain->sequence;
    for (int i = 0; i < sequence->count; i++) {
        const hb_plan_t *plan = sequence->plans[i];
        if (!hb_cl_step_prepare(chain->context, &chain->steps[i], hb_kernel_get(sequence->kernels[i]), plan))
            return false;
        chain->result_sizes[i % 2] = HB_MAX(chain->result_sizes[i % 2], hb_layout_for(&plan->output).size);
        chain->temporary_size = HB_MAX(chain->temporary_size, chain->steps[i].list.temporary_size);
    }
    for (int i = 0; i < hb_cl_chain_lanes(chain); i++)
        if (!(chain->lanes[i].queue = hb_cl_queue(chain->context)))
            return false;
    return true;
}

hb_cl_chain_t *hb_cl_chain_open(hb_cl_context_t *context, const hb_sequence_t *sequence)
{
    hb_cl_chain_t *chain = hb_cl_calloc(context, sizeof *chain);
    if (!chain)
        return NULL;
    chain->context = context;
    chain->sequence = sequence;
    if (!prepare(chain))
        hb_cl_chain_close(&chain);
    return chain;
}

static const hb_kernel_t *describe(const hb_cl_context_t *context, const hb_sequence_t *sequence, int step,
                                   hb_launch_list_t *list)
{
    const hb_kernel_t *kernel = hb_kernel_get(sequence->kernels[step]);
    *list = (hb_launch_list_t){ 0 };
    kernel->opencl.describe(sequence->plans[step], &context->target, list);
    return kernel;
}

void hb_cl_chain_compile(hb_cl_context_t *context, const hb_sequence_t *sequence)
{
    /* Last first, so that it works beside a chain that is opening rather than waits for it. */
    hb_launch_list_t list;
    for (int i = sequence->count - 1; i >= 0; i--)
        hb_cl_program(context, describe(context, sequence, i, &list), list.options);
}

bool hb_cl_chain_is_compiled(hb_cl_context_t *context, const hb_sequence_t *sequence)
{
    hb_launch_list_t list;
    for (int i = 0; i < sequence->count; i++)
        if (!hb_cl_has_program(context, describe(context, sequence, i, &list), list.options))
            return false;
    return true;
}

int hb_cl_chain_lanes(const hb_cl_chain_t *chain)
{
    return chain->context->device->shares_memory ? SHARED_MEMORY_LANES : HB_CL_MAX_LANES;
}

static cl_mem ensure_buffer(hb_cl_context_t *context, cl_mem *buffer, size_t size)
{
    if (!*buffer)
        *buffer = hb_cl_buffer(context, CL_MEM_READ_WRITE, size, NULL);
    return *buffer;
}

/* Makes the output's own memory the picture that the last step writes. */
static cl_mem lend_output(hb_cl_context_t *context, lane_t *lane, hb_block_t *output, hb_layout_t *layout)
{
    size_t offset = 0;
    cl_mem buffer = hb_cl_block_unmap(context, lane->queue, output, &offset);
    for (int plane = 0; plane < HB_MAX_PLANES; plane++)
        layout->offset[plane] += offset;
    return buffer;
}

static bool enqueue_download(hb_cl_context_t *context, lane_t *lane, const hb_cl_picture_t *result, hb_block_t *output)
{
    const size_t size = result->layout.size - HB_PICTURE_OVERREAD;
    if (!HB_CL_CALL(context, clEnqueueReadBuffer, lane->queue, result->buffer, CL_FALSE, 0, size, output->data, 0, NULL,
                    &lane->done))
        return false;
    context->counters->downloads++;
    context->counters->download_bytes += (int64_t)size;
    return true;
}

static bool enqueue_input(hb_cl_context_t *context, lane_t *lane, const hb_buffer_t *input, hb_cl_picture_t *picture)
{
    if (hb_buffer_is_on_device(input)) {
        cl_mem source = hb_cl_acquire(context, lane->queue, input->block);
        return source && hb_cl_view(context, lane->queue, input, source, &lane->input, picture);
    }
    /* The input is sent even where memory is shared: a kernel may not read a buffer that is mapped for writing, and
     * the decoder, which may still predict from the picture, needs it to stay mapped. */
    const bool sent = hb_cl_upload(context, lane->queue, input, &lane->input);
    *picture = lane->input;
    return sent;
}

/* Everything from `input` to the result in `output`. */
static bool enqueue_steps(hb_cl_chain_t *chain, lane_t *lane, const hb_buffer_t *input, hb_block_t *output)
{
    hb_cl_context_t *context = chain->context;
    hb_cl_picture_t picture;
    if (!enqueue_input(context, lane, input, &picture))
        return false;
    if (chain->temporary_size && !ensure_buffer(context, &lane->temporary, chain->temporary_size))
        return false;

    const bool in_place = hb_cl_block_is_shared(context, output);
    for (int i = 0; i < chain->sequence->count; i++) {
        hb_cl_picture_t result = { .layout = hb_layout_for(&chain->sequence->plans[i]->output) };
        result.buffer = in_place && i == chain->sequence->count - 1
                            ? lend_output(context, lane, output, &result.layout)
                            : ensure_buffer(context, &lane->results[i % 2], chain->result_sizes[i % 2]);
        if (!result.buffer || !hb_cl_step_enqueue(context, &chain->steps[i], lane->queue, &picture, &result,
                                                  lane->temporary, lane->launched[i]))
            return false;
        picture = result;
    }
    if (hb_buffer_is_on_device(input) && !hb_cl_relinquish(context, lane->queue, input->block))
        return false;
    return in_place ? hb_cl_block_map(context, lane->queue, output, &lane->done)
                    : enqueue_download(context, lane, &picture, output);
}

bool hb_cl_chain_start(hb_cl_chain_t *chain, int index, const hb_buffer_t *input, hb_buffer_t *output)
{
    hb_cl_context_t *context = chain->context;
    lane_t *lane = &chain->lanes[index];
    if (context->retired || !enqueue_steps(chain, lane, input, output->block))
        return false;

    /* Mapping may have moved the block. */
    const hb_shape_t *shape = hb_sequence_output(chain->sequence);
    const hb_layout_t layout = hb_layout_for(shape);
    output->picture = hb_picture_at(shape, &layout, output->block->data);
    return HB_CL_CALL(context, clFlush, lane->queue);
}

static void release_events(lane_t *lane)
{
    for (int step = 0; step < HB_MAX_STEPS; step++)
        for (int launch = 0; launch < HB_MAX_LAUNCHES; launch++)
            hb_cl_release_event(&lane->launched[step][launch]);
    hb_cl_release_event(&lane->done);
}

bool hb_cl_chain_finish(hb_cl_chain_t *chain, int index)
{
    hb_cl_context_t *context = chain->context;
    lane_t *lane = &chain->lanes[index];
    if (!hb_cl_wait(context, lane->done))
        return false;

    /* A launch that did not complete has no times, so this also catches one that failed behind a good download. */
    int64_t ns[HB_MAX_STEPS] = { 0 };
    for (int i = 0; i < chain->sequence->count; i++)
        if (!hb_cl_step_time(context, &chain->steps[i], lane->launched[i], &ns[i]))
            return false;
    for (int i = 0; i < chain->sequence->count; i++) {
        hb_kernel_counter_t *counter = &context->counters->opencl[chain->sequence->kernels[i]];
        counter->frames++;
        counter->ns += ns[i];
    }
    release_events(lane);
    return true;
}

bool hb_cl_chain_drain(hb_cl_chain_t *chain, int index)
{
    lane_t *lane = &chain->lanes[index];
    const bool idle = HB_CL_CALL(chain->context, clFinish, lane->queue);
    release_events(lane);
    return idle;
}

void hb_cl_chain_close(hb_cl_chain_t **chain)
{
    hb_cl_chain_t *self = *chain;
    *chain = NULL;
    if (!self)
        return;
    for (lane_t *lane = self->lanes; lane < self->lanes + HB_CL_MAX_LANES; lane++) {
        hb_cl_release_buffer(&lane->input.buffer);
        hb_cl_release_buffer(&lane->results[0]);
        hb_cl_release_buffer(&lane->results[1]);
        hb_cl_release_buffer(&lane->temporary);
        if (lane->queue)
            clReleaseCommandQueue(lane->queue);
    }
    for (int i = 0; i < HB_MAX_STEPS; i++)
        hb_cl_step_clear(&self->steps[i]);
    free(self);
}
