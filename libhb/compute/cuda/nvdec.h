/* NVIDIA's video decoder. All of a job's decoders share one CUDA context, and each has a stream of its own. */
#ifndef HB_COMPUTE_CUDA_NVDEC_H
#define HB_COMPUTE_CUDA_NVDEC_H

#include "libhb/compute/hardware.h"

extern const hb_hardware_class_t hb_nvdec;

#endif
