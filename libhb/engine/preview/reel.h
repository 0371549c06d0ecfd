/* The last few pictures that came out of one pipeline, kept to be played into others. */
#ifndef HB_ENGINE_PREVIEW_REEL_H
#define HB_ENGINE_PREVIEW_REEL_H

#include "libhb/work/work.h"

/* Start from zeros. */
typedef struct hb_reel {
    hb_buffer_t **pictures; /* The oldest first. */
    int count, capacity;
} hb_reel_t;

/* A last stage, which fills the reel afresh with the last `capacity` pictures that it gets. */
hb_status_t hb_reel_recorder_open(hb_reel_t *reel, int capacity, hb_work_t **work, hb_error_t *error);

/* A first stage, which emits them. */
hb_status_t hb_reel_player_open(const hb_reel_t *reel, hb_work_t **work, hb_error_t *error);

/* NULL if it is empty. */
static inline hb_buffer_t *hb_reel_last(const hb_reel_t *reel)
{
    return reel->count > 0 ? reel->pictures[reel->count - 1] : NULL;
}

void hb_reel_clear(hb_reel_t *reel);

#endif
