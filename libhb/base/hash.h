/* A fast hash, to notice that data has changed. It is no defence against someone who means it to go unnoticed. */
#ifndef HB_BASE_HASH_H
#define HB_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Of `data` following whatever `previous` is the hash of; start from 0. Stored files depend on its values. */
uint64_t hb_hash(uint64_t previous, const void *data, size_t size);

uint64_t hb_hash_text(uint64_t previous, const char *text);
uint64_t hb_hash_number(uint64_t previous, int64_t number);

#endif
