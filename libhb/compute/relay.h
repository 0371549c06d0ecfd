/* A chain's way to its device, through a deputy that makes all the calls (watch.h). It belongs to one thread at a time.
 *
 * It keeps a reference to every buffer that the device may touch, until the driver says that it has stopped. So the
 * chain can turn to the CPU at any moment without waiting, and no memory that a device may write is used again. */
#ifndef HB_COMPUTE_RELAY_H
#define HB_COMPUTE_RELAY_H

#include "libhb/compute/opencl/device_chain.h"

typedef struct hb_relay hb_relay_t;

void hb_flight_release(hb_cl_flight_t *flight);

/* Starts the job's device if need be, and compiles, in the background. NULL, with a warning, if it cannot. */
hb_relay_t *hb_relay_open(hb_compute_t *compute, const hb_sequence_t *sequence);

/* Sleeps until that is over. */
void hb_relay_await_opening(hb_relay_t *relay);

/* How many pictures it takes at once; 0 until it is ready, and once the device has failed. */
int hb_relay_lanes(const hb_relay_t *relay);

/* As hb_cl_chain_start(). A failure shows when the picture is finished. */
void hb_relay_start(hb_relay_t *relay, int lane, const hb_cl_flight_t *flight, const hb_past_t *past);

/* Sleeps until the oldest picture, which is in that lane, is in its output. False if it never will be. */
bool hb_relay_finish(hb_relay_t *relay, int lane);

/* Drops what is in flight. `release_sequence` is called when it no longer needs that: perhaps later, or never. */
void hb_relay_close(hb_relay_t *relay, void (*release_sequence)(void *opaque), void *opaque);

#endif
