#include "libhb/base/resources.h"

#include "kernels/common.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* No job comes near so many threads or files, so what is in use need not be counted. */
#define PLENTY 8192

/* A job needs so many threads on any machine, and for each core one to decode, one to filter and two to encode. */
#define BASIC_THREADS    16
#define THREADS_PER_CORE 4

static void lower(int *room, int64_t left)
{
    if (left < PLENTY && (*room == 0 || left < *room))
        *room = (int)HB_MAX(1, left);
}

/* The first numbers in a file; what is missing, negative or "max" comes back as 0. */
static void read_numbers(const char *folder, const char *name, int64_t *numbers, int count)
{
    char path[PATH_MAX], text[128] = "", *rest = text;
    const int fd =
        snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        (void)!read(fd, text, sizeof text - 1);
        close(fd);
    }
    for (int i = 0; i < count; i++) {
        const int64_t number = strtoll(rest, &rest, 10);
        numbers[i] = HB_MAX(0, number);
    }
}

static int64_t read_number(const char *folder, const char *name)
{
    int64_t number;
    read_numbers(folder, name, &number, 1);
    return number;
}

/* Version 2's files, then version 1's. */
static void apply_group(hb_limits_t *limits, const char *folder)
{
    static const char *const memory_files[] = { "memory.max", "memory.high", "memory.limit_in_bytes" };
    for (size_t i = 0; i < HB_COUNT(memory_files); i++) {
        const int64_t memory = read_number(folder, memory_files[i]);
        if (memory > 0)
            limits->memory = HB_MIN(limits->memory, memory);
    }

    const int64_t tasks = read_number(folder, "pids.max");
    if (tasks > 0)
        lower(&limits->threads, tasks - read_number(folder, "pids.current"));

    int64_t numbers[2];
    read_numbers(folder, "cpu.max", numbers, 2);
    if (numbers[0] == 0) {
        numbers[0] = read_number(folder, "cpu.cfs_quota_us");
        numbers[1] = read_number(folder, "cpu.cfs_period_us");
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

void hb_apply_own_cgroup_limits(hb_limits_t *limits)
{
    hb_apply_cgroup_limits(limits, "/proc/self/cgroup", "/sys/fs/cgroup");
}

int64_t hb_resource_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < INT64_MAX ? (int64_t)limit.rlim_cur : INT64_MAX;
}

static int count_user_threads(void)
{
    DIR *processes = opendir("/proc");
    int count = 0;
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        char path[sizeof entry->d_name + sizeof "/task"];
        struct stat tasks;
        snprintf(path, sizeof path, "%s/task", entry->d_name);
        /* A folder has two links more than it has folders. */
        if (entry->d_type == DT_DIR && fstatat(dirfd(processes), path, &tasks, 0) == 0 && tasks.st_uid == getuid())
            count += (int)tasks.st_nlink - 2;
    }
    if (processes)
        closedir(processes);
    return count;
}

static int count_open_files(int limit)
{
    int count = 0;
    for (int fd = 0; fd < limit; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

/* These limits count the whole of each thread's stack, used or not. Stacks may have half of what is left. */
static void apply_mapping_limits(hb_limits_t *limits)
{
    const int64_t space = hb_resource_limit(RLIMIT_AS), data = hb_resource_limit(RLIMIT_DATA);
    pthread_attr_t attributes;
    if ((space == INT64_MAX && data == INT64_MAX) || pthread_attr_init(&attributes) != 0)
        return;
    size_t stack;
    pthread_attr_getstacksize(&attributes, &stack);
    pthread_attr_destroy(&attributes);

    int64_t pages[6];
    read_numbers("/proc/self", "statm", pages, HB_COUNT(pages));
    const int64_t page = sysconf(_SC_PAGESIZE), left = HB_MIN(space - pages[0] * page, data - pages[5] * page);
    limits->memory = HB_CLAMP(left, 1, limits->memory);
    lower(&limits->threads, left / 2 / (int64_t)stack);
}

static _Thread_local hb_limits_t thread_limits;

void hb_set_thread_limits(hb_limits_t share)
{
    thread_limits = share;
}

hb_limits_t hb_thread_limits(void)
{
    return thread_limits;
}

hb_limits_t hb_process_limits(void)
{
    if (thread_limits.cores > 0)
        return thread_limits;
    cpu_set_t allowed;
    hb_limits_t limits = {
        .cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1,
        .memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
    };
    apply_mapping_limits(&limits);
    hb_apply_own_cgroup_limits(&limits);

    const int64_t threads = hb_resource_limit(RLIMIT_NPROC), files = hb_resource_limit(RLIMIT_NOFILE);
    if (threads < PLENTY && getuid() != 0)
        lower(&limits.threads, threads - count_user_threads());
    if (files < PLENTY)
        lower(&limits.files, files - count_open_files((int)files));
    if (limits.threads > 0)
        limits.cores = HB_CLAMP((limits.threads - BASIC_THREADS) / THREADS_PER_CORE, 1, limits.cores);
    return limits;
}

void hb_return_free_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
