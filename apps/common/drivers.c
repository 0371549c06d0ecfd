#include "apps/common/drivers.h"

#include <handbrake/device.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

typedef int sigaction_t(int number, const struct sigaction *action, struct sigaction *previous);

static struct sigaction earlier[NSIG];
static atomic_bool keeps_abort;

/* Takes the C library's place for the whole process. LLVM, the compiler in most drivers, takes the fault signals as it
 * starts, and its handler only puts ours back and returns. A true fault then comes again, but abort() does not. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int sigaction(int number, const struct sigaction *action,
                                                     struct sigaction *previous)
{
    static sigaction_t *_Atomic real;
    if (!real)
        real = (sigaction_t *)dlsym(RTLD_NEXT, "sigaction");
    return real(number, number == SIGABRT && keeps_abort ? NULL : action, previous);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    hb_note_crash(number);
    keeps_abort = false;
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
    keeps_abort = true;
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
