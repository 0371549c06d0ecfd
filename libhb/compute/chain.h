/* A chain wraps a series of kernels, planned for one input shape. It picks the back end for each picture, keeps the
 * pictures on the device from the first kernel to the last, and redoes on the CPU whatever a failing device leaves.
 * A chain belongs to one thread at a time. */
#ifndef HB_COMPUTE_CHAIN_H
#define HB_COMPUTE_CHAIN_H

#include "libhb/compute/compute.h"
#include "libhb/compute/sequence.h"

typedef struct hb_chain hb_chain_t;

/* `steps`, 1 to HB_MAX_STEPS of them, are copied. */
hb_status_t hb_chain_open(hb_compute_t *compute, const hb_shape_t *input, const hb_step_t *steps, int step_count,
                          hb_chain_t **chain, hb_error_t *error);

/* Makes a new chain carry on from one that has nothing pending, as if it had seen that one's pictures itself. Earlier
 * pictures are forgotten if they differ in more than their layout, which changes where another decoder takes over. */
hb_status_t hb_chain_succeed(hb_chain_t *chain, hb_chain_t *previous, hb_error_t *error);

/* Starts on a picture; the chain must not be full. Consumes `input` whatever the outcome. */
hb_status_t hb_chain_submit(hb_chain_t *chain, hb_buffer_t *input, hb_error_t *error);

/* Pictures submitted and not yet collected. */
int hb_chain_pending(const hb_chain_t *chain);

/* Whether one must be collected before the next is submitted. */
bool hb_chain_is_full(const hb_chain_t *chain);

/* Does the oldest pending picture, or sleeps until it is done. The output has its input's properties, and may outlive
 * the chain. */
hb_status_t hb_chain_collect(hb_chain_t *chain, hb_buffer_t **output, hb_error_t *error);

/* Drops whatever is pending. */
void hb_chain_close(hb_chain_t **chain);

#endif
