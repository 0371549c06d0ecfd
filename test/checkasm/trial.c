#include "test/checkasm/trial.h"

#include "test/bench/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static check_block_t open_scratch(const hb_plan_t *plan, bool at_start)
{
    return check_block_open(HB_ROUND_UP(plan->scratch_size, 64), at_start);
}

check_trial_t check_trial_open(const check_case_t *test, uint64_t seed)
{
    check_trial_t trial = { .test = test, .random = { seed }, .tables = hb_table_cache_create() };
    trial.plan = trial.tables ? test->kernel->plan(&test->params, &test->input, trial.tables) : NULL;
    if (!trial.plan) {
        fputs("checkasm: out of memory\n", stderr);
        abort();
    }
    trial.source = check_source_open(&trial.random, &test->input);
    trial.expected = check_target_open(&trial.random, &trial.plan->output);

    const hb_rows_t plain_c = test->kernel->variants[test->kernel->variant_count - 1].rows;
    check_block_t scratch = open_scratch(trial.plan, false);
    plain_c(trial.plan, &trial.source.view, &trial.expected.view, 0, trial.plan->output.height, scratch.data);
    check_block_close(&scratch);
    return trial;
}

void check_trial_close(check_trial_t *trial)
{
    check_picture_close(&trial->expected);
    check_picture_close(&trial->source);
    free(trial->plan);
    hb_table_cache_close(&trial->tables);
}

static bool fail(const check_trial_t *trial, const char *name, const char *what)
{
    printf("%s %s: %s\n    %s\n", trial->test->kernel->name, name, what, trial->test->text);
    return false;
}

static bool verify(const check_trial_t *trial, const char *name, const check_picture_t *result)
{
    const hb_picture_t *got = &result->view, *expected = &trial->expected.view;
    if (!check_target_is_intact(result, 0, got->shape.height))
        return fail(trial, name, "wrote outside the picture");

    for (int plane = 0; plane < hb_plane_count(got->shape.format); plane++) {
        for (int y = 0; y < hb_plane_height(&got->shape, plane); y++) {
            const uint8_t *a = got->data[plane] + y * got->stride[plane];
            const uint8_t *b = expected->data[plane] + y * expected->stride[plane];
            if (memcmp(a, b, hb_plane_row_bytes(&got->shape, plane)) == 0)
                continue;
            int x = 0;
            while (a[x] == b[x])
                x++;
            char what[80];
            snprintf(what, sizeof what, "plane %d, row %d, byte %d is %d, not %d", plane, y, x, a[x], b[x]);
            return fail(trial, name, what);
        }
    }
    return true;
}

bool check_trial_variant(const check_trial_t *trial, const hb_kernel_variant_t *variant)
{
    const hb_plan_t *plan = trial->plan;
    check_random_t random = trial->random;
    check_picture_t result = check_target_open(&random, &plan->output);
    check_block_t scratch = open_scratch(plan, check_one_in(&random, 3));

    /* A band from the middle goes first, while a write on either side of it would still show. */
    const int height = plan->output.height, blocks = HB_DIVIDE_UP(height, HB_BAND_ALIGN);
    const int first = HB_BAND_ALIGN * check_random_int(&random, 0, blocks - 1);
    const int length = HB_BAND_ALIGN * check_random_int(&random, 1, blocks);
    const int end = HB_MIN(first + length, height);
    variant->rows(plan, &trial->source.view, &result.view, first, end, scratch.data);
    bool ok = check_target_is_intact(&result, first, end) || fail(trial, variant->name, "wrote outside its band");
    if (end < height)
        variant->rows(plan, &trial->source.view, &result.view, end, height, scratch.data);
    if (first > 0)
        variant->rows(plan, &trial->source.view, &result.view, 0, first, scratch.data);

    if (!check_block_is_intact(&scratch, plan->scratch_size))
        ok = fail(trial, variant->name, "wrote outside its scratch memory");
    ok = ok && verify(trial, variant->name, &result);
    check_block_close(&scratch);
    check_picture_close(&result);
    return ok;
}

bool check_trial_backend(const check_trial_t *trial, const check_backend_t *backend, void *state)
{
    check_random_t random = trial->random;
    check_picture_t result = check_target_open(&random, &trial->plan->output);
    const bool ok = backend->run(state, trial->test, &trial->source.view, &result.view)
                        ? verify(trial, backend->name, &result)
                        : fail(trial, backend->name, "did not run");
    check_picture_close(&result);
    return ok;
}

double check_trial_time(const check_trial_t *trial, const hb_kernel_variant_t *variant)
{
    check_random_t random = trial->random;
    check_picture_t result = check_target_open(&random, &trial->plan->output);
    check_block_t scratch = open_scratch(trial->plan, true);
    bench_timer_t timer = { 0 };
    while (bench_timer_next(&timer, 0.1))
        variant->rows(trial->plan, &trial->source.view, &result.view, 0, result.view.shape.height, scratch.data);
    check_block_close(&scratch);
    check_picture_close(&result);
    return timer.best;
}
