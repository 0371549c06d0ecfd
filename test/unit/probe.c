/* The probe program as a host of the library meets it: with threads, and in a hurry. See also test_probe.py. */
#include "libhb/base/log.h"
#include "libhb/compute/private.h"
#include "test/support/icd.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int trials;

static void count_trials(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque, (void)level;
    trials += strstr(message, "Trying out a driver") != NULL;
}

/* There is no cache on disk, and no time limit that a test could outlast. */
static int set_up(void **state)
{
    (void)state;
    /* PoCL does not start without a cache of its own. */
    const char *cache = getenv("XDG_CACHE_HOME");
    setenv("POCL_CACHE_DIR", cache ? cache : P_tmpdir, 0);
    setenv("XDG_CACHE_HOME", "/dev/null", 1);
    setenv("DOWNSHIFT_PROBE_SECONDS", "86400", 1);
    setenv("FAULT_IN_PROBE", "1", 1);
    hb_log_set_callback(count_trials, NULL, HB_LOG_VERBOSE);
    return !icd_install();
}

static void make_the_driver_hang(void)
{
    setenv("OPENCL_FAULT", "hang@clIcdGetPlatformIDsKHR:1", 1);
    trials = 0;
}

/* Running or unreaped. A canceled job does not wait long for its thread to see to that. */
static void assert_no_child_is_left(void)
{
    for (int ms = 0; ms < 60000 && waitid(P_ALL, 0, &(siginfo_t){ 0 }, WEXITED | WNOHANG | WNOWAIT) == 0; ms++)
        usleep(1000);
    assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static bool a_trial_has_begun(void *opaque)
{
    (void)opaque;
    return trials > 0;
}

static void a_job_that_waits_for_a_trial_can_be_canceled(void **state)
{
    (void)state;
    make_the_driver_hang();
    const hb_job_compute_t settings = { HB_BACKEND_OPENCL, -1, HB_HW_DECODE_OFF };
    hb_interrupt_t interrupt = { .is_canceled = a_trial_has_begun };
    hb_compute_t *compute = NULL;
    hb_error_t error;
    assert_int_equal(hb_compute_open_with(&settings, &interrupt, &compute, &error), HB_ERR_CANCELED);
    assert_no_child_is_left();
}

static void a_job_ends_without_waiting_for_a_trial(void **state)
{
    (void)state;
    make_the_driver_hang();
    hb_compute_t *computes[2];
    hb_error_t error;
    for (int i = 0; i < 2; i++) {
        const hb_job_compute_t settings = { HB_BACKEND_AUTO, -1, HB_HW_DECODE_OFF };
        assert_int_equal(hb_compute_open(&settings, &computes[i], &error), HB_OK);
        assert_false(hb_compute_has_verdicts(computes[i]));
        while (trials == 0)
            usleep(1000);
    }
    /* The second is waiting for the first's. */
    hb_compute_close(&computes[1]);
    hb_compute_close(&computes[0]);
    assert_int_equal(trials, 1);
    assert_no_child_is_left();
}

static void *count_devices(void *count)
{
    hb_cl_device_list_t *list = hb_cl_list_devices((hb_probe_options_t){ .interrupt = &(hb_interrupt_t){ 0 } });
    *(int *)count = list ? list->count : -1;
    free(list);
    return NULL;
}

/* This also shows that the trials which were cut short left no verdict. */
static void jobs_share_one_trial_without_a_cache(void **state)
{
    (void)state;
    unsetenv("OPENCL_FAULT");
    trials = 0;
    pthread_t threads[4];
    int counts[HB_COUNT(threads)];
    for (size_t i = 0; i < HB_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_devices, &counts[i]), 0);
    for (size_t i = 0; i < HB_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(counts[i], 1);
    }
    assert_int_equal(trials, 1);
    assert_no_child_is_left();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_that_waits_for_a_trial_can_be_canceled),
        cmocka_unit_test(a_job_ends_without_waiting_for_a_trial),
        cmocka_unit_test(jobs_share_one_trial_without_a_cache),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
