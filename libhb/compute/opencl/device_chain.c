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
    const hb_block_t *acquired; /* Imported memory that the queue has yet to give back. */
    cl_mem slots[HB_MAX_SLOTS]; /* Like the temporary, they are made when first needed. */
    cl_mem temporary;
    cl_event launched[HB_MAX_STEPS][HB_MAX_LAUNCHES];
    cl_event done;
} lane_t;

struct hb_cl_chain {
    hb_cl_context_t *context;
    const hb_sequence_t *sequence;
    hb_cl_step_t steps[HB_MAX_STEPS];
    size_t slot_sizes[HB_MAX_SLOTS], temporary_size;
    lane_t lanes[HB_CL_MAX_LANES];

    bool has_past;
    hb_cl_ring_t earlier;
    cl_mem state;
    cl_event turns[HB_MAX_STEPS]; /* For a step that uses those two: when the latest picture is done with them. */
};

static bool prepare(hb_cl_chain_t *chain)
{
    const hb_sequence_t *sequence = chain->sequence;
    for (int i = 0; i < sequence->count; i++) {
        const hb_plan_t *plan = sequence->plans[i];
        if (!hb_cl_step_prepare(chain->context, &chain->steps[i], hb_kernel_get(sequence->kernels[i]), plan))
            return false;
        chain->temporary_size = HB_MAX(chain->temporary_size, chain->steps[i].list.temporary_size);
    }
    hb_sequence_slot_sizes(sequence, sequence->count, chain->slot_sizes);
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
        lane->acquired = source ? input->block : NULL;
        return source && hb_cl_view(context, lane->queue, input, source, &lane->input, picture);
    }
    /* The input is sent even where memory is shared: a kernel may not read a buffer that is mapped for writing, and
     * the decoder, which may still predict from the picture, needs it to stay mapped. */
    const bool sent = hb_cl_upload(context, lane->queue, input, &lane->input);
    *picture = lane->input;
    return sent;
}

static bool release_input(hb_cl_context_t *context, lane_t *lane)
{
    const hb_block_t *block = lane->acquired;
    lane->acquired = NULL;
    return !block || hb_cl_relinquish(context, lane->queue, block);
}

static bool send_earlier(hb_cl_chain_t *chain, lane_t *lane, const hb_past_t *past)
{
    hb_cl_context_t *context = chain->context;
    hb_cl_ring_t *ring = &chain->earlier;
    ring->count = past->earlier_count;
    ring->picture.layout = hb_layout_for(&chain->sequence->plans[0]->input);
    if (!ensure_buffer(context, &ring->picture.buffer, ring->count * ring->picture.layout.size))
        return false;
    for (int i = ring->count - 1; i >= 0; i--) {
        hb_cl_picture_t picture;
        if (!enqueue_input(context, lane, past->earlier[i], &picture) ||
            !hb_cl_step_keep(context, &chain->steps[0], lane->queue, &picture, ring, NULL) ||
            !release_input(context, lane))
            return false;
    }
    return true;
}

static bool send_past(hb_cl_chain_t *chain, lane_t *lane, const hb_past_t *past)
{
    chain->has_past = true;
    if (past->earlier_count > 0 && !send_earlier(chain, lane, past))
        return false;
    const size_t size = chain->sequence->state_size;
    return size == 0 || (ensure_buffer(chain->context, &chain->state, size) &&
                         HB_CL_CALL(chain->context, clEnqueueWriteBuffer, lane->queue, chain->state, CL_FALSE, 0, size,
                                    past->state->block->data, 0, NULL, NULL));
}

/* What the next picture needs of this one's step, and the end of its turn. */
static bool enqueue_legacy(hb_cl_chain_t *chain, lane_t *lane, int step, const hb_cl_picture_t *src, hb_buffer_t *state)
{
    const hb_plan_t *plan = chain->sequence->plans[step];
    cl_event *turn = &chain->turns[step];
    if (plan->earlier_count > 0) {
        hb_cl_release_event(chain->context, turn);
        if (!hb_cl_step_keep(chain->context, &chain->steps[step], lane->queue, src, &chain->earlier, turn))
            return false;
    }
    if (plan->state_size == 0)
        return true;
    hb_cl_release_event(chain->context, turn);
    return HB_CL_CALL(chain->context, clEnqueueReadBuffer, lane->queue, chain->state, CL_FALSE, 0, plan->state_size,
                      state->block->data, 0, NULL, turn);
}

/* Everything from the flight's input to the result in its output. */
static bool enqueue_steps(hb_cl_chain_t *chain, lane_t *lane, const hb_cl_flight_t *flight)
{
    hb_cl_context_t *context = chain->context;
    const hb_sequence_t *sequence = chain->sequence;
    hb_cl_picture_t pictures[HB_MAX_STEPS + 1];
    if (!enqueue_input(context, lane, flight->input, &pictures[0]))
        return false;
    if (chain->temporary_size && !ensure_buffer(context, &lane->temporary, chain->temporary_size))
        return false;

    hb_block_t *output = flight->output->block;
    const bool in_place = hb_cl_block_is_shared(context, output);
    for (int i = 0; i < sequence->count; i++) {
        const int slot = sequence->slots[i];
        hb_cl_picture_t *result = &pictures[i + 1];
        result->layout = hb_layout_for(&sequence->plans[i]->output);
        result->buffer = in_place && i == sequence->count - 1
                             ? lend_output(context, lane, output, &result->layout)
                             : ensure_buffer(context, &lane->slots[slot], chain->slot_sizes[slot]);
        const hb_cl_operands_t operands = {
            .src = pictures[i],
            .second = pictures[sequence->seconds[i]],
            .dst = *result,
            .earlier = chain->earlier,
            .temporary = lane->temporary,
            .state = chain->state,
            .after = chain->turns[i],
        };
        if (!result->buffer ||
            !hb_cl_step_enqueue(context, &chain->steps[i], lane->queue, &operands, lane->launched[i]) ||
            !enqueue_legacy(chain, lane, i, &pictures[i], flight->state))
            return false;
    }
    if (!release_input(context, lane))
        return false;
    return in_place ? hb_cl_block_map(context, lane->queue, output, &lane->done)
                    : enqueue_download(context, lane, &pictures[sequence->count], output);
}

bool hb_cl_chain_start(hb_cl_chain_t *chain, int index, const hb_cl_flight_t *flight, const hb_past_t *past)
{
    hb_cl_context_t *context = chain->context;
    lane_t *lane = &chain->lanes[index];
    if (hb_cl_is_retired(context) || (!chain->has_past && !send_past(chain, lane, past)) ||
        !enqueue_steps(chain, lane, flight)) {
        release_input(context, lane);
        return false;
    }

    /* Mapping may have moved the block. */
    const hb_shape_t *shape = hb_sequence_output(chain->sequence);
    const hb_layout_t layout = hb_layout_for(shape);
    flight->output->picture = hb_picture_at(shape, &layout, flight->output->block->data);
    return HB_CL_CALL(context, clFlush, lane->queue);
}

static void release_events(hb_cl_context_t *context, lane_t *lane)
{
    for (int step = 0; step < HB_MAX_STEPS; step++)
        for (int launch = 0; launch < HB_MAX_LAUNCHES; launch++)
            hb_cl_release_event(context, &lane->launched[step][launch]);
    hb_cl_release_event(context, &lane->done);
}

bool hb_cl_chain_is_ready(hb_cl_chain_t *chain, int index)
{
    return hb_cl_is_complete(chain->context, chain->lanes[index].done);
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
    release_events(chain->context, lane);
    return true;
}

bool hb_cl_chain_drain(hb_cl_chain_t *chain, int index)
{
    lane_t *lane = &chain->lanes[index];
    const bool idle = HB_CL_CALL(chain->context, clFinish, lane->queue);
    release_events(chain->context, lane);
    return idle;
}

void hb_cl_chain_close(hb_cl_chain_t **chain)
{
    hb_cl_chain_t *self = *chain;
    *chain = NULL;
    if (!self)
        return;
    hb_cl_context_t *context = self->context;
    for (lane_t *lane = self->lanes; lane < self->lanes + HB_CL_MAX_LANES; lane++) {
        hb_cl_release_buffer(context, &lane->input.buffer);
        for (int slot = 0; slot < HB_MAX_SLOTS; slot++)
            hb_cl_release_buffer(context, &lane->slots[slot]);
        hb_cl_release_buffer(context, &lane->temporary);
        if (lane->queue)
            HB_CL_CALL(context, clReleaseCommandQueue, lane->queue);
    }
    for (int i = 0; i < HB_MAX_STEPS; i++) {
        hb_cl_step_clear(context, &self->steps[i]);
        hb_cl_release_event(context, &self->turns[i]);
    }
    hb_cl_release_buffer(context, &self->earlier.picture.buffer);
    hb_cl_release_buffer(context, &self->state);
    free(self);
}
