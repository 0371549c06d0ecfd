/* Which device a job takes, on machines that this one is not. */
#include "libhb/compute/opencl/devices.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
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
    const hb_cl_device_list_t list = { .count = 2, .devices = { first, second } };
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

static void touch(const char *name)
{
    FILE *file = fopen(name, "w");
    assert_true(file && fclose(file) == 0);
}

static void pocl_alone_is_recognised_without_loading_it(void **state)
{
    (void)state;
    char folder[] = P_tmpdir "/vendors-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    unsetenv("OCL_ICD_VENDORS");
    unsetenv("OCL_ICD_FILENAMES");
    unsetenv("OPENCL_VENDOR_PATH");

    assert_false(hb_cl_has_only_pocl(folder));
    touch("rusticl.icd");
    assert_false(hb_cl_has_only_pocl(folder));
    touch("pocl.icd");
    assert_false(hb_cl_has_only_pocl(folder));
    unlink("rusticl.icd");
    assert_true(hb_cl_has_only_pocl(folder));
    setenv("OCL_ICD_FILENAMES", "libnvidia-opencl.so.1", 1);
    assert_false(hb_cl_has_only_pocl(folder));

    unlink("pocl.icd");
    rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_better_device_wins_wherever_it_is_listed),
        cmocka_unit_test(the_automatic_choice_is_a_working_gpu_or_nothing),
        cmocka_unit_test(pocl_alone_is_recognised_without_loading_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
