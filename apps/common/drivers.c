#include "apps/common/drivers.h"

#include <handbrake/device.h>

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static struct sigaction earlier[NSIG];

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    hb_note_crash(number);
    sigaction(number, &earlier[number], NULL);
    /* A true fault happens again on return, where a debugger or a core dump expects it. */
    if (info->si_code <= 0)
        raise(number);
}

void drivers_watch_for_crashes(void)
{
    static const int faults[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT };
    const struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigaction(faults[i], &action, &earlier[faults[i]]);
}

int drivers_leave(int status)
{
    if (!hb_driver_was_used())
        return status;
    /* Not every stream: that would wait for the lock of one that a thread is reading. */
    fflush(stdout);
    fflush(stderr);
#ifdef __SANITIZE_ADDRESS__
    /* It would have run as an exit handler. */
    __lsan_do_leak_check();
#endif
    _exit(status);
}
