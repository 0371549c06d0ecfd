/* What errno says of memory is believed only if an allocation really failed. */
#include "libhb/base/shortage.h"
#include "libhb/base/interrupt.h"
#include "libhb/base/log.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void an_earlier_failure_is_not_the_watchs(void **state)
{
    (void)state;
    errno = ENOMEM;
    assert_false(hb_memory_ran_out(hb_watch_memory()));
}

static bool leave_errno(void *code)
{
    errno = *(const int *)code;
    return false;
}

static void log_and_leave_errno(void *code, hb_log_level_t level, const char *message)
{
    (void)level, (void)message;
    leave_errno(code);
}

static bool runs_out(int own_errno, int hosts_errno)
{
    hb_interrupt_t interrupt = { .is_canceled = leave_errno, .opaque = &hosts_errno };
    hb_error_t error;
    hb_log_set_callback(log_and_leave_errno, &hosts_errno, HB_LOG_WARNING);
    const hb_memory_watch_t watch = hb_watch_memory();
    errno = own_errno;
    hb_log(HB_LOG_WARNING, "words");
    hb_interrupt_check(&interrupt, &error);
    const bool ran_out = hb_memory_ran_out(watch);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    return ran_out;
}

static void a_hosts_callbacks_neither_feign_a_failure_nor_hide_one(void **state)
{
    (void)state;
    assert_false(runs_out(0, ENOMEM));
    assert_true(runs_out(ENOMEM, ENOTTY));
}

static void a_heap_that_grows_elsewhere_is_no_failure(void **state)
{
    (void)state;
    const size_t page = sysconf(_SC_PAGESIZE);
    char *end = sbrk(0);
    end += -(uintptr_t)end % page;
    void *wall = mmap(end, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    assert_ptr_equal(wall, end);

    void *volatile blocks[64];
    const hb_memory_watch_t watch = hb_watch_memory();
    for (int i = 0; i < 64; i++)
        blocks[i] = malloc(64 << 10);
    const bool ran_out = hb_memory_ran_out(watch);
    for (int i = 0; i < 64; i++)
        free(blocks[i]);
    munmap(wall, page);
    assert_false(ran_out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_earlier_failure_is_not_the_watchs),
        cmocka_unit_test(a_hosts_callbacks_neither_feign_a_failure_nor_hide_one),
        cmocka_unit_test(a_heap_that_grows_elsewhere_is_no_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
