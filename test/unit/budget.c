/* What must hold of any sharing of a machine, however it is tuned. */
#include "libhb/engine/budget.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define GIB (INT64_C(1) << 30)

static const hb_workload_t uhd_to_hd = {
    .source_bytes = 3840 * 2160 * 3 / 2,
    .output_bytes = INT64_C(1920) * 1080,
    .output_height = 1080,
    .lookahead = 43,
    .references = 3,
    .segments = 100,
};

static hb_limits_t machine(int cores, int64_t memory)
{
    return (hb_limits_t){ .cores = cores, .memory = memory };
}

static void fills_the_cores_without_more_pipelines_than_segments(void **state)
{
    (void)state;
    hb_workload_t work = uhd_to_hd;
    for (int cores = 1; cores <= 64; cores++) {
        for (work.segments = 2; work.segments < 40; work.segments++) {
            hb_budget_t budget = hb_choose_budget(&work, machine(cores, 1024 * GIB));
            assert_in_range(budget.parallel, 1, work.segments);
            assert_true(budget.decoder_threads >= 1);
            assert_true(budget.parallel * budget.encoder_threads >= cores);
        }
    }
}

static void less_memory_means_fewer_pipelines(void **state)
{
    (void)state;
    int ample = hb_choose_budget(&uhd_to_hd, machine(32, 1024 * GIB)).parallel;
    assert_in_range(hb_choose_budget(&uhd_to_hd, machine(32, 4 * GIB)).parallel, 1, ample - 1);
    assert_int_equal(hb_choose_budget(&uhd_to_hd, machine(32, GIB / 8)).parallel, 1);
}

static void the_users_choice_stands(void **state)
{
    (void)state;
    hb_workload_t work = uhd_to_hd;
    work.parallel = 7;
    assert_int_equal(hb_choose_budget(&work, machine(2, GIB)).parallel, 7);
}

static void one_pipeline_in_little_memory_has_fewer_threads(void **state)
{
    (void)state;
    const hb_budget_t ample = hb_budget_for(1, 32), tight = hb_choose_budget(&uhd_to_hd, machine(32, GIB));
    assert_in_range(tight.encoder_threads, 1, ample.encoder_threads / 2);
    assert_in_range(tight.decoder_threads, 1, ample.decoder_threads / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_the_cores_without_more_pipelines_than_segments),
        cmocka_unit_test(less_memory_means_fewer_pipelines),
        cmocka_unit_test(the_users_choice_stands),
        cmocka_unit_test(one_pipeline_in_little_memory_has_fewer_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
