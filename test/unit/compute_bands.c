/* The threads that share a picture's rows. */
#include "libhb/compute/bands.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    THREADS = 5,
    CALLERS = 3,
    ROUNDS = 20,
    MAX_HEIGHT = 1083
};

typedef struct job {
    hb_plan_t plan; /* First, so that a plan leads to its job. */
    hb_bands_t *bands;
    atomic_int *visits; /* Of each row. */
    atomic_int *faults;
} job_t;

static void visit_rows(const hb_plan_t *plan, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch)
{
    (void)src, (void)dst;
    const job_t *job = (const job_t *)plan;
    volatile int *mark = scratch;
    *mark = first;
    sched_yield();
    *job->faults += *mark != first || (uintptr_t)scratch % HB_PICTURE_ALIGN != 0 || first % HB_BAND_ALIGN != 0;
    for (int y = first; y < end; y++)
        job->visits[y]++;
}

static void *run_rounds(void *argument)
{
    const job_t *job = argument;
    void *scratch = aligned_alloc(HB_PICTURE_ALIGN, hb_bands_scratch_size(job->bands, &job->plan));
    for (int round = 1; scratch && round <= ROUNDS; round++) {
        hb_bands_run(job->bands, visit_rows, &job->plan, NULL, NULL, scratch);
        for (int y = 0; y < job->plan.output.height; y++)
            *job->faults += job->visits[y] != round;
    }
    free(scratch);
    return NULL;
}

static void each_row_is_done_once_for_each_of_several_callers(void **state)
{
    (void)state;
    static atomic_int visits[CALLERS][MAX_HEIGHT + 1];
    const int heights[CALLERS] = { 1, 100, MAX_HEIGHT };
    atomic_int faults = 0;
    hb_bands_t *bands = hb_bands_create(THREADS);
    assert_non_null(bands);

    job_t jobs[CALLERS];
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        const hb_plan_t plan = { .output = { .width = 4000, .height = heights[i] }, .scratch_size = sizeof(int) };
        jobs[i] = (job_t){ plan, bands, visits[i], &faults };
        assert_int_equal(pthread_create(&callers[i], NULL, run_rounds, &jobs[i]), 0);
    }
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    hb_bands_close(&bands);

    assert_int_equal(faults, 0);
    for (int i = 0; i < CALLERS; i++) {
        assert_int_equal(visits[i][heights[i] - 1], ROUNDS);
        assert_int_equal(visits[i][heights[i]], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(each_row_is_done_once_for_each_of_several_callers) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
