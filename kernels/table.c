#include "kernels/table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define TABLE_ALIGN 64

typedef struct entry {
    struct entry *next;
    hb_table_t table;
    hb_table_fill_t fill;
    size_t key_size;
    unsigned char key[];
} entry_t;

struct hb_table_cache {
    pthread_mutex_t lock;
    entry_t *entries;
    hb_table_counts_t counts;
};

hb_table_cache_t *hb_table_cache_create(void)
{
    hb_table_cache_t *cache = calloc(1, sizeof *cache);
    if (cache)
        pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void hb_table_cache_close(hb_table_cache_t **cache)
{
    if (!*cache)
        return;
    for (entry_t *entry = (*cache)->entries, *next; entry; entry = next) {
        next = entry->next;
        free(entry->table.data);
        free(entry);
    }
    pthread_mutex_destroy(&(*cache)->lock);
    free(*cache);
    *cache = NULL;
}

static entry_t *make_entry(hb_table_fill_t fill, const void *key, size_t key_size, size_t size)
{
    size_t padded = HB_ROUND_UP(size, TABLE_ALIGN);
    entry_t *entry = malloc(sizeof *entry + key_size);
    void *data = aligned_alloc(TABLE_ALIGN, padded);
    if (!entry || !data || !fill(key, memset(data, 0, padded))) {
        free(entry);
        free(data);
        return NULL;
    }
    *entry = (entry_t){ .table = { .size = size, .data = data }, .fill = fill, .key_size = key_size };
    memcpy(entry->key, key, key_size);
    return entry;
}

const hb_table_t *hb_table_get(hb_table_cache_t *cache, hb_table_fill_t fill, const void *key, size_t key_size,
                               size_t size)
{
    pthread_mutex_lock(&cache->lock);
    entry_t *entry = cache->entries;
    while (entry && !(entry->fill == fill && entry->key_size == key_size && memcmp(entry->key, key, key_size) == 0))
        entry = entry->next;

    if (entry) {
        cache->counts.hits++;
    } else if ((entry = make_entry(fill, key, key_size, size))) {
        cache->counts.misses++;
        cache->counts.bytes += size;
        entry->next = cache->entries;
        cache->entries = entry;
    }
    pthread_mutex_unlock(&cache->lock);
    return entry ? &entry->table : NULL;
}

hb_table_counts_t hb_table_cache_counts(hb_table_cache_t *cache)
{
    pthread_mutex_lock(&cache->lock);
    hb_table_counts_t counts = cache->counts;
    pthread_mutex_unlock(&cache->lock);
    return counts;
}
