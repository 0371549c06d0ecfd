#include "libhb/compute/relay.h"

#include "libhb/compute/private.h"

#include <stdlib.h>

typedef struct lane {
    hb_relay_t *relay;
    hb_cl_flight_t held; /* Zeros while the lane is idle. */
    hb_errand_t starting;
    atomic_bool is_finished;
} lane_t;

struct hb_relay {
    hb_compute_t *compute;
    const hb_sequence_t *sequence;
    hb_deputy_t *deputy;
    hb_errand_t opening, finishing, closing;
    int64_t opening_ticket;
    hb_cl_chain_t *_Atomic device; /* Set at most once. */

    lane_t lanes[HB_CL_MAX_LANES];
    lane_t *_Atomic wanted;
    bool has_started;
    hb_past_t past; /* Of the first picture, until that is finished. */

    /* The deputy's own: the lanes in flight, the oldest first. */
    lane_t *flying[HB_CL_MAX_LANES];
    int flying_count;

    void (*release_sequence)(void *opaque);
    void *opaque;
    struct hb_relay *next_lost;
};

/* Those whose buffers are left to a driver for good. */
static hb_relay_t *_Atomic lost_relays;

void hb_flight_release(hb_cl_flight_t *flight)
{
    hb_buffer_close(&flight->input);
    hb_buffer_close(&flight->output);
    hb_buffer_close(&flight->state);
}

static int index_of(const lane_t *lane)
{
    return (int)(lane - lane->relay->lanes);
}

static void open_device(void *opaque)
{
    hb_relay_t *self = opaque;
    hb_cl_context_t *context = hb_compute_start_device(self->compute);
    if (context)
        self->device = hb_cl_chain_open(context, self->sequence);
}

static bool finish_oldest(hb_relay_t *self)
{
    lane_t *lane = self->flying[0];
    if (!hb_cl_chain_finish(self->device, index_of(lane)))
        return false;
    self->flying_count--;
    for (int i = 0; i < self->flying_count; i++)
        self->flying[i] = self->flying[i + 1];
    hb_flight_release(&lane->held);
    hb_past_clear(&self->past);
    lane->is_finished = true;
    return true;
}

/* It also finishes what is ready, so that a chain whose device keeps up never has to wait for this thread. */
static void start_lane(void *opaque)
{
    lane_t *lane = opaque;
    hb_relay_t *self = lane->relay;
    self->flying[self->flying_count++] = lane;
    if (!hb_cl_chain_start(self->device, index_of(lane), &lane->held, &self->past))
        return;
    while (self->flying_count > 1 && hb_cl_chain_is_ready(self->device, index_of(self->flying[0])) &&
           finish_oldest(self))
        continue;
}

static void finish_wanted(void *opaque)
{
    hb_relay_t *self = opaque;
    if (!self->wanted->is_finished)
        finish_oldest(self);
}

static void close_device(void *opaque)
{
    hb_relay_t *self = opaque;
    bool has_stopped = true;
    for (int i = 0; i < self->flying_count; i++)
        has_stopped &= hb_cl_chain_drain(self->device, index_of(self->flying[i]));
    hb_cl_chain_t *device = self->device;
    hb_cl_chain_close(&device);
    self->release_sequence(self->opaque);
    if (!has_stopped) {
        self->next_lost = atomic_exchange(&lost_relays, self);
        return;
    }
    for (int i = 0; i < HB_CL_MAX_LANES; i++)
        hb_flight_release(&self->lanes[i].held);
    hb_past_clear(&self->past);
    free(self);
}

hb_relay_t *hb_relay_open(hb_compute_t *compute, const hb_sequence_t *sequence)
{
    hb_relay_t *self = calloc(1, sizeof *self);
    if (!self) {
        hb_cl_warn(compute->watch, NULL, "out of memory", NULL);
        return NULL;
    }
    if (!(self->deputy = hb_deputy_start(compute->watch, "OpenCL", "opencl"))) {
        free(self);
        return NULL;
    }
    self->compute = compute;
    self->sequence = sequence;
    self->opening = (hb_errand_t){ .run = open_device, .opaque = self };
    self->finishing = (hb_errand_t){ .run = finish_wanted, .opaque = self };
    self->closing = (hb_errand_t){ .run = close_device, .opaque = self };
    for (lane_t *lane = self->lanes; lane < self->lanes + HB_CL_MAX_LANES; lane++) {
        lane->relay = self;
        lane->starting = (hb_errand_t){ .run = start_lane, .opaque = lane };
    }
    self->opening_ticket = hb_deputy_post(self->deputy, &self->opening);
    return self;
}

void hb_relay_await_opening(hb_relay_t *relay)
{
    hb_deputy_await(relay->deputy, relay->opening_ticket, "compiling");
}

int hb_relay_lanes(const hb_relay_t *relay)
{
    return relay->device && hb_compute_working_device(relay->compute) ? hb_cl_chain_lanes(relay->device) : 0;
}

void hb_relay_start(hb_relay_t *relay, int lane, const hb_cl_flight_t *flight, const hb_past_t *past)
{
    if (!relay->has_started)
        relay->past = hb_past_ref(past);
    relay->has_started = true;
    relay->lanes[lane].held = (hb_cl_flight_t){
        .input = hb_buffer_ref(flight->input),
        .output = hb_buffer_ref(flight->output),
        .state = flight->state ? hb_buffer_ref(flight->state) : NULL,
    };
    relay->lanes[lane].is_finished = false;
    hb_deputy_post(relay->deputy, &relay->lanes[lane].starting);
}

bool hb_relay_finish(hb_relay_t *relay, int lane)
{
    if (!relay->lanes[lane].is_finished) {
        relay->wanted = &relay->lanes[lane];
        hb_deputy_run(relay->deputy, &relay->finishing, "a picture");
    }
    return relay->lanes[lane].is_finished;
}

void hb_relay_close(hb_relay_t *relay, void (*release_sequence)(void *opaque), void *opaque)
{
    hb_deputy_t *deputy = relay->deputy;
    const bool is_opening = !relay->device;
    relay->release_sequence = release_sequence;
    relay->opaque = opaque;
    const int64_t ticket = hb_deputy_post(deputy, &relay->closing);
    /* With a device, so that the memory is back before the next pipeline asks for its own. */
    if (!is_opening)
        hb_deputy_await(deputy, ticket, "its last commands");
    hb_deputy_dismiss(&deputy);
}
