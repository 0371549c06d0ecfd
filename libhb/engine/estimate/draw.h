/* Chooses which of a job's equal windows to sample, and infers the whole from them. Arithmetic only.
 *
 * The windows are lined up by how busy the source is in them, each as wide as it is busy. Every pick falls into one of
 * the largest gaps that the picks before it have left, so the sampling may stop after any number. */
#ifndef HB_ENGINE_ESTIMATE_DRAW_H
#define HB_ENGINE_ESTIMATE_DRAW_H

#include "libhb/engine/estimate/guess.h"

#include <stdint.h>

#define HB_MAX_PICKS 128

typedef struct hb_draw hb_draw_t;

/* `bytes` are the source's in each window. The same seed gives the same picks. NULL if memory ran out. Release it with
 * free(). */
hb_draw_t *hb_draw_create(const double *bytes, int window_count, uint64_t seed);

/* The window of a pick, from 0. One that is very busy may be picked more than once. */
int hb_draw_window(const hb_draw_t *self, int pick);

/* The mean over all windows, from the values of the first `count` picks; a NAN is left out. `fixed_share` is about how
 * much of such a value does not follow the source's bytes: a wrong one costs precision, not truth. */
hb_guess_t hb_draw_infer(const hb_draw_t *self, const double *values, int count, double fixed_share);

/* The same for values from evenly spaced places. */
hb_guess_t hb_mean_of(const double *values, int count);

#endif
