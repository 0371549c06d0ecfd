/* Constant tables (scaling weights, say) that plans share. */
#ifndef HB_KERNELS_TABLE_H
#define HB_KERNELS_TABLE_H

#include "kernels/common.h"

/* Where a plan gets its tables. They never change or move, and outlive the plan; a device keeps its copy of a table
 * by that address. */
typedef struct hb_table_cache hb_table_cache_t;

typedef struct hb_table {
    size_t size;
    void *data; /* Aligned to 64 bytes. */
} hb_table_t;

/* Fills `data`, which starts as zeros, from the key alone. False if memory ran out. */
typedef bool (*hb_table_fill_t)(const void *key, void *data);

typedef struct hb_table_counts {
    uint64_t hits, misses;
    size_t bytes; /* Of all the tables, which are kept until the cache is closed. */
} hb_table_counts_t;

hb_table_cache_t *hb_table_cache_create(void);
void hb_table_cache_close(hb_table_cache_t **cache);

/* The table of `size` bytes that `fill` makes from `key`; NULL if memory ran out. Keys are compared as bytes, so they
 * must have no padding. Thread-safe. */
const hb_table_t *hb_table_get(hb_table_cache_t *cache, hb_table_fill_t fill, const void *key, size_t key_size,
                               size_t size);

hb_table_counts_t hb_table_cache_counts(hb_table_cache_t *cache);

#endif
