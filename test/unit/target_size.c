/* Sizes as text, and the search for a bit rate against encoders that miss in their different ways. */
#include "kernels/common.h"
#include "libhb/base/byte_size.h"
#include "libhb/engine/size/search.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void test_sizes_are_read(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t bytes; /* 0 if it is refused. */
    } cases[] = {
        { "25MB", 25000000 },
        { " 25 mb ", 25000000 },
        { "4.1MB", 4100000 },
        { "1,5 GiB", 1610612736 },
        { "8KIB", 8192 },
        { ".5kb", 500 },
        { "0,125 MB", 125000 },
        { "1.000 MB", 1000000 },
        { "1.9B", 1 },
        { "25M", 25000000 },
        { "4,7 g", 4700000000 },
        { "1200 bytes", 1200 },
        { "25\u00a0MB\r\n", 25000000 },
        { "1,5\u202fGB", 1500000000 },
        { "1,000 MB", 0 },
        { "1,000.5MB", 0 },
        { "25", 0 },
        { "MB", 0 },
        { ".MB", 0 },
        { "0MB", 0 },
        { "-1MB", 0 },
        { "1e3MB", 0 },
        { "25Mbit", 0 },
        { "99999999999999999999999TiB", 0 },
    };
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        int64_t bytes = 0;
        hb_error_t error;
        assert_int_equal(hb_byte_size_parse(cases[i].text, &bytes, &error), cases[i].bytes ? HB_OK : HB_ERR_INVALID);
        assert_int_equal(bytes, cases[i].bytes);
    }
}

static void test_sizes_are_rounded_up(void **state)
{
    (void)state;
    assert_string_equal(hb_byte_size_text(999).text, "999 B");
    assert_string_equal(hb_byte_size_text(1001).text, "1.01 kB");
    assert_string_equal(hb_byte_size_text(24500001).text, "24.6 MB");
    assert_string_equal(hb_byte_size_text(25000000).text, "25 MB");
}

/* The encoder gives `gain` times what is asked at 1000 kbit/s, follows with that power, and has its limits. */
static hb_size_search_t search_with(double gain, double power, double least_kbps, double most_kbps)
{
    hb_size_search_t search = { .target = 1350000, .other_bytes = 100000, .seconds = 10, .max_kbps = 100000 };
    for (int kbps; (kbps = hb_size_search_next(&search)) > 0; search.count++) {
        assert_true(search.count < HB_MAX_SIZE_TRIES);
        const double made = HB_CLAMP(1000 * gain * pow(kbps / 1000.0, power), least_kbps, most_kbps);
        search.tries[search.count] = (hb_size_try_t){ kbps, search.other_bytes + (int64_t)(1250 * made) };
    }
    return search;
}

static void test_the_search_meets_the_size(void **state)
{
    (void)state;
    for (int gain = 4; gain <= 25; gain++) {
        for (int power = 5; power <= 15; power++) {
            const hb_size_search_t search = search_with(gain / 10.0, power / 10.0, 0, INFINITY);
            assert_in_range(search.tries[search.count - 1].bytes, 0.93 * 1350000, 1350000);
        }
    }
    assert_int_equal(search_with(1, 1, 0, INFINITY).count, 1);
    assert_int_equal(search_with(1.1, 1, 0, INFINITY).count, 2);
}

static void test_the_search_gives_up_at_the_encoders_limits(void **state)
{
    (void)state;
    assert_int_equal(search_with(1, 1, 0, 300).count, 2);
    assert_int_equal(search_with(1, 1, 3000, INFINITY).count, 2);
}

static void test_the_search_ends_under_a_window_that_no_rate_hits(void **state)
{
    (void)state;
    const hb_size_search_t search = search_with(1.5, 1000, 800, 1200);
    assert_int_equal(search.tries[search.count - 1].bytes, 1100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sizes_are_read),
        cmocka_unit_test(test_sizes_are_rounded_up),
        cmocka_unit_test(test_the_search_meets_the_size),
        cmocka_unit_test(test_the_search_gives_up_at_the_encoders_limits),
        cmocka_unit_test(test_the_search_ends_under_a_window_that_no_rate_hits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
