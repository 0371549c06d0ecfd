/* The limits of control groups, read from a made-up tree. */
#include "libhb/base/resources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/resources-XXXXXX";

static int enter_folder(void **unused)
{
    (void)unused;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *walk)
{
    (void)file, (void)type, (void)walk;
    return remove(path);
}

static int remove_folder(void **unused)
{
    (void)unused;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *path, const char *text)
{
    char parent[256];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static hb_limits_t expect(const char *membership, const char *root, int cores, int64_t memory)
{
    hb_limits_t limits = { .cores = 16, .memory = 8000 };
    put("membership", membership);
    hb_apply_cgroup_limits(&limits, "membership", root);
    assert_int_equal(limits.cores, cores);
    assert_int_equal(limits.memory, memory);
    return limits;
}

static void version_2_takes_the_least_of_all_levels(void **state)
{
    (void)state;
    put("v2/outer/cpu.max", "250000 100000\n");
    put("v2/outer/memory.max", "5000\n");
    put("v2/outer/inner/cpu.max", "max 100000\n");
    put("v2/outer/inner/memory.max", "max\n");
    put("v2/outer/inner/memory.high", "4000\n");
    expect("0::/outer/inner\n", "v2", 3, 4000);
    expect("0::/outer\n", "v2", 3, 5000);
    expect("0::/\n", "v2", 16, 8000);
}

static void version_1_in_a_container_has_its_group_at_the_top(void **state)
{
    (void)state;
    put("v1/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put("v1/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("v1/memory/memory.limit_in_bytes", "3000\n");
    expect("5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n", "v1", 1, 3000);
}

static void no_limit_and_nonsense_change_nothing(void **state)
{
    (void)state;
    put("free/cpu/cpu.cfs_quota_us", "-1\n");
    put("free/cpu/cpu.cfs_period_us", "100000\n");
    put("free/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("free/cpu.max", "100000 0\n");
    expect("2:cpu:/\n1:memory:/\n0::/\nnonsense\n\n", "free", 16, 8000);
}

static void threads_are_what_the_fullest_group_has_left(void **state)
{
    (void)state;
    put("tasks/outer/pids.max", "100\n");
    put("tasks/outer/pids.current", "70\n");
    put("tasks/outer/inner/pids.max", "50\n");
    put("tasks/outer/inner/pids.current", "2\n");
    put("tasks/over/pids.max", "5\n");
    put("tasks/over/pids.current", "9\n");
    put("tasks/free/pids.max", "max\n");
    assert_int_equal(expect("0::/outer/inner\n", "tasks", 16, 8000).threads, 30);
    assert_int_equal(expect("0::/over\n", "tasks", 16, 8000).threads, 1);
    assert_int_equal(expect("0::/free\n", "tasks", 16, 8000).threads, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_takes_the_least_of_all_levels),
        cmocka_unit_test(version_1_in_a_container_has_its_group_at_the_top),
        cmocka_unit_test(threads_are_what_the_fullest_group_has_left),
        cmocka_unit_test(no_limit_and_nonsense_change_nothing),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
