#include "libhb/base/resources.h"

#include "kernels/common.h"

#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The first two numbers in a file; what is missing, negative or "max" comes back as 0. */
static void read_numbers(const char *folder, const char *name, int64_t numbers[2])
{
    char path[PATH_MAX], text[64] = "", *rest;
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
    if (file && !fgets(text, sizeof text, file))
        text[0] = '\0';
    if (file)
        fclose(file);
    int64_t first = strtoll(text, &rest, 10);
    numbers[0] = HB_MAX(0, first);
    numbers[1] = strtoll(rest, NULL, 10);
}

/* Version 2's files, then version 1's. */
static void apply_group(hb_limits_t *limits, const char *folder)
{
    static const char *const memory_files[] = { "memory.max", "memory.high", "memory.limit_in_bytes" };
    int64_t numbers[2], period[2];
    for (size_t i = 0; i < HB_COUNT(memory_files); i++) {
        read_numbers(folder, memory_files[i], numbers);
        if (numbers[0] > 0)
            limits->memory = HB_MIN(limits->memory, numbers[0]);
    }

    read_numbers(folder, "cpu.max", numbers);
    if (numbers[0] == 0) {
        read_numbers(folder, "cpu.cfs_quota_us", numbers);
        read_numbers(folder, "cpu.cfs_period_us", period);
        numbers[1] = period[0];
    }
    if (numbers[0] > 0 && numbers[1] > 0)
        limits->cores = (int)HB_MIN(limits->cores, HB_DIVIDE_UP(numbers[0], numbers[1]));
}

void hb_apply_cgroup_limits(hb_limits_t *limits, const char *membership, const char *root)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return;

    /* Each line is NUMBER:CONTROLLERS:PATH, and a group is bound by all above it too. */
    char line[PATH_MAX], folder[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        if (!path || snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, path) >= (int)sizeof folder)
            continue;
        for (char *end = folder + strlen(folder); end && end >= folder + strlen(root); end = strrchr(folder, '/')) {
            *end = '\0';
            apply_group(limits, folder);
        }
    }
    fclose(file);
}

hb_limits_t hb_process_limits(void)
{
    cpu_set_t allowed;
    hb_limits_t limits = {
        .cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1,
        .memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
    };
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur < (rlim_t)limits.memory)
        limits.memory = (int64_t)address_space.rlim_cur;
    hb_apply_cgroup_limits(&limits, "/proc/self/cgroup", "/sys/fs/cgroup");
    return limits;
}

void hb_return_free_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
