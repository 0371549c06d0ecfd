#include "test/checkasm/trial.h"

#include "test/bench/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static check_block_t open_scratch(const hb_plan_t *plan, bool at_start)
{
    return check_block_open(HB_ROUND_UP(plan->scratch_size, 64), at_start);
}

hb_plan_t *check_make_plan(const hb_kernel_t *kernel, const void *params, const hb_shape_t *inputs,
                           hb_table_cache_t *tables)
{
    hb_plan_t *plan = tables ? kernel->plan(params, inputs, tables) : NULL;
    if (!plan) {
        fputs("checkasm: out of memory\n", stderr);
        abort();
    }
    return plan;
}

static void run_plain_c(const hb_kernel_t *kernel, const hb_plan_t *plan, const hb_picture_t *src,
                        const hb_picture_t *dst)
{
    check_block_t scratch = open_scratch(plan, false);
    kernel->variants[kernel->variant_count - 1].rows(plan, src, dst, 0, plan->output.height, scratch.data);
    check_block_close(&scratch);
}

static void make_feed(check_trial_t *trial)
{
    const check_case_t *test = trial->test;
    check_feed_t *feed = &trial->feed;
    /* One more than it reads takes a device's ring of earlier pictures off its starting place. */
    const int earlier = trial->plan->earlier_count;
    feed->count = HB_MIN(test->history + earlier + (earlier > 0) + 1, CHECK_MAX_PICTURES);
    for (int i = 0; i < feed->count; i++) {
        trial->sources[i] = check_source_open(&trial->random, test->second.width ? &test->second : &test->input);
        feed->pictures[i] = trial->sources[i].view;
        if (test->fill)
            test->fill(&trial->random, &feed->pictures[i], i > 0 ? &feed->pictures[i - 1] : NULL);
        else
            check_fill(&trial->random, &feed->pictures[i]);
        check_source_seal(&trial->sources[i]);
    }
    trial->inputs.picture = feed->pictures[feed->count - 1];
    for (int i = 0; i < earlier; i++)
        trial->inputs.earlier[i] = feed->pictures[feed->count - 2 - i];
}

static void make_first_input(check_trial_t *trial)
{
    const check_case_t *test = trial->test;
    const hb_scale_params_t params = check_first_from_second(test);
    hb_plan_t *plan = check_make_plan(&hb_kernel_scale, &params, &test->second, trial->tables);
    check_picture_t scaled = check_target_open(&trial->random, &test->input);
    trial->inputs.second = trial->inputs.picture;
    run_plain_c(&hb_kernel_scale, plan, &trial->inputs.second, &scaled.view);
    free(plan);

    trial->first = check_source_open(&trial->random, &test->input);
    hb_copy_samples(&scaled.view, &trial->first.view);
    check_source_seal(&trial->first);
    check_picture_close(&scaled);
    trial->inputs.picture = trial->first.view;
}

static void measure(const check_trial_t *trial, const hb_picture_t *picture)
{
    const hb_plan_t *plan = trial->plan;
    uint32_t *tallies = (uint32_t *)trial->tallies.data;
    if (plan->tally_count == 0)
        return;
    const int height = plan->input.height, middle = height / 2 / HB_BAND_ALIGN * HB_BAND_ALIGN;
    memset(tallies, 0, plan->tally_count * sizeof *tallies);
    trial->test->kernel->measure(plan, picture, middle, height, tallies);
    if (middle > 0)
        trial->test->kernel->measure(plan, picture, 0, middle, tallies);
    trial->test->kernel->conclude(plan, tallies, trial->state.data);
}

check_trial_t check_trial_open(const check_case_t *test, uint64_t seed)
{
    check_trial_t trial = { .test = test, .random = { seed }, .tables = hb_table_cache_create() };
    trial.plan =
        check_make_plan(test->kernel, &test->params, (hb_shape_t[]){ test->input, test->second }, trial.tables);
    make_feed(&trial);
    if (test->second.width)
        make_first_input(&trial);

    trial.tallies = check_block_open(trial.plan->tally_count * sizeof(uint32_t), false);
    trial.state = check_block_open(trial.plan->state_size, false);
    trial.inputs.state = memset(trial.state.data, 0, trial.plan->state_size);
    for (int i = 0; i < trial.feed.count; i++)
        measure(&trial, &trial.feed.pictures[i]);

    trial.expected = check_target_open(&trial.random, &trial.plan->output);
    run_plain_c(test->kernel, trial.plan, &trial.inputs.picture, &trial.expected.view);
    return trial;
}

void check_trial_close(check_trial_t *trial)
{
    check_picture_close(&trial->expected);
    check_block_close(&trial->state);
    check_block_close(&trial->tallies);
    if (trial->test->second.width)
        check_picture_close(&trial->first);
    for (int i = 0; i < trial->feed.count; i++)
        check_picture_close(&trial->sources[i]);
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
    variant->rows(plan, &trial->inputs.picture, &result.view, first, end, scratch.data);
    bool ok = check_target_is_intact(&result, first, end) || fail(trial, variant->name, "wrote outside its band");
    if (end < height)
        variant->rows(plan, &trial->inputs.picture, &result.view, end, height, scratch.data);
    if (first > 0)
        variant->rows(plan, &trial->inputs.picture, &result.view, 0, first, scratch.data);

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
    const bool ok = backend->run(state, trial->test, &trial->feed, &result.view)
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
    /* Measuring counts, but must leave the state as the next form expects it. */
    check_block_t state = check_block_open(trial->plan->state_size, true);
    memcpy(state.data, trial->state.data, trial->plan->state_size);
    bench_timer_t timer = { 0 };
    while (bench_timer_next(&timer, 0.1)) {
        measure(trial, &trial->inputs.picture);
        variant->rows(trial->plan, &trial->inputs.picture, &result.view, 0, result.view.shape.height, scratch.data);
    }
    memcpy(trial->state.data, state.data, trial->plan->state_size);
    check_block_close(&state);
    check_block_close(&scratch);
    check_picture_close(&result);
    return timer.best;
}
