#include "memory.h"

#include <handbrake/status.h>

#include <jansson.h>

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

void *memory_or_exit(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        fputs("error: out of memory\n", stderr);
        _exit(HB_ERR_FAILED);
    }
    return block;
}

static void tune_heaps(void)
{
#ifdef __GLIBC__
    /* Left alone, glibc moves pictures into its heaps once the first is freed, and they fragment over a long job. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);

    /* Each thread would get a heap, and each heap takes 64 MiB of the address space, however little it holds. */
    const rlim_t space_per_heap = (rlim_t)2 << 30, ample_heaps = 32;
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur / space_per_heap < ample_heaps)
        mallopt(M_ARENA_MAX, 1 + (int)(space.rlim_cur / space_per_heap));
#endif
}

void memory_set_up(void)
{
    tune_heaps();
    /* Jansson drops letters and keys that it has no room for, and the job would then be another. */
    json_set_alloc_funcs(memory_or_exit, free);
}
