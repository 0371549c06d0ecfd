/* Compares a device's first pictures with the CPU's.
 *
 * The probe's self-test cannot cover what a job will run: each format, radius and tap count compiles another program.
 * So the CPU repeats a sequence's first picture, and if that has no detail, the first that has. Once one such has
 * matched, the job's other chains for that sequence are spared. */
#ifndef HB_COMPUTE_SPOT_CHECK_H
#define HB_COMPUTE_SPOT_CHECK_H

#include "libhb/compute/opencl/device_chain.h"

/* A chain's own. Starts as zeros. */
typedef struct hb_spot_check {
    bool has_begun, is_over;
} hb_spot_check_t;

/* For each finished flight, with the past that it started from. False if its output is wrong: the device is then
 * retired. */
bool hb_spot_check(hb_spot_check_t *self, hb_compute_t *compute, const hb_sequence_t *sequence,
                   const hb_cl_flight_t *flight, const hb_past_t *past);

#endif
