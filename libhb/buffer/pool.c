#include "libhb/buffer/pool.h"

#include "libhb/base/error.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct slot {
    hb_buffer_t buffer; /* First, so that a buffer is its slot. */
    hb_block_t block;
    hb_pool_t *pool;
    LIST_ENTRY(slot) link;
} slot_t;

struct hb_pool {
    hb_allocator_t *allocator;
    pthread_mutex_t lock;
    LIST_HEAD(, slot) idle; /* A stack: the block used last is the likeliest to be in cache. */
    LIST_HEAD(, slot) out;
    bool closed;
};

hb_pool_t *hb_pool_create(hb_allocator_t *allocator)
{
    hb_pool_t *pool = calloc(1, sizeof *pool);
    if (!pool)
        return NULL;
    pool->allocator = allocator;
    pthread_mutex_init(&pool->lock, NULL);
    return pool;
}

static slot_t *make_slot(hb_pool_t *pool, size_t size)
{
    slot_t *slot = calloc(1, sizeof *slot);
    if (!slot)
        return NULL;
    slot->pool = pool;
    slot->block.size = size;
    if (pool->allocator ? pool->allocator->allocate(pool->allocator, &slot->block) : hb_host_allocate(&slot->block))
        return slot;
    free(slot);
    return NULL;
}

static void free_slot(slot_t *slot)
{
    hb_allocator_t *allocator = slot->pool->allocator;
    if (allocator)
        allocator->release(allocator, &slot->block);
    else
        hb_host_release(&slot->block);
    free(slot);
}

static slot_t *pop_idle(hb_pool_t *pool)
{
    pthread_mutex_lock(&pool->lock);
    slot_t *slot = LIST_FIRST(&pool->idle);
    if (slot)
        LIST_REMOVE(slot, link);
    pthread_mutex_unlock(&pool->lock);
    return slot;
}

/* Takes back a slot, or with NULL the owner's hold on the pool. The last to let go frees it. */
static void drop_user(hb_pool_t *pool, slot_t *returned)
{
    pthread_mutex_lock(&pool->lock);
    if (returned) {
        LIST_REMOVE(returned, link);
        LIST_INSERT_HEAD(&pool->idle, returned, link);
    } else {
        pool->closed = true;
    }
    bool last = pool->closed && LIST_EMPTY(&pool->out);
    pthread_mutex_unlock(&pool->lock);
    if (!last)
        return;

    for (slot_t *slot; (slot = pop_idle(pool));)
        free_slot(slot);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void recycle(hb_buffer_t *buffer)
{
    slot_t *slot = (slot_t *)buffer;
    drop_user(slot->pool, slot);
}

static bool is_reusable(slot_t *slot, size_t size)
{
    hb_allocator_t *allocator = slot->pool->allocator;
    return slot->block.size == size && (!allocator || !allocator->reuse || allocator->reuse(allocator, &slot->block));
}

hb_status_t hb_pool_get(hb_pool_t *pool, size_t size, hb_buffer_t **buffer, hb_error_t *error)
{
    slot_t *slot;
    while ((slot = pop_idle(pool)) && !is_reusable(slot, size))
        free_slot(slot);
    if (!slot && !(slot = make_slot(pool, size)))
        return hb_fail(error, HB_ERR_FAILED, "out of memory for a picture of %zu bytes", size);

    slot->buffer = (hb_buffer_t){ .block = &slot->block, .references = 1, .recycle = recycle };
    pthread_mutex_lock(&pool->lock);
    LIST_INSERT_HEAD(&pool->out, slot, link);
    pthread_mutex_unlock(&pool->lock);

    *buffer = &slot->buffer;
    return HB_OK;
}

hb_status_t hb_pool_get_picture(hb_pool_t *pool, const hb_shape_t *shape, hb_buffer_t **buffer, hb_error_t *error)
{
    hb_layout_t layout = hb_layout_for(shape);
    HB_TRY(hb_pool_get(pool, layout.size, buffer, error));
    (*buffer)->picture = hb_picture_at(shape, &layout, (*buffer)->block->data);
    return HB_OK;
}

hb_block_t *hb_pool_find(hb_pool_t *pool, const uint8_t *data)
{
    pthread_mutex_lock(&pool->lock);
    slot_t *slot = LIST_FIRST(&pool->out);
    while (slot && slot->block.data != data)
        slot = LIST_NEXT(slot, link);
    pthread_mutex_unlock(&pool->lock);
    return slot ? &slot->block : NULL;
}

void hb_buffer_hold_block(hb_buffer_t *buffer, hb_block_t *block)
{
    buffer->block = block;
    if (block)
        buffer->parent = hb_buffer_ref(&((slot_t *)((char *)block - offsetof(slot_t, block)))->buffer);
}

void hb_pool_close(hb_pool_t **pool)
{
    if (*pool)
        drop_user(*pool, NULL);
    *pool = NULL;
}
