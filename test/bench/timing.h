/* The least CPU time that the body of a loop takes: while (bench_timer_next(&timer, seconds)) work(); */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>
#include <time.h>

typedef struct bench_timer {
    double best; /* Seconds. */
    double began, lap_began;
    int laps;
} bench_timer_t;

/* The timer starts as zeros. True until the body has run twice and `budget` seconds are spent. */
static inline bool bench_timer_next(bench_timer_t *timer, double budget)
{
    struct timespec clock;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    const double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    if (timer->laps == 0)
        timer->began = now;
    else if (timer->laps == 1 || now - timer->lap_began < timer->best)
        timer->best = now - timer->lap_began;
    timer->lap_began = now;
    return timer->laps++ < 2 || now - timer->began < budget;
}

#endif
