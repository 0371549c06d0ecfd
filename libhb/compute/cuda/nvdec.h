/* NVIDIA's video decoder. All of a job's decoders share one CUDA context, and each has a stream of its own. */
#ifndef HB_COMPUTE_CUDA_NVDEC_H
#define HB_COMPUTE_CUDA_NVDEC_H

#include "libhb/compute/hardware.h"
#include "libhb/compute/probe/verdict.h"

extern const hb_hardware_class_t hb_nvdec;

/* How the driver starts in the probe program. `reason` is set unless it passes. */
hb_probe_outcome_t hb_nvdec_probe(hb_probe_options_t options, hb_error_t *reason);

#endif
