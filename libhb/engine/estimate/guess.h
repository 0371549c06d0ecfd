/* A quantity that is known to within a margin, which holds nine times in ten. */
#ifndef HB_ENGINE_ESTIMATE_GUESS_H
#define HB_ENGINE_ESTIMATE_GUESS_H

#include <math.h>

typedef struct hb_guess {
    double value, margin;
} hb_guess_t;

static inline hb_guess_t hb_guess_times(hb_guess_t guess, double factor)
{
    return (hb_guess_t){ guess.value * factor, guess.margin * factor };
}

/* Here and below, the errors are independent. */
static inline hb_guess_t hb_guess_sum(hb_guess_t a, hb_guess_t b)
{
    return (hb_guess_t){ a.value + b.value, hypot(a.margin, b.margin) };
}

static inline hb_guess_t hb_guess_doubted(hb_guess_t guess, double share)
{
    return (hb_guess_t){ guess.value, hypot(guess.margin, share * guess.value) };
}

/* Sizes and times err by factors, so the range reaches further up than down, and never to zero. */
static inline double hb_guess_spread(hb_guess_t guess)
{
    return guess.value > 0 ? exp(guess.margin / guess.value) : 1;
}

#endif
