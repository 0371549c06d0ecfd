#include "libhb/compute/opencl/memory.h"

#include <stdlib.h>
#include <strings.h>

/* Pinning memory takes milliseconds and stalls the driver, so it is done for several blocks at a time. */
#define SLAB_BYTES      (32 << 20)
#define MAX_SLAB_BLOCKS 8

/* About what one 4K pipeline gives back as it closes. */
#define MAX_IDLE_BYTES (192 << 20)

/* A mapped buffer, cut into blocks of one size. */
typedef struct hb_cl_slab {
    struct hb_cl_slab *next;
    cl_mem buffer;
    uint8_t *mapping; /* NULL while it is lent to the device. */
    size_t offset;    /* Of the first block. */
    size_t block_size;
    int block_count;
    int used; /* A bit for each block. */
} slab_t;

/* OpenCL promises nothing about the alignment of a mapping, so a slab has this much to spare. */
#define SLACK HB_PICTURE_ALIGN

static uint8_t *first_block(const slab_t *slab)
{
    return slab->mapping + slab->offset;
}

/* Blocks unless there is an event to wait for. */
static bool map_slab(hb_cl_context_t *context, cl_command_queue queue, slab_t *slab, cl_event *done)
{
    cl_int code;
    void *mapping = clEnqueueMapBuffer(queue, slab->buffer, !done, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       slab->block_size * slab->block_count + SLACK, 0, NULL, done, &code);
    slab->mapping = hb_cl_check(context, "clEnqueueMapBuffer", code) ? mapping : NULL;
    return slab->mapping != NULL;
}

static void free_slab(hb_cl_context_t *context, slab_t *slab)
{
    if (slab->mapping &&
        HB_CL_CALL(context, clEnqueueUnmapMemObject, context->map_queue, slab->buffer, slab->mapping, 0, NULL, NULL))
        HB_CL_CALL(context, clFlush, context->map_queue);
    hb_cl_release_buffer(&slab->buffer);
    free(slab);
}

static slab_t *add_slab(hb_cl_context_t *context, size_t block_size)
{
    slab_t *slab = hb_cl_calloc(context, sizeof *slab);
    if (!slab)
        return NULL;
    slab->block_size = block_size;
    slab->block_count = context->device->shares_memory ? 1 : (int)HB_CLAMP(SLAB_BYTES / block_size, 1, MAX_SLAB_BLOCKS);
    slab->buffer =
        hb_cl_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, block_size * slab->block_count + SLACK, NULL);
    if (!slab->buffer || !map_slab(context, context->map_queue, slab, NULL)) {
        free_slab(context, slab);
        return NULL;
    }
    slab->offset = -(uintptr_t)slab->mapping % HB_PICTURE_ALIGN;
    slab->next = context->slabs;
    context->slabs = slab;
    return slab;
}

bool hb_cl_block_allocate(hb_cl_context_t *context, hb_block_t *block)
{
    const size_t block_size = HB_ROUND_UP(block->size, HB_PICTURE_ALIGN);
    pthread_mutex_lock(&context->slab_lock);
    slab_t *slab = context->slabs;
    while (slab && (slab->block_size != block_size || slab->used == (1 << slab->block_count) - 1))
        slab = slab->next;
    if (!slab)
        slab = add_slab(context, block_size);
    if (slab) {
        const int index = ffs(~slab->used) - 1;
        slab->used |= 1 << index;
        block->data = first_block(slab) + index * block_size;
        block->handle = slab;
    }
    pthread_mutex_unlock(&context->slab_lock);
    return slab != NULL;
}

/* Keeps the newest empty slabs, up to that size in all. */
static void trim(hb_cl_context_t *context, size_t room)
{
    for (slab_t **link = &context->slabs; *link;) {
        slab_t *slab = *link;
        const size_t size = slab->used ? 0 : slab->block_size * slab->block_count;
        if (slab->used || (slab->mapping && size <= room)) {
            room -= size;
            link = &slab->next;
        } else {
            *link = slab->next;
            free_slab(context, slab);
        }
    }
}

void hb_cl_free_idle_memory(hb_cl_context_t *context)
{
    trim(context, 0);
}

void hb_cl_block_release(hb_cl_context_t *context, hb_block_t *block)
{
    slab_t *slab = block->handle;
    const size_t index = block->data ? (block->data - first_block(slab)) / slab->block_size : 0;

    pthread_mutex_lock(&context->slab_lock);
    slab->used &= ~(1 << index);
    if (slab->used == 0)
        trim(context, context->retired || context->device->shares_memory ? 0 : MAX_IDLE_BYTES);
    pthread_mutex_unlock(&context->slab_lock);
}

bool hb_cl_block_is_shared(const hb_cl_context_t *context, const hb_block_t *block)
{
    return context->device->shares_memory && block->handle;
}

cl_mem hb_cl_block_unmap(hb_cl_context_t *context, cl_command_queue queue, hb_block_t *block, size_t *offset)
{
    slab_t *slab = block->handle;
    if (!HB_CL_CALL(context, clEnqueueUnmapMemObject, queue, slab->buffer, slab->mapping, 0, NULL, NULL))
        return NULL;
    block->data = slab->mapping = NULL;
    *offset = slab->offset;
    return slab->buffer;
}

bool hb_cl_block_map(hb_cl_context_t *context, cl_command_queue queue, hb_block_t *block, cl_event *done)
{
    slab_t *slab = block->handle;
    if (!map_slab(context, queue, slab, done))
        return false;
    block->data = first_block(slab);
    const bool aligned = (uintptr_t)block->data % HB_PICTURE_ALIGN == 0;
    return hb_cl_check(context, "mapping at an aligned address", aligned ? CL_SUCCESS : CL_MAP_FAILURE);
}
