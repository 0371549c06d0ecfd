/* Lets kernels read a hardware decoder's pictures where they are, through cl_khr_external_memory. Thread-safe. */
#ifndef HB_COMPUTE_OPENCL_IMPORT_H
#define HB_COMPUTE_OPENCL_IMPORT_H

#include "libhb/compute/hardware.h"
#include "libhb/compute/opencl/context.h"

/* False if the driver does not say. */
bool hb_cl_device_uuid(const hb_cl_device_t *device, uint8_t uuid[HB_UUID_SIZE]);

/* For hb_cl_context_open(). */
void hb_cl_import_init(hb_cl_context_t *context);

/* Whether it works between these two, which no specification promises. The first call tests it; a test that fails
 * retires nothing. The hardware must have started. For any thread. */
bool hb_cl_can_import(hb_cl_context_t *context, hb_hardware_t *hardware);

/* Hands a block on the device to the commands that follow in `queue`, and takes it back. The buffer is the block's. */
cl_mem hb_cl_acquire(hb_cl_context_t *context, cl_command_queue queue, const hb_block_t *block);
bool hb_cl_relinquish(hb_cl_context_t *context, cl_command_queue queue, const hb_block_t *block);

#endif
