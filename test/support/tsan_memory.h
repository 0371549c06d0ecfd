/* Included before every file of a TSan build. FFmpeg's threads order their memcpy() calls and the like by atomics that
 * TSan cannot see, so the tests tell it not to watch those functions. This has it watch our own calls all the same. */
#ifndef TEST_SUPPORT_TSAN_MEMORY_H
#define TEST_SUPPORT_TSAN_MEMORY_H

#include <string.h>

/* What the compiler itself calls for an access to a struct. */
void hb_tsan_read(const void *start, size_t size) __asm__("__tsan_read_range");
void hb_tsan_write(void *start, size_t size) __asm__("__tsan_write_range");

static inline void *hb_watched_move(void *to, const void *from, size_t size)
{
    hb_tsan_read(from, size);
    hb_tsan_write(to, size);
    return memmove(to, from, size);
}

static inline void *hb_watched_set(void *to, int value, size_t size)
{
    hb_tsan_write(to, size);
    return memset(to, value, size);
}

static inline int hb_watched_compare(const void *first, const void *second, size_t size)
{
    hb_tsan_read(first, size);
    hb_tsan_read(second, size);
    return memcmp(first, second, size);
}

#define memcpy  hb_watched_move
#define memmove hb_watched_move
#define memset  hb_watched_set
#define memcmp  hb_watched_compare

#endif
