/* Host memory that the driver allocated and keeps mapped, which a device reaches without the CPU copying it.
 * A block from here has a handle. Thread-safe, for different blocks. */
#ifndef HB_COMPUTE_OPENCL_MEMORY_H
#define HB_COMPUTE_OPENCL_MEMORY_H

#include "libhb/buffer/buffer.h"
#include "libhb/compute/opencl/context.h"

/* For hb_cl_context_open(). */
void hb_cl_memory_init(hb_cl_context_t *context);

/* For any thread. */
bool hb_cl_block_allocate(hb_cl_context_t *context, hb_block_t *block);
void hb_cl_block_release(hb_cl_context_t *context, hb_block_t *block);

/* Released memory is kept, up to a limit, for the job's next pipeline. This is for hb_cl_context_close(). */
void hb_cl_free_idle_memory(hb_cl_context_t *context);

/* Whether kernels can write the block where it is. Then it has a buffer to itself, and unmapping copies nothing. */
bool hb_cl_block_is_shared(const hb_cl_context_t *context, const hb_block_t *block);

/* Lends a shared block to the commands that follow in `queue`, as the part of a buffer from `offset` on. block->data is
 * NULL until it is mapped again. Nobody else may be using it, which rules out a decoder's pictures. */
cl_mem hb_cl_block_unmap(hb_cl_context_t *context, cl_command_queue queue, hb_block_t *block, size_t *offset);

/* Sets block->data, perhaps to another address than before. It may be read once `done` is complete. */
bool hb_cl_block_map(hb_cl_context_t *context, cl_command_queue queue, hb_block_t *block, cl_event *done);

#endif
