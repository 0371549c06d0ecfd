/* The search for the video bit rate at which a file comes out at its target size. Arithmetic only. */
#ifndef HB_ENGINE_SIZE_SEARCH_H
#define HB_ENGINE_SIZE_SEARCH_H

#include <stdbool.h>
#include <stdint.h>

#define HB_MAX_SIZE_TRIES 8

typedef struct hb_size_try {
    int kbps;
    int64_t bytes; /* Of the whole file. */
} hb_size_try_t;

typedef struct hb_size_search {
    int64_t target;
    int64_t other_bytes; /* All but the video, as foreseen. */
    double seconds;
    int max_kbps; /* More would only inflate the source. */
    hb_size_try_t tries[HB_MAX_SIZE_TRIES];
    int count;
} hb_size_search_t;

/* The rate to try next. 0 ends the search: the last try is then the result if it fits, and otherwise there is none. */
int hb_size_search_next(const hb_size_search_t *self);

/* Whether a file of that size fits, and leaves too little unused to be worth another try. */
bool hb_size_is_met(int64_t target, int64_t bytes);

#endif
