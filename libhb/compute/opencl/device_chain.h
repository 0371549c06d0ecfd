/* Runs a sequence on a device, several pictures at once. It belongs to one thread at a time.
 *
 * A picture in flight has a lane: a queue and device memory of its own. So one picture's transfers overlap another's
 * kernels, and no queue waits for another, except at a step that depends on the pictures before: what it keeps of
 * them stays on the device, and the lanes take turns at it. */
#ifndef HB_COMPUTE_OPENCL_DEVICE_CHAIN_H
#define HB_COMPUTE_OPENCL_DEVICE_CHAIN_H

#include "libhb/buffer/buffer.h"
#include "libhb/compute/opencl/context.h"
#include "libhb/compute/past.h"
#include "libhb/compute/sequence.h"

#define HB_CL_MAX_LANES 4

typedef struct hb_cl_chain hb_cl_chain_t;

typedef struct hb_cl_flight {
    hb_buffer_t *input;  /* May be on the device if hb_cl_can_import(). */
    hb_buffer_t *output; /* Has a block of hb_layout_for() the sequence's output. */
    hb_buffer_t *state;  /* Gets a copy of the state that the picture leaves, if the sequence has one. */
} hb_cl_flight_t;

/* Compiles what the job has not compiled yet. `sequence` must outlive the chain. */
hb_cl_chain_t *hb_cl_chain_open(hb_cl_context_t *context, const hb_sequence_t *sequence);

/* Compiles ahead of a chain; and tells, without waiting, whether opening one would compile nothing. Thread-safe,
 * and the second is for any thread. */
void hb_cl_chain_compile(hb_cl_context_t *context, const hb_sequence_t *sequence);
bool hb_cl_chain_is_compiled(hb_cl_context_t *context, const hb_sequence_t *sequence);

/* For any thread. */
int hb_cl_chain_lanes(const hb_cl_chain_t *chain);

/* Starts a picture in the lane of that index, which is idle. The chain's first picture is sent with its `past`; later
 * ones follow on from it. The buffers are the device's until hb_cl_chain_finish() succeeds or hb_cl_chain_drain() does,
 * whatever this returns. */
bool hb_cl_chain_start(hb_cl_chain_t *chain, int index, const hb_cl_flight_t *flight, const hb_past_t *past);

/* Whether hb_cl_chain_finish() would not sleep. */
bool hb_cl_chain_is_ready(hb_cl_chain_t *chain, int index);

/* Sleeps until the lane's picture is in its output. */
bool hb_cl_chain_finish(hb_cl_chain_t *chain, int index);

/* Waits for whatever the lane was given, after a failure too. False if the driver cannot say that it has stopped. */
bool hb_cl_chain_drain(hb_cl_chain_t *chain, int index);

/* Every lane must be finished or drained. */
void hb_cl_chain_close(hb_cl_chain_t **chain);

#endif
