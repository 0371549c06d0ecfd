/* Which device a job takes, on machines that this one is not. */
#include "libhb/compute/opencl/devices.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GB(count) ((cl_ulong)(count) << 30)

static const hb_cl_device_t cpu = { .type = HB_CL_CPU, .shares_memory = true, .memory_bytes = GB(128) };
static const hb_cl_device_t accelerator = { .type = HB_CL_OTHER, .memory_bytes = GB(64) };
static const hb_cl_device_t integrated = { .type = HB_CL_GPU, .shares_memory = true, .memory_bytes = GB(32) };
static const hb_cl_device_t small_card = { .type = HB_CL_GPU, .memory_bytes = GB(4) };
static const hb_cl_device_t large_card = { .type = HB_CL_GPU, .memory_bytes = GB(16) };
static const hb_cl_device_t broken_card = { .type = HB_CL_GPU, .memory_bytes = GB(80), .defect = "no compiler" };

/* The index of the best of two, or -1. */
static int choose(hb_cl_device_t first, hb_cl_device_t second, bool gpu_only)
{
    hb_cl_device_list_t list = { .count = 2, .devices = { first, second } };
    const hb_cl_device_t *best = hb_cl_best_device(&list, gpu_only);
    return best ? (int)(best - list.devices) : -1;
}

static void the_better_device_wins_wherever_it_is_listed(void **state)
{
    (void)state;
    const hb_cl_device_t rising[] = { broken_card, cpu, accelerator, integrated, small_card, large_card };
    for (size_t better = 1; better < HB_COUNT(rising); better++) {
        for (size_t worse = 0; worse < better; worse++) {
            assert_int_equal(choose(rising[better], rising[worse], false), 0);
            assert_int_equal(choose(rising[worse], rising[better], false), 1);
        }
    }
}

static void the_automatic_choice_is_a_working_gpu_or_nothing(void **state)
{
    (void)state;
    assert_int_equal(choose(cpu, integrated, true), 1);
    assert_int_equal(choose(cpu, accelerator, true), -1);
    assert_int_equal(choose(cpu, broken_card, true), -1);
}

static void put(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void assert_vendors(const char *named, const char *expected)
{
    setenv("OCL_ICD_VENDORS", named, 1);
    hb_cl_vendors_t vendors;
    hb_cl_find_vendors(&vendors);
    char found[256] = "";
    for (int i = 0; i < vendors.count; i++)
        snprintf(found + strlen(found), sizeof found - strlen(found), "%.32s ", vendors.libraries[i]);
    assert_string_equal(found, expected);
}

static void drivers_are_found_where_the_loaders_look(void **state)
{
    (void)state;
    char folder[] = P_tmpdir "/vendors-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    setenv("OPENCL_VENDOR_PATH", folder, 1);
    unsetenv("OCL_ICD_FILENAMES");
    const char *const files[][2] = {
        { "b.icd", "libb.so\r\n" }, { "a.icd", "/lib/a.so" }, { "c.icd", "libb.so\n" }, { "d.icd", "" },
        { "e.icd.off", "libe.so" },
    };
    for (size_t i = 0; i < HB_COUNT(files); i++)
        put(files[i][0], files[i][1]);

    assert_vendors("", "/lib/a.so libb.so ");
    assert_vendors(".", "/lib/a.so libb.so ");
    assert_vendors("./b.icd", "libb.so ");
    assert_vendors("missing.icd", "");
    assert_vendors("libz.so", "libz.so ");
    assert_int_equal(chdir("/"), 0);
    assert_vendors("a.icd", "/lib/a.so ");
    setenv("OCL_ICD_FILENAMES", "libx.so::libb.so", 1);
    assert_vendors("", "libx.so libb.so /lib/a.so ");

    assert_int_equal(chdir(folder), 0);
    for (size_t i = 0; i < HB_COUNT(files); i++)
        unlink(files[i][0]);
    rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_better_device_wins_wherever_it_is_listed),
        cmocka_unit_test(the_automatic_choice_is_a_working_gpu_or_nothing),
        cmocka_unit_test(drivers_are_found_where_the_loaders_look),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
