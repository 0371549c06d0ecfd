/* Counts what the process holds, and loses some of it on purpose to show that this is seen. */
#include "test/soak/soak.h"
#include "test/support/icd.h"

#include <CL/cl.h>
#include <dirent.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* The kernel's flag, in a task's stat file. A thread that has been joined has it, but may still be listed. */
#define PF_EXITING 4

#define PLANTED_BYTES 4096

static bool is_live_thread(const char *name)
{
    char path[PATH_MAX], text[512];
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", name);
    FILE *file = fopen(path, "re");
    const char *field = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    if (file)
        fclose(file);
    for (int i = 0; field && i < 7; i++)
        field = strchr(field + 1, ' ');
    return field && !(strtoul(field, NULL, 10) & PF_EXITING);
}

static int count_entries(const char *path, bool (*counts)(const char *name))
{
    DIR *folder = opendir(path);
    expect(folder, "cannot list %s", path);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.' && (!counts || counts(entry->d_name));
    closedir(folder);
    return count;
}

/* Bytes, since neighbouring mappings merge. The heap and the main stack do not shrink, and are left out. */
static size_t mapped_bytes(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    expect(maps, "cannot read the mappings");
    size_t bytes = 0;
    for (char line[PATH_MAX + 128], *rest; fgets(line, sizeof line, maps);) {
        const size_t start = strtoull(line, &rest, 16);
        if (!strstr(line, "[heap]") && !strstr(line, "[stack]"))
            bytes += strtoull(rest + 1, NULL, 16) - start;
    }
    fclose(maps);
    return bytes;
}

void begin_census(void)
{
    /* Or its buffer would come between the first census and the second. */
    setvbuf(stdout, NULL, _IONBF, 0);
    expect(icd_install(), "cannot load the test ICD");
}

void take_census(void)
{
    const struct mallinfo2 heap = mallinfo2();
    printf("{\"heap\": %zu, \"mappings\": %zu, \"threads\": %d, \"descriptors\": %d, \"opencl\": %ld}\n",
           heap.uordblks + heap.hblkhd, mapped_bytes() - heap.hblkhd, count_entries("/proc/self/task", is_live_thread),
           count_entries("/proc/self/fd", NULL), icd.live_objects());
}

static void *linger(void *unused)
{
    pause();
    return unused;
}

static bool lose_opencl_context(void)
{
    /* A driver's first listing is not thread-safe. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_platform_id platform;
    cl_device_id device;
    pthread_mutex_lock(&lock);
    const bool is_lost = clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                         clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS &&
                         clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    pthread_mutex_unlock(&lock);
    return is_lost;
}

void plant_leak(const char *name)
{
    static void *volatile lost;
    pthread_t thread;
    bool is_planted = false;
    if (strcmp(name, "heap") == 0)
        is_planted = (lost = malloc(PLANTED_BYTES)) != NULL;
    else if (strcmp(name, "mappings") == 0)
        is_planted = mmap(NULL, PLANTED_BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    else if (strcmp(name, "threads") == 0)
        is_planted = pthread_create(&thread, NULL, linger, NULL) == 0;
    else if (strcmp(name, "descriptors") == 0)
        is_planted = open(".", O_RDONLY | O_CLOEXEC) >= 0;
    else if (strcmp(name, "opencl") == 0)
        is_planted = lose_opencl_context();
    expect(is_planted, "cannot plant a leak of %s", name);
}
