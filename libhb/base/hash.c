#include "libhb/base/hash.h"

#include <libavutil/intreadwrite.h>
#include <string.h>
#include <xxhash.h>

uint64_t hb_hash(uint64_t previous, const void *data, size_t size)
{
    return XXH3_64bits_withSeed(data, size, previous);
}

uint64_t hb_hash_text(uint64_t previous, const char *text)
{
    return hb_hash(previous, text, strlen(text) + 1);
}

uint64_t hb_hash_number(uint64_t previous, int64_t number)
{
    uint8_t bytes[8];
    AV_WL64(bytes, number);
    return hb_hash(previous, bytes, sizeof bytes);
}
