/* What a job's chains share. Private to this folder. */
#ifndef HB_COMPUTE_PRIVATE_H
#define HB_COMPUTE_PRIVATE_H

#include "libhb/compute/bands.h"
#include "libhb/compute/compute.h"
#include "libhb/compute/hardware.h"
#include "libhb/compute/opencl/context.h"
#include "libhb/compute/sequence.h"

struct hb_compute {
    hb_allocator_t allocator; /* First, so that the allocator is its owner. */
    _Atomic hb_backend_t backend;
    hb_watch_t *watch;
    unsigned cpu_flags;
    char cpu_description[64];
    hb_bands_t *bands;
    hb_table_cache_t *tables;
    hb_counters_t counters;
    _Atomic int64_t expected_frames;

    hb_interrupt_t closing;
    atomic_bool prober_tried, has_verdicts;
    bool has_prober;
    pthread_t prober;

    /* For settings that insist on a device, or prefer one. */
    struct {
        hb_errand_t errand;
        int index;
        hb_interrupt_t *interrupt;
        hb_status_t status;
        hb_error_t error;
    } search;

    pthread_mutex_t start_lock;
    hb_cl_device_list_t *devices;               /* Holds the next two. */
    const hb_cl_device_t *_Atomic named_device; /* By the settings; may be NULL. */
    const hb_cl_device_t *device;               /* NULL until the automatic back end has chosen. */
    atomic_bool start_tried;
    hb_cl_context_t *_Atomic context; /* Set at most once. */

    /* Belong to spot_check.c. */
    atomic_bool checks_device, computes_wrongly;
    _Atomic uint64_t checked_sequence;

    hb_hw_decode_t hw_decode;
    hb_hardware_t *hardware;
    atomic_bool warm_up_tried;
    hb_errand_t warming;
    hb_sequence_t warm_sequence;
};

/* If the back end or `index` insists on a device, loads it and sets `device`; it also settles a mere preference. For
 * the OpenCL back end, it then starts the device. */
hb_status_t hb_compute_find_required_device(hb_compute_t *compute, int index, hb_interrupt_t *interrupt,
                                            hb_error_t *error);

/* Loads the automatic back end's device, or says why there is none. Only once. */
const hb_cl_device_t *hb_compute_find_gpu(hb_compute_t *compute);

/* Whether starting the device would wait for no trial of a driver. The first call has those made on another thread. */
bool hb_compute_has_verdicts(hb_compute_t *compute);

/* Whether decoders have moved to hardware, or are about to. */
bool hb_compute_expects_hardware(hb_compute_t *compute);

/* While software still decodes pictures of this shape, starts the device on another thread and compiles the steps for
 * what the hardware will give. Only the first call does anything. */
void hb_compute_warm_up(hb_compute_t *compute, const hb_shape_t *input, const hb_step_t *steps, int step_count);

/* Whether a chain should make itself ready for the device now. */
bool hb_compute_wants_device(hb_compute_t *compute);

/* The working device, or NULL. The first call may take a second. For a deputy. */
hb_cl_context_t *hb_compute_start_device(hb_compute_t *compute);

/* The same for any thread, but never starts it or waits. */
hb_cl_context_t *hb_compute_working_device(hb_compute_t *compute);

#endif
