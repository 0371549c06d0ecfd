/* What the library asks the probe program (libhb/probe), and what that answers.
 *
 *     downshift-probe list LIBRARY 0          an OpenCL driver's devices
 *     downshift-probe test LIBRARY ORDINAL    whether one of them computes what plain C does
 *     downshift-probe nvdec LIBRARY 0         whether NVIDIA's driver starts
 *
 * The answer is one hb_probe_report_t, written to HB_PROBE_FD. The two come from one build, so it has no other format.
 */
#ifndef HB_COMPUTE_PROBE_REPORT_H
#define HB_COMPUTE_PROBE_REPORT_H

#include "libhb/compute/opencl/driver.h"

#define HB_PROBE_PROGRAM "downshift-probe"
#define HB_PROBE_FD      3

/* Raise the number when the report, the self-test or verdict.c's record changes: stored verdicts then lapse. */
#define HB_PROBE_VERSION "2 " HB_VERSION

typedef enum hb_probe_outcome {
    /* The probe's own. */
    HB_PROBE_PASSED,
    HB_PROBE_ABSENT, /* No such library, or no device. */
    HB_PROBE_FAILED, /* A call returned an error. */
    HB_PROBE_WRONG,  /* Its pixels are not C's. */

    /* What became of a probe that gave no answer. */
    HB_PROBE_CRASHED,
    HB_PROBE_STOPPED, /* By the time limit, or for a reason unknown. */

    /* These say nothing about the driver. */
    HB_PROBE_NOT_RUN,
    HB_PROBE_CANCELED,
    HB_PROBE_PUT_OFF, /* Not run, as it was slow before: see hb_probe_options_t. */
} hb_probe_outcome_t;

typedef struct hb_probe_report {
    char version[32];
    hb_probe_outcome_t outcome;
    char reason[160];        /* Empty if it passed. */
    hb_cl_listing_t listing; /* For `list`. */
} hb_probe_report_t;

#endif
