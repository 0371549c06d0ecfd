/* Runners that fail together. */
#include "libhb/work/team.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct stage {
    hb_work_t work;
    bool ends;
    hb_status_t outcome;
} stage_t;

static hb_status_t produce(hb_work_t *work, hb_error_t *error)
{
    const stage_t *self = (stage_t *)work;
    if (self->ends)
        hb_work_stop(work);
    sched_yield();
    return self->outcome == HB_OK ? HB_OK : hb_fail(error, self->outcome, "broken");
}

static hb_runner_t *start(hb_team_t *team, bool ends, hb_status_t outcome)
{
    static const hb_work_class_t class = { .name = "stage", .produce = produce };
    hb_error_t error;
    hb_runner_t *runner = hb_runner_create();
    stage_t *stage = hb_work_create(&class, sizeof *stage);
    stage->ends = ends;
    stage->outcome = outcome;
    assert_int_equal(hb_runner_add(runner, &stage->work, &error), HB_OK);
    assert_int_equal(hb_team_start(team, runner, &error), HB_OK);
    return runner;
}

static void expect_end(hb_team_t *team, hb_runner_t *runner, hb_status_t status)
{
    hb_error_t error;
    assert_int_equal(hb_team_wait(team, runner, &error), status);
    if (status != HB_OK)
        assert_string_equal(error.message, "broken");
    hb_runner_close(&runner);
}

static void first_failure_stops_runners_now_and_to_come(void **state)
{
    (void)state;
    hb_team_t *team = hb_team_create();
    hb_runner_t *endless = start(team, false, HB_OK), *failing = start(team, false, HB_ERR_FAILED);
    expect_end(team, endless, HB_ERR_FAILED);
    expect_end(team, failing, HB_ERR_FAILED);
    hb_team_fail(team, HB_ERR_CANCELED, &(hb_error_t){ "too late" });
    expect_end(team, start(team, false, HB_OK), HB_ERR_FAILED);
    hb_team_close(&team);
}

static void stages_of_one_name_are_added_up(void **state)
{
    (void)state;
    hb_team_t *team = hb_team_create();
    int64_t busy_ns = 0;
    for (int i = 0; i < 2; i++) {
        hb_stage_stats_t sum;
        expect_end(team, start(team, true, HB_OK), HB_OK);
        assert_true(hb_team_stats(team, 0, &sum));
        assert_string_equal(sum.name, "stage");
        assert_true(sum.busy_ns > busy_ns);
        busy_ns = sum.busy_ns;
        assert_false(hb_team_stats(team, 1, &sum));
    }
    hb_team_close(&team);
}

static void *ask_to_go_on(void *team)
{
    return hb_team_goes_on(team) ? team : NULL;
}

/* The answer is what ended the pause, so it cannot have come before. */
static void work_outside_a_runner_waits_out_a_pause(void **state)
{
    (void)state;
    hb_team_t *team = hb_team_create();
    for (int fails = 0; fails <= 1; fails++) {
        hb_team_set_paused(team, true);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, ask_to_go_on, team), 0);
        usleep(20000);
        if (fails)
            hb_team_fail(team, HB_ERR_CANCELED, &(hb_error_t){ "canceled" });
        else
            hb_team_set_paused(team, false);
        void *answer;
        pthread_join(thread, &answer);
        assert_ptr_equal(answer, fails ? NULL : team);
    }
    hb_team_close(&team);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_failure_stops_runners_now_and_to_come),
        cmocka_unit_test(stages_of_one_name_are_added_up),
        cmocka_unit_test(work_outside_a_runner_waits_out_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
