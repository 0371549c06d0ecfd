#include "libhb/base/isolation.h"

#include <pthread.h>

static locale_t plain_locale;

static void make_plain_locale(void)
{
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t hb_plain_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    return plain_locale;
}

hb_isolation_t hb_isolation_begin(void)
{
    sigset_t blocked;
    sigfillset(&blocked);
    /* Faults belong to the thread that causes them. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);

    hb_isolation_t before = { .locale = uselocale(hb_plain_locale()) };
    pthread_sigmask(SIG_BLOCK, &blocked, &before.signals);
    pthread_getschedparam(pthread_self(), &before.policy, &before.priority);
    return before;
}

void hb_isolation_end(const hb_isolation_t *before)
{
    int policy;
    struct sched_param priority;
    if (pthread_getschedparam(pthread_self(), &policy, &priority) == 0 &&
        (policy != before->policy || priority.sched_priority != before->priority.sched_priority))
        pthread_setschedparam(pthread_self(), before->policy, &before->priority);
    pthread_sigmask(SIG_SETMASK, &before->signals, NULL);
    uselocale(before->locale);
}
