/* Compiled programs, kept between jobs in $XDG_CACHE_HOME/downshift/opencl. Nothing here can fail a job: a file that is
 * missing, damaged or stale is not found, and one that cannot be written is not kept. Thread-safe. */
#ifndef HB_COMPUTE_OPENCL_PROGRAM_STORE_H
#define HB_COMPUTE_OPENCL_PROGRAM_STORE_H

#include "libhb/compute/opencl/context.h"

/* A program that is built and ready, or NULL. */
cl_program hb_cl_load_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options);

void hb_cl_store_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options,
                         cl_program program);

#endif
