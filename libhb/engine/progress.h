/* Turns a job's tally into progress, rates and the time left. */
#ifndef HB_ENGINE_PROGRESS_H
#define HB_ENGINE_PROGRESS_H

#include <handbrake/run.h>

/* The recent rate is taken over this many readings. */
#define HB_METER_WINDOW 16

typedef struct hb_meter_reading {
    int64_t clock_ns;
    int pass, pass_count;
    int64_t frames, encoded_us;         /* Of this pass. */
    int64_t resumed_frames, resumed_us; /* Of those, what an earlier run did. */
} hb_meter_reading_t;

typedef struct hb_meter {
    int64_t length_us;
    hb_progress_t latest;
    hb_meter_reading_t first; /* With a frame out: the time before that is an encoder filling up, not its pace. */
    hb_meter_reading_t recent[HB_METER_WINDOW];
    int64_t count; /* Of readings since the first. */
} hb_meter_t;

/* Start from { .length_us = ... }. */
hb_progress_t hb_meter_update(hb_meter_t *meter, hb_meter_reading_t now);

#endif
