/* Stands in for the allocator, and so serves every library in the process. */
#include "injector.h"

#include <errno.h>
#include <execinfo.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SITE_FRAMES = 12,
    STACK_BITS = 22,
    PAGE_MASK = 4095
};

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static atomic_llong allocations;

long long allocation_count(void)
{
    return allocations;
}

/* Of the offsets within pages, which are the same wherever the libraries are loaded. */
__attribute__((noinline)) static uint32_t hash_stack(void)
{
    void *frames[SITE_FRAMES];
    uint32_t hash = 0;
    const int count = backtrace(frames, SITE_FRAMES);
    for (int i = 0; i < count; i++)
        hash = (hash ^ ((uintptr_t)frames[i] & PAGE_MASK)) * 2654435761U + (hash >> 15);
    return hash >> (32 - STACK_BITS);
}

/* A site's number starts with its size, so that few allocations need a look at the stack. */
static bool fails_at_site(size_t size)
{
    static atomic_bool seen[1 << STACK_BITS];
    if (!orders.traces_sites && (strcmp(orders.call, "site") != 0 || (size_t)orders.number >> STACK_BITS != size))
        return false;
    const uint32_t stack = hash_stack();
    const long long site = (long long)size << STACK_BITS | stack;
    if (atomic_exchange(&seen[stack], true))
        return false;
    if (orders.traces_sites) {
        char label[32];
        snprintf(label, sizeof label, "site %lld", site);
        report_stack(label);
    }
    return site == orders.number && strike();
}

static bool fails(size_t size)
{
    static _Thread_local bool is_inside __attribute__((tls_model("initial-exec")));
    if (!orders.active || is_inside || size == 0)
        return false;
    is_inside = true;
    allocations++;
    const bool result = effect_on("alloc") || fails_at_site(size);
    is_inside = false;
    return result;
}

void *malloc(size_t size)
{
    return fails(size) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return fails(count * size) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return fails(size) ? NULL : __libc_realloc(block, size);
}

void *memalign(size_t alignment, size_t size)
{
    return fails(size) ? NULL : __libc_memalign(alignment, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    void *result = memalign(alignment, size);
    if (result)
        *block = result;
    return result ? 0 : ENOMEM;
}
