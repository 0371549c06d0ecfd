#include "libhb/base/thread.h"

#include "libhb/base/error.h"
#include "libhb/base/isolation.h"
#include "libhb/base/log.h"
#include "libhb/base/resources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct start {
    void *(*main)(void *);
    void *argument;
    hb_log_scope_t log_scope;
    hb_limits_t limits;
} start_t;

static void *begin(void *opaque)
{
    const start_t start = *(start_t *)opaque;
    free(opaque);
    hb_log_enter(start.log_scope);
    hb_set_thread_limits(start.limits);
    return start.main(start.argument);
}

hb_status_t hb_thread_start(pthread_t *thread, const char *name, void *(*main)(void *), void *argument,
                            hb_error_t *error)
{
    start_t *start = malloc(sizeof *start);
    if (!start)
        return hb_fail_memory(error);
    *start = (start_t){ main, argument, hb_log_current_scope(), hb_thread_limits() };

    const hb_isolation_t host = hb_isolation_begin();
    int code = pthread_create(thread, NULL, begin, start);
    hb_isolation_end(&host);
    if (code != 0) {
        free(start);
        return hb_fail(error, HB_ERR_FAILED, "cannot start the %s thread: %s", name, strerror(code));
    }

    char short_name[16];
    snprintf(short_name, sizeof short_name, "%s", name);
    pthread_setname_np(*thread, short_name);
    return HB_OK;
}

void hb_cond_init(pthread_cond_t *cond)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(cond, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool hb_cond_wait_until(pthread_cond_t *cond, pthread_mutex_t *lock, int64_t deadline_ns)
{
    struct timespec deadline = { .tv_sec = deadline_ns / HB_NS_PER_SECOND, .tv_nsec = deadline_ns % HB_NS_PER_SECOND };
    return pthread_cond_timedwait(cond, lock, &deadline) == 0;
}

int hb_core_count(void)
{
    return hb_process_limits().cores;
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * HB_NS_PER_SECOND + now.tv_nsec;
}

int64_t hb_clock_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t hb_thread_cpu_ns(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}
