#include "interrupt.h"

#include "console.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The rest of the second is for the kernel to take a large process apart. */
#define GRACE_NS 500000000L

/* More than libhb waits for a cluster's tasks to end. */
#define PATIENCE_SECONDS 45

static struct {
    pthread_mutex_t lock;
    sigset_t signals;
    bool received, needs_grace, in_queue, is_patient;
    hb_run_t *run;
    hb_status_t exit_status;
} interrupt = { .lock = PTHREAD_MUTEX_INITIALIZER, .exit_status = HB_ERR_CANCELED };

/* Straight to the descriptor, and only if there is room: a pipe that nobody reads must not hold up the exit. */
static void announce(int number)
{
    if (poll(&(struct pollfd){ .fd = STDERR_FILENO, .events = POLLOUT }, 1, 0) != 1)
        return;
    dprintf(STDERR_FILENO, "%sSignal %d received, terminating\n", isatty(STDERR_FILENO) ? "\n" : "", number);
}

/* Until another signal. One that came with the first, as timeout(1) sends it, does not count. */
static void await_cluster(void)
{
    while (sigtimedwait(&interrupt.signals, NULL, &(struct timespec){ 0 }) > 0)
        ;
    sigtimedwait(&interrupt.signals, NULL, &(struct timespec){ .tv_sec = PATIENCE_SECONDS });
}

void interrupt_quit(void)
{
    pthread_mutex_lock(&interrupt.lock);
    interrupt.received = true;
    if (!interrupt.needs_grace)
        _exit(HB_ERR_CANCELED);
    if (interrupt.run)
        hb_run_cancel(interrupt.run);
    const bool is_patient = interrupt.is_patient;
    pthread_mutex_unlock(&interrupt.lock);

    /* Normally main() returns long before this ends. A blocked read or driver call cannot be cancelled. */
    nanosleep(&(struct timespec){ .tv_nsec = GRACE_NS }, NULL);
    if (is_patient)
        await_cluster();
    pthread_mutex_lock(&interrupt.lock);
    _exit((int)interrupt.exit_status);
}

static void *await_signal(void *unused)
{
    (void)unused;
    int number;
    if (sigwait(&interrupt.signals, &number) == 0) {
        announce(number);
        interrupt_quit();
    }
    return NULL;
}

hb_status_t interrupt_watch(hb_error_t *error)
{
    /* These become failed writes, which are reported like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    sigemptyset(&interrupt.signals);
    sigaddset(&interrupt.signals, SIGINT);
    sigaddset(&interrupt.signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupt.signals, NULL);

    pthread_t thread;
    int failure = pthread_create(&thread, NULL, await_signal, NULL);
    if (failure)
        return cli_fail(error, HB_ERR_STARTUP,
                        "cannot start a thread: %s; see ulimit -u, ulimit -v, ulimit -d and pids.max",
                        strerror(failure));
    pthread_detach(thread);
    return HB_OK;
}

void interrupt_expect_run(void)
{
    pthread_mutex_lock(&interrupt.lock);
    interrupt.needs_grace = true;
    pthread_mutex_unlock(&interrupt.lock);
}

void interrupt_set_patient(bool is_patient)
{
    pthread_mutex_lock(&interrupt.lock);
    interrupt.is_patient = is_patient;
    pthread_mutex_unlock(&interrupt.lock);
}

void interrupt_expect_queue(void)
{
    pthread_mutex_lock(&interrupt.lock);
    interrupt.in_queue = true;
    pthread_mutex_unlock(&interrupt.lock);
}

bool interrupt_has_come(void)
{
    pthread_mutex_lock(&interrupt.lock);
    const bool received = interrupt.received;
    pthread_mutex_unlock(&interrupt.lock);
    return received;
}

bool interrupt_pause(bool paused)
{
    pthread_mutex_lock(&interrupt.lock);
    hb_run_t *run = interrupt.run;
    if (run && paused)
        hb_run_pause(run);
    else if (run)
        hb_run_resume(run);
    pthread_mutex_unlock(&interrupt.lock);
    return run != NULL;
}

void interrupt_attach(hb_run_t *run)
{
    pthread_mutex_lock(&interrupt.lock);
    interrupt.run = run;
    if (interrupt.received)
        hb_run_cancel(run);
    pthread_mutex_unlock(&interrupt.lock);
}

void interrupt_detach(hb_status_t outcome)
{
    pthread_mutex_lock(&interrupt.lock);
    interrupt.run = NULL;
    if (!interrupt.in_queue)
        interrupt.exit_status = outcome;
    pthread_mutex_unlock(&interrupt.lock);
}
