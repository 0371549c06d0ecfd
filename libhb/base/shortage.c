#include "libhb/base/shortage.h"

#include "libhb/base/error.h"
#include "libhb/base/resources.h"

#include <libavutil/avstring.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB (1 << 20)

/* More than malloc() ever adds to its heap at once. */
#define HEAP_STEP ((size_t)64 * MIB)

/* Where a mapping lies in the heap's way, as under some emulators, malloc() sets errno and then succeeds elsewhere. */
static bool is_heap_blocked(void)
{
    char *end = sbrk(0);
    end += -(uintptr_t)end % sysconf(_SC_PAGESIZE);
    void *room = mmap(end, HEAP_STEP, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (room == MAP_FAILED)
        return errno == EEXIST;
    munmap(room, HEAP_STEP);
    return room != end;
}

static _Thread_local unsigned failures;

bool hb_memory_just_ran_out(void)
{
    if (errno != ENOMEM)
        return false;
    const bool is_failure = !is_heap_blocked();
    failures += is_failure;
    errno = 0;
    return is_failure;
}

hb_memory_watch_t hb_watch_memory(void)
{
    hb_memory_just_ran_out();
    return (hb_memory_watch_t){ failures };
}

bool hb_memory_ran_out(hb_memory_watch_t watch)
{
    return hb_watch_memory().failures != watch.failures;
}

hb_status_t hb_memory_overrule(hb_memory_watch_t watch, hb_status_t status, hb_error_t *error)
{
    return hb_memory_ran_out(watch) && status != HB_ERR_CANCELED ? hb_fail_memory(error) : status;
}

static bool ends_with(const hb_error_t *error, const char *cause)
{
    const size_t length = strlen(error->message);
    return length >= strlen(cause) && strcmp(error->message + length - strlen(cause), cause) == 0;
}

static bool add_limit(hb_error_t *error, int resource, char flag, int64_t unit, const char *what)
{
    const int64_t limit = hb_resource_limit(resource);
    if (limit < INT64_MAX)
        av_strlcatf(error->message, sizeof error->message, "; ulimit -%c allows %" PRId64 " %s", flag, limit / unit,
                    what);
    return limit < INT64_MAX;
}

static bool add_memory_limits(hb_error_t *error)
{
    const bool limits_space = add_limit(error, RLIMIT_AS, 'v', MIB, "MiB of address space");
    return add_limit(error, RLIMIT_DATA, 'd', MIB, "MiB of data") || limits_space;
}

/* A thread that has no room for its stack fails as one too many does. */
static void add_thread_limits(hb_error_t *error)
{
    hb_limits_t group = { 0 };
    hb_apply_own_cgroup_limits(&group);
    bool is_named = add_memory_limits(error);
    if (getuid() != 0)
        is_named |= add_limit(error, RLIMIT_NPROC, 'u', 1, "threads");
    if (group.threads > 0 || !is_named)
        av_strlcat(error->message, "; the control group's pids.max may allow too few threads", sizeof error->message);
}

hb_status_t hb_explain_shortage(hb_status_t status, hb_status_t instead, hb_error_t *error)
{
    if (status == HB_OK)
        return status;
    /* FFmpeg says so of absurd sizes in a file too, so this one may be the input's fault. */
    if (ends_with(error, "out of memory") || ends_with(error, strerror(ENOMEM))) {
        add_memory_limits(error);
        return status;
    }
    if (ends_with(error, strerror(EAGAIN)))
        add_thread_limits(error);
    else if (ends_with(error, strerror(EMFILE)))
        add_limit(error, RLIMIT_NOFILE, 'n', 1, "open files");
    else if (ends_with(error, strerror(EFBIG)) || ends_with(error, "is the disk full?"))
        add_limit(error, RLIMIT_FSIZE, 'f', 1, "bytes a file");
    else
        return status;
    return status == HB_ERR_INVALID ? instead : status;
}
