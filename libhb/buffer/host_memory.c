/* Apart from the pools, which need FFmpeg, so that the probe program can link it. */
#include "libhb/buffer/pool.h"

#include <sys/mman.h>

/* Mapped rather than malloc()ed: it goes back to the system when released, whichever thread asked for it. */
bool hb_host_allocate(hb_block_t *block)
{
    void *data = mmap(NULL, block->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
    madvise(data, block->size, MADV_HUGEPAGE);
    block->data = data;
    block->handle = NULL;
    return true;
}

void hb_host_release(hb_block_t *block)
{
    munmap(block->data, block->size);
}
