/* Pools of picture memory. Every function is thread-safe. */
#ifndef HB_BUFFER_POOL_H
#define HB_BUFFER_POOL_H

#include "libhb/buffer/buffer.h"

#include <handbrake/status.h>

/* Where a pool's memory comes from. Called from any thread; must outlive the pool and all its buffers. */
typedef struct hb_allocator {
    /* Sets block->data and block->handle for block->size bytes. False if memory ran out. */
    bool (*allocate)(struct hb_allocator *self, hb_block_t *block);
    void (*release)(struct hb_allocator *self, hb_block_t *block);
    /* Optional. Readies an idle block for another writer; false has the pool release it instead. */
    bool (*reuse)(struct hb_allocator *self, hb_block_t *block);
} hb_allocator_t;

/* Ordinary memory, for an allocator to fall back on. */
bool hb_host_allocate(hb_block_t *block);
void hb_host_release(hb_block_t *block);

typedef struct hb_pool hb_pool_t;

/* A NULL allocator means ordinary memory. NULL if memory ran out. */
hb_pool_t *hb_pool_create(hb_allocator_t *allocator);

/* A buffer whose block has `size` bytes. The pool grows rather than waits: the fifos are what bounds it. It serves one
 * size at a time, and releases idle blocks of any other. */
hb_status_t hb_pool_get(hb_pool_t *pool, size_t size, hb_buffer_t **buffer, hb_error_t *error);

/* The same, with `picture` set to hb_layout_for(shape). */
hb_status_t hb_pool_get_picture(hb_pool_t *pool, const hb_shape_t *shape, hb_buffer_t **buffer, hb_error_t *error);

/* The block that starts at `data`, which the caller keeps alive; NULL if it is not this pool's. */
hb_block_t *hb_pool_find(hb_pool_t *pool, const uint8_t *data);

/* Makes such a block, or NULL, that of a buffer which has none, and keeps it out for as long as that buffer lives. */
void hb_buffer_hold_block(hb_buffer_t *buffer, hb_block_t *block);

/* Buffers that are still out stay valid. Sets *pool to NULL. */
void hb_pool_close(hb_pool_t **pool);

#endif
