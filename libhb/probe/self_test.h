/* Compares a device with plain C. */
#ifndef HB_PROBE_SELF_TEST_H
#define HB_PROBE_SELF_TEST_H

#include "libhb/compute/probe/report.h"

/* HB_PROBE_PASSED, HB_PROBE_WRONG, or HB_PROBE_FAILED after a warning in the log. */
hb_probe_outcome_t hb_self_test(const hb_cl_device_t *device);

#endif
