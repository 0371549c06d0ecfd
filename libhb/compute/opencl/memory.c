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
    hb_cl_context_t *context;
    hb_errand_t adding;
    cl_mem buffer;
    uint8_t *mapping; /* NULL while it is lent to the device. */
    size_t offset;    /* Of the first block. */
    size_t block_size;
    int block_count;
    int used;    /* A bit for each block. */
    bool is_new; /* No block has been taken from it yet, so somebody is about to. */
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
    hb_cl_release_buffer(context, &slab->buffer);
    free(slab);
}

/* With the lock. */
static slab_t *find_room(hb_cl_context_t *context, size_t block_size)
{
    slab_t *slab = context->slabs;
    while (slab && (slab->block_size != block_size || slab->used == (1 << slab->block_count) - 1 ||
                    (!slab->used && !slab->mapping)))
        slab = slab->next;
    return slab;
}

/* Unless another thread's errand has made room meanwhile. */
static void add_slab(void *opaque)
{
    slab_t *slab = opaque;
    hb_cl_context_t *context = slab->context;
    pthread_mutex_lock(&context->slab_lock);
    const bool is_needed = !find_room(context, slab->block_size) && !hb_cl_is_retired(context);
    pthread_mutex_unlock(&context->slab_lock);

    const size_t size = slab->block_size * slab->block_count + SLACK;
    slab->buffer = is_needed ? hb_cl_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL) : NULL;
    if (!slab->buffer || !map_slab(context, context->map_queue, slab, NULL)) {
        free_slab(context, slab);
        return;
    }
    slab->offset = -(uintptr_t)slab->mapping % HB_PICTURE_ALIGN;
    pthread_mutex_lock(&context->slab_lock);
    slab->next = context->slabs;
    context->slabs = slab;
    pthread_mutex_unlock(&context->slab_lock);
}

static bool ask_for_slab(hb_cl_context_t *context, size_t block_size)
{
    slab_t *slab = hb_cl_calloc(context, sizeof *slab);
    if (!slab)
        return false;
    slab->context = context;
    slab->adding = (hb_errand_t){ .run = add_slab, .opaque = slab };
    slab->block_size = block_size;
    slab->block_count = context->device->shares_memory ? 1 : (int)HB_CLAMP(SLAB_BYTES / block_size, 1, MAX_SLAB_BLOCKS);
    slab->is_new = true;
    return hb_deputy_run(context->deputy, &slab->adding, "allocating memory") && !hb_cl_is_retired(context);
}

static bool take_block(hb_cl_context_t *context, size_t block_size, hb_block_t *block)
{
    pthread_mutex_lock(&context->slab_lock);
    slab_t *slab = find_room(context, block_size);
    if (slab) {
        const int index = ffs(~slab->used) - 1;
        slab->used |= 1 << index;
        slab->is_new = false;
        block->data = first_block(slab) + index * block_size;
        block->handle = slab;
    }
    pthread_mutex_unlock(&context->slab_lock);
    return slab != NULL;
}

bool hb_cl_block_allocate(hb_cl_context_t *context, hb_block_t *block)
{
    const size_t block_size = HB_ROUND_UP(block->size, HB_PICTURE_ALIGN);
    while (!take_block(context, block_size, block))
        if (!ask_for_slab(context, block_size))
            return false;
    return true;
}

/* Keeps the newest empty slabs, up to that size in all. */
static void trim(hb_cl_context_t *context, size_t room, bool spares_new)
{
    slab_t *surplus = NULL;
    pthread_mutex_lock(&context->slab_lock);
    for (slab_t **link = &context->slabs; *link;) {
        slab_t *slab = *link;
        const bool is_wanted = slab->used || (slab->is_new && spares_new);
        const size_t size = is_wanted ? 0 : slab->block_size * slab->block_count;
        if (is_wanted || (slab->mapping && size <= room)) {
            room -= size;
            link = &slab->next;
        } else {
            *link = slab->next;
            slab->next = surplus;
            surplus = slab;
        }
    }
    pthread_mutex_unlock(&context->slab_lock);

    while (surplus) {
        slab_t *slab = surplus;
        surplus = slab->next;
        free_slab(context, slab);
    }
}

static void trim_to_limit(void *opaque)
{
    hb_cl_context_t *context = opaque;
    trim(context, hb_cl_is_retired(context) || context->device->shares_memory ? 0 : MAX_IDLE_BYTES, true);
}

void hb_cl_memory_init(hb_cl_context_t *context)
{
    context->trimming = (hb_errand_t){ .run = trim_to_limit, .opaque = context };
}

void hb_cl_free_idle_memory(hb_cl_context_t *context)
{
    trim(context, 0, false);
}

void hb_cl_block_release(hb_cl_context_t *context, hb_block_t *block)
{
    slab_t *slab = block->handle;
    const size_t index = block->data ? (block->data - first_block(slab)) / slab->block_size : 0;

    pthread_mutex_lock(&context->slab_lock);
    slab->used &= ~(1 << index);
    const bool is_empty = slab->used == 0;
    pthread_mutex_unlock(&context->slab_lock);
    if (is_empty)
        hb_deputy_post(context->deputy, &context->trimming);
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
