#include "libhb/compute/chain.h"

#include "libhb/compute/cpu_chain.h"
#include "libhb/compute/opencl/import.h"
#include "libhb/compute/private.h"
#include "libhb/compute/relay.h"
#include "libhb/compute/spot_check.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Once hardware decodes, software's last pictures are not worth compiling for. If they keep coming, they are. */
#define PICTURES_TO_OUTLAST 48

/* The CPU does its pictures as they are collected, since each may depend on one that a failing device still has. */
typedef struct flight {
    hb_cl_flight_t buffers;
    bool on_device;
} flight_t;

struct hb_chain {
    hb_compute_t *compute;
    hb_sequence_t sequence;
    hb_pool_t *outputs, *states;
    hb_past_t past; /* Of the oldest flight. */
    hb_cpu_chain_t cpu;

    bool device_asked_for;
    int pictures_outlasted;
    hb_relay_t *relay;
    hb_spot_check_t check;

    /* A ring; a flight's index is its lane on the device. */
    flight_t flights[HB_CL_MAX_LANES];
    int ring_size, oldest, pending;
};

static bool wants_device(hb_chain_t *chain, const hb_buffer_t *input)
{
    hb_compute_t *compute = chain->compute;
    if (compute->backend != HB_BACKEND_AUTO || !hb_compute_expects_hardware(compute))
        return hb_compute_wants_device(compute);
    if (hb_buffer_is_on_device(input))
        return hb_compute_working_device(compute) != NULL || !compute->start_tried;
    chain->pictures_outlasted += compute->hardware->state == HB_HARDWARE_READY;
    return chain->pictures_outlasted > PICTURES_TO_OUTLAST && hb_compute_wants_device(compute);
}

/* The automatic back end keeps the CPU at work while a thread loads the driver and compiles. */
static void ask_for_device(hb_chain_t *chain, const hb_buffer_t *input)
{
    if (chain->device_asked_for || !wants_device(chain, input) || !hb_compute_has_verdicts(chain->compute))
        return;
    chain->device_asked_for = true;
    hb_cl_context_t *context = hb_compute_working_device(chain->compute);
    const bool is_quick = context && hb_cl_chain_is_compiled(context, &chain->sequence);
    chain->relay = hb_relay_open(chain->compute, &chain->sequence);
    if (chain->relay && (is_quick || chain->compute->backend == HB_BACKEND_OPENCL))
        hb_relay_await_opening(chain->relay);
}

/* 0 without a working device. */
static int device_lanes(const hb_chain_t *chain)
{
    return chain->relay ? hb_relay_lanes(chain->relay) : 0;
}

static hb_status_t get_output(hb_chain_t *chain, hb_cl_flight_t *buffers, hb_error_t *error)
{
    HB_TRY(hb_pool_get_picture(chain->outputs, hb_sequence_output(&chain->sequence), &buffers->output, error));
    hb_buffer_copy_properties(buffers->output, buffers->input);
    return HB_OK;
}

static hb_status_t get_state(hb_chain_t *chain, hb_buffer_t **state, hb_error_t *error)
{
    const size_t size = chain->sequence.state_size;
    return size > 0 ? hb_pool_get(chain->states, size, state, error) : HB_OK;
}

static hb_status_t fetch_inputs(hb_chain_t *chain, hb_cl_flight_t *buffers, hb_error_t *error)
{
    HB_TRY(hb_compute_fetch(chain->compute, &buffers->input, error));
    hb_past_begin(&chain->past, buffers->input);
    return hb_past_fetch(&chain->past, chain->compute, error);
}

static hb_status_t run_on_cpu(hb_chain_t *chain, hb_cl_flight_t *buffers, hb_error_t *error)
{
    HB_TRY(fetch_inputs(chain, buffers, error));
    HB_TRY(get_output(chain, buffers, error));
    return hb_cpu_chain_run(&chain->cpu, &buffers->input->picture, &chain->past, &buffers->output->picture, error);
}

static hb_status_t prepare(hb_chain_t *chain, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                           hb_error_t *error)
{
    chain->outputs = hb_pool_create(&chain->compute->allocator);
    chain->states = hb_pool_create(&chain->compute->allocator);
    if (!chain->outputs || !chain->states ||
        !hb_sequence_plan(&chain->sequence, input, steps, step_count, chain->compute->tables))
        return hb_fail_memory(error);

    chain->past.earlier_count = chain->sequence.plans[0]->earlier_count;
    HB_TRY(get_state(chain, &chain->past.state, error));
    if (chain->past.state)
        memset(chain->past.state->block->data, 0, chain->sequence.state_size);
    return HB_OK;
}

hb_status_t hb_chain_open(hb_compute_t *compute, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                          hb_chain_t **chain, hb_error_t *error)
{
    assert(step_count >= 1 && step_count <= HB_MAX_STEPS);
    hb_chain_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->compute = compute;
    self->cpu = (hb_cpu_chain_t){
        .sequence = &self->sequence,
        .bands = compute->bands,
        .counters = &compute->counters,
        .cpu_flags = compute->cpu_flags,
    };
    self->ring_size = 1;
    const hb_status_t status = prepare(self, input, steps, step_count, error);
    if (status != HB_OK) {
        hb_chain_close(&self);
        return status;
    }
    if (compute->backend == HB_BACKEND_AUTO && hb_compute_expects_hardware(compute))
        hb_compute_warm_up(compute, input, steps, step_count);
    *chain = self;
    return HB_OK;
}

hb_status_t hb_chain_succeed(hb_chain_t *chain, hb_chain_t *previous, hb_error_t *error)
{
    assert(chain->pending == 0 && previous->pending == 0);
    return hb_past_inherit(&chain->past, &chain->sequence.plans[0]->input, &previous->past, chain->compute, error);
}

static hb_status_t start_on_device(hb_chain_t *chain, int lane, hb_error_t *error)
{
    flight_t *flight = &chain->flights[lane];
    hb_cl_flight_t *buffers = &flight->buffers;
    hb_cpu_chain_release(&chain->cpu);
    if (hb_buffer_is_on_device(buffers->input) && !hb_cl_can_import(chain->compute->context, chain->compute->hardware))
        HB_TRY(fetch_inputs(chain, buffers, error));
    hb_past_begin(&chain->past, buffers->input);
    HB_TRY(get_output(chain, buffers, error));
    HB_TRY(get_state(chain, &buffers->state, error));
    flight->on_device = true;
    hb_relay_start(chain->relay, lane, buffers, &chain->past);
    return HB_OK;
}

hb_status_t hb_chain_submit(hb_chain_t *chain, hb_buffer_t *input, hb_error_t *error)
{
    assert(chain->pending < chain->ring_size &&
           hb_shape_equal(&input->picture.shape, &chain->sequence.plans[0]->input));
    ask_for_device(chain, input);

    const int lanes = device_lanes(chain);
    if (chain->pending == 0) {
        chain->ring_size = HB_MAX(lanes, 1);
        chain->oldest = 0;
    }

    const int lane = (chain->oldest + chain->pending) % chain->ring_size;
    chain->flights[lane].buffers.input = input;
    const hb_status_t status = lanes > 0 ? start_on_device(chain, lane, error) : HB_OK;
    if (status == HB_OK)
        chain->pending++;
    else
        hb_flight_release(&chain->flights[lane].buffers);
    return status;
}

int hb_chain_pending(const hb_chain_t *chain)
{
    return chain->pending;
}

bool hb_chain_is_full(const hb_chain_t *chain)
{
    /* The CPU takes one picture at a time: it uses every core on each, and more would only hold memory. */
    return chain->pending >= (device_lanes(chain) > 0 ? chain->ring_size : 1);
}

static bool finish_on_device(hb_chain_t *chain, int lane)
{
    return hb_relay_finish(chain->relay, lane) &&
           hb_spot_check(&chain->check, chain->compute, &chain->sequence, &chain->flights[lane].buffers, &chain->past);
}

hb_status_t hb_chain_collect(hb_chain_t *chain, hb_buffer_t **output, hb_error_t *error)
{
    assert(chain->pending > 0);
    const int lane = chain->oldest;
    flight_t *flight = &chain->flights[lane];
    chain->oldest = (lane + 1) % chain->ring_size;
    chain->pending--;

    if (flight->on_device && !finish_on_device(chain, lane)) {
        /* The device may yet write to these. */
        hb_buffer_close(&flight->buffers.output);
        hb_buffer_close(&flight->buffers.state);
        flight->on_device = false;
    }
    const hb_status_t status = flight->on_device ? HB_OK : run_on_cpu(chain, &flight->buffers, error);
    flight->on_device = false;
    if (status == HB_OK) {
        hb_past_add(&chain->past, flight->buffers.input);
        if (flight->buffers.state) {
            hb_buffer_close(&chain->past.state);
            chain->past.state = hb_buffer_ref(flight->buffers.state);
        }
        *output = hb_buffer_ref(flight->buffers.output);
    }
    hb_flight_release(&flight->buffers);
    return status;
}

static void free_chain(void *opaque)
{
    hb_chain_t *self = opaque;
    hb_sequence_clear(&self->sequence);
    free(self);
}

void hb_chain_close(hb_chain_t **chain)
{
    hb_chain_t *self = *chain;
    *chain = NULL;
    if (!self)
        return;
    for (int lane = 0; lane < HB_CL_MAX_LANES; lane++)
        hb_flight_release(&self->flights[lane].buffers);
    hb_past_clear(&self->past);
    hb_cpu_chain_release(&self->cpu);
    hb_pool_close(&self->outputs);
    hb_pool_close(&self->states);
    if (self->relay)
        hb_relay_close(self->relay, free_chain, self);
    else
        free_chain(self);
}
