/* One case made ready to run: its plan, its sources, and what plain C makes of it. */
#ifndef CHECKASM_TRIAL_H
#define CHECKASM_TRIAL_H

#include "test/checkasm/backend.h"
#include "test/checkasm/guarded.h"

typedef struct check_trial {
    const check_case_t *test;
    check_random_t random;
    hb_table_cache_t *tables;
    hb_plan_t *plan;
    check_feed_t feed;
    check_picture_t sources[CHECK_MAX_PICTURES]; /* The feed's memory. */
    check_picture_t first;                       /* Only where there is a second input. */
    check_block_t tallies, state;
    hb_inputs_t inputs;
    check_picture_t expected;
} check_trial_t;

check_trial_t check_trial_open(const check_case_t *test, uint64_t seed);
void check_trial_close(check_trial_t *trial);

/* Each prints what is wrong and returns false, unless the result is plain C's and nothing else was written. */
bool check_trial_variant(const check_trial_t *trial, const hb_kernel_variant_t *variant);
bool check_trial_backend(const check_trial_t *trial, const check_backend_t *backend, void *state);

/* The least CPU time of several runs, in seconds. */
double check_trial_time(const check_trial_t *trial, const hb_kernel_variant_t *variant);

/* Aborts if memory ran out, or `tables` is NULL. */
hb_plan_t *check_make_plan(const hb_kernel_t *kernel, const void *params, const hb_shape_t *inputs,
                           hb_table_cache_t *tables);

#endif
