#include "libhb/compute/chain.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/compute/cpu_chain.h"
#include "libhb/compute/opencl/device_chain.h"
#include "libhb/compute/opencl/import.h"
#include "libhb/compute/private.h"

#include <assert.h>
#include <stdlib.h>

/* Once hardware decodes, software's last pictures are not worth compiling for. If they keep coming, they are. */
#define PICTURES_TO_OUTLAST 48

typedef struct flight {
    hb_buffer_t *input; /* Kept only while the device has the picture, for the CPU to redo it from. */
    hb_buffer_t *output;
} flight_t;

struct hb_chain {
    hb_compute_t *compute;
    hb_sequence_t sequence;
    hb_pool_t *outputs;
    hb_cpu_chain_t cpu;

    bool device_asked_for, has_preparer;
    int pictures_outlasted;
    pthread_t preparer;
    hb_cl_chain_t *_Atomic device; /* Set at most once, perhaps by the preparer. */

    /* A ring; a flight's index is its lane on the device. */
    flight_t flights[HB_CL_MAX_LANES];
    int ring_size, oldest, pending;
};

static void *prepare_device(void *argument)
{
    hb_chain_t *chain = argument;
    hb_cl_context_t *context = hb_compute_start_device(chain->compute);
    if (context)
        chain->device = hb_cl_chain_open(context, &chain->sequence);
    return NULL;
}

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
    if (chain->device_asked_for || !wants_device(chain, input))
        return;
    chain->device_asked_for = true;
    hb_cl_context_t *context = hb_compute_working_device(chain->compute);
    if (chain->compute->backend == HB_BACKEND_OPENCL ||
        (context && hb_cl_chain_is_compiled(context, &chain->sequence))) {
        prepare_device(chain);
        return;
    }

    hb_error_t error;
    chain->has_preparer = hb_thread_start(&chain->preparer, "opencl-start", prepare_device, chain, &error) == HB_OK;
    if (!chain->has_preparer)
        hb_log(HB_LOG_VERBOSE, "%s", error.message);
}

static hb_cl_chain_t *working_device(const hb_chain_t *chain)
{
    return hb_compute_working_device(chain->compute) ? chain->device : NULL;
}

static hb_status_t get_output(hb_chain_t *chain, flight_t *flight, hb_error_t *error)
{
    HB_TRY(hb_pool_get_picture(chain->outputs, hb_sequence_output(&chain->sequence), &flight->output, error));
    hb_buffer_copy_properties(flight->output, flight->input);
    return HB_OK;
}

static hb_status_t run_on_cpu(hb_chain_t *chain, flight_t *flight, hb_error_t *error)
{
    hb_status_t status = hb_compute_fetch(chain->compute, &flight->input, error);
    if (status == HB_OK)
        status = get_output(chain, flight, error);
    if (status == HB_OK)
        status = hb_cpu_chain_run(&chain->cpu, &flight->input->picture, &flight->output->picture, error);
    if (status != HB_OK)
        hb_buffer_close(&flight->output);
    hb_buffer_close(&flight->input);
    return status;
}

/* Takes a picture back from the device, and drops its output. If the driver cannot say that it has stopped, it may yet
 * read the one buffer and write the other, so both are left to it for good. */
static void recall(hb_chain_t *chain, int lane)
{
    flight_t *flight = &chain->flights[lane];
    if (hb_cl_chain_drain(chain->device, lane)) {
        hb_buffer_close(&flight->output);
    } else {
        hb_buffer_ref(flight->input);
        flight->output = NULL;
    }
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
    self->outputs = hb_pool_create(&compute->allocator);
    if (!self->outputs || !hb_sequence_plan(&self->sequence, input, steps, step_count, compute->tables)) {
        hb_chain_close(&self);
        return hb_fail_memory(error);
    }
    if (compute->backend == HB_BACKEND_AUTO && hb_compute_expects_hardware(compute))
        hb_compute_warm_up(compute, input, steps, step_count);
    *chain = self;
    return HB_OK;
}

static hb_status_t start(hb_chain_t *chain, hb_cl_chain_t *device, int lane, hb_error_t *error)
{
    flight_t *flight = &chain->flights[lane];
    if (device) {
        hb_cpu_chain_release(&chain->cpu);
        if (hb_buffer_is_on_device(flight->input) &&
            !hb_cl_can_import(chain->compute->context, chain->compute->hardware))
            HB_TRY(hb_compute_fetch(chain->compute, &flight->input, error));
        HB_TRY(get_output(chain, flight, error));
        if (hb_cl_chain_start(device, lane, flight->input, flight->output))
            return HB_OK;
        recall(chain, lane);
    }
    return run_on_cpu(chain, flight, error);
}

hb_status_t hb_chain_submit(hb_chain_t *chain, hb_buffer_t *input, hb_error_t *error)
{
    assert(chain->pending < chain->ring_size &&
           hb_shape_equal(&input->picture.shape, &chain->sequence.plans[0]->input));
    ask_for_device(chain, input);

    hb_cl_chain_t *device = working_device(chain);
    if (chain->pending == 0) {
        chain->ring_size = device ? hb_cl_chain_lanes(device) : 1;
        chain->oldest = 0;
    }

    const int lane = (chain->oldest + chain->pending) % chain->ring_size;
    chain->flights[lane].input = input;
    const hb_status_t status = start(chain, device, lane, error);
    if (status == HB_OK)
        chain->pending++;
    else
        hb_buffer_close(&chain->flights[lane].input);
    return status;
}

int hb_chain_pending(const hb_chain_t *chain)
{
    return chain->pending;
}

bool hb_chain_is_full(const hb_chain_t *chain)
{
    /* The CPU takes one picture at a time: it uses every core on each, and more would only hold memory. */
    return chain->pending >= (working_device(chain) ? chain->ring_size : 1);
}

hb_status_t hb_chain_collect(hb_chain_t *chain, hb_buffer_t **output, hb_error_t *error)
{
    assert(chain->pending > 0);
    const int lane = chain->oldest;
    flight_t *flight = &chain->flights[lane];
    chain->oldest = (lane + 1) % chain->ring_size;
    chain->pending--;

    if (flight->input && !hb_cl_chain_finish(chain->device, lane)) {
        recall(chain, lane);
        HB_TRY(run_on_cpu(chain, flight, error));
    }
    hb_buffer_close(&flight->input);
    *output = flight->output;
    flight->output = NULL;
    return HB_OK;
}

void hb_chain_close(hb_chain_t **chain)
{
    hb_chain_t *self = *chain;
    *chain = NULL;
    if (!self)
        return;
    if (self->has_preparer)
        pthread_join(self->preparer, NULL);

    for (int lane = 0; lane < HB_CL_MAX_LANES; lane++) {
        flight_t *flight = &self->flights[lane];
        if (flight->input)
            recall(self, lane);
        hb_buffer_close(&flight->input);
        hb_buffer_close(&flight->output);
    }
    hb_cl_chain_t *device = self->device;
    hb_cl_chain_close(&device);
    hb_cpu_chain_release(&self->cpu);
    hb_pool_close(&self->outputs);
    hb_sequence_clear(&self->sequence);
    free(self);
}
