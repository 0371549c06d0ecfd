/* Files in $XDG_CACHE_HOME/downshift, which only save time. Nothing here can fail a job: a file that is missing,
 * damaged or stale is not found, and one that cannot be written is not kept. Safe between threads and between
 * processes. */
#ifndef HB_BASE_CACHE_FILE_H
#define HB_BASE_CACHE_FILE_H

#include "libhb/base/destination.h"

#include <limits.h>
#include <stdint.h>
#include <time.h>

typedef struct hb_cache_entry {
    const char *folder, *label;
    uint64_t name;       /* What it is about, less what an upgrade changes, so that new files replace stale ones. */
    uint64_t key;        /* All that its contents depend on. */
    char path[PATH_MAX]; /* Private. */
} hb_cache_entry_t;

/* The contents, for free(), or NULL. `written` may be NULL. */
void *hb_cache_read(const hb_cache_entry_t *entry, size_t *size, time_t *written);

/* Writing has two steps, so that costly contents need not be made in vain. NULL if there is nowhere to keep them;
 * otherwise close it, filled or not. `entry` must outlive it. */
hb_destination_t *hb_cache_create(hb_cache_entry_t *entry);
void hb_cache_fill(hb_destination_t *file, const hb_cache_entry_t *entry, const void *data, size_t size);

#endif
