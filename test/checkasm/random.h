/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef CHECKASM_RANDOM_H
#define CHECKASM_RANDOM_H

#include "kernels/common.h"

typedef struct check_random {
    uint64_t state; /* Starts as the seed. */
} check_random_t;

static inline uint64_t check_random_bits(check_random_t *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* From `low` to `high`, both included. */
static inline int check_random_int(check_random_t *random, int low, int high)
{
    return low + (int)(check_random_bits(random) % (uint64_t)(high - low + 1));
}

static inline bool check_one_in(check_random_t *random, int n)
{
    return check_random_int(random, 1, n) == 1;
}

#endif
