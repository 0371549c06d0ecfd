#include "libhb/compute/probe/process.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/compute/watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A driver starts and compiles in a second or two, but a card that was asleep can take ten. */
#define DEFAULT_SECONDS 30

#define POLL_MS 20

/* A process that is stuck inside a kernel's driver outlasts SIGKILL. */
#define REAP_NS (2 * HB_NS_PER_SECOND)

typedef struct child {
    pid_t pid;
    bool has_ended;
    int status; /* Stays 0 if the host program ignores SIGCHLD, or reaps every child itself. */
} child_t;

HB_PRINTF(3, 4) static void conclude(hb_probe_report_t *report, hb_probe_outcome_t outcome, const char *format, ...)
{
    memset(report, 0, sizeof *report);
    report->outcome = outcome;
    va_list args;
    va_start(args, format);
    vsnprintf(report->reason, sizeof report->reason, format, args);
    va_end(args);
}

static bool find_near(const char *file, char path[PATH_MAX])
{
    /* In a build folder; by the link that is installed with the library; under a prefix. */
    static const char *const places[] = { "", "downshift/", "../libexec/downshift/" };
    char folder[PATH_MAX];
    if (!realpath(file, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < HB_COUNT(places); i++)
        if (snprintf(path, PATH_MAX, "%s/%s" HB_PROBE_PROGRAM, folder, places[i]) < PATH_MAX && access(path, X_OK) == 0)
            return true;
    return false;
}

static bool find_program(char path[PATH_MAX])
{
    static const char in_libhb = 0;
    Dl_info object;
    return (dladdr(&in_libhb, &object) && strchr(object.dli_fname, '/') && find_near(object.dli_fname, path)) ||
           find_near("/proc/self/exe", path);
}

static int time_limit_seconds(void)
{
    const char *text = getenv("DOWNSHIFT_PROBE_SECONDS");
    const long seconds = text ? strtol(text, NULL, 10) : 0;
    return seconds > 0 ? (int)HB_MIN(seconds, INT_MAX) : DEFAULT_SECONDS;
}

/* Where the host has closed a standard stream, its messages must not land in the pipe. */
static bool open_pipe(int ends[2])
{
    int low[2];
    if (pipe2(low, O_CLOEXEC) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(low[i], F_DUPFD_CLOEXEC, HB_PROBE_FD + 1);
        close(low[i]);
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

/* In a process group of its own, Ctrl-C does not reach it and pass for the driver's fault. Returns an errno value. */
static int spawn(char *const *arguments, int answer_fd, pid_t *pid)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int code = posix_spawn_file_actions_adddup2(&actions, answer_fd, HB_PROBE_FD);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && code == 0; stream++)
        code = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    if (code == 0)
        code = posix_spawn(pid, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return code;
}

static bool has_ended(child_t *child)
{
    if (!child->has_ended)
        child->has_ended = waitpid(child->pid, &child->status, WNOHANG) != 0;
    return child->has_ended;
}

/* Its number is signalled only while it is known to be our child's. */
static void end(child_t *child)
{
    if (!has_ended(child))
        kill(-child->pid, SIGKILL);
    const int64_t deadline_ns = hb_clock_ns() + REAP_NS;
    while (!has_ended(child) && hb_clock_ns() < deadline_ns)
        poll(NULL, 0, 1);
}

static void explain_silence(const child_t *child, hb_probe_report_t *report)
{
    const int number = WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0;
    if (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE || number == SIGABRT)
        conclude(report, HB_PROBE_CRASHED, "the driver crashed in a trial (signal %d)", number);
    else if (number)
        conclude(report, HB_PROBE_STOPPED, "a trial of the driver was killed (signal %d)", number);
    else
        conclude(report, HB_PROBE_STOPPED, "a trial of the driver ended without an answer");
}

/* The pipe's end proves nothing: a driver's own child, or one that the host is forking, may hold it open. */
static void await_answer(child_t *child, int fd, hb_interrupt_t *interrupt, hb_probe_report_t *report)
{
    const int seconds = time_limit_seconds();
    const int64_t deadline_ns = hb_clock_ns() + seconds * HB_NS_PER_SECOND;
    struct pollfd pipe_end = { .fd = fd, .events = POLLIN };
    for (size_t size = 0; size < sizeof *report;) {
        hb_deputy_note_progress(); /* This wait has a limit of its own. */
        const bool had_ended = has_ended(child);
        if (poll(&pipe_end, 1, had_ended ? 0 : POLL_MS) > 0) {
            const ssize_t count = read(fd, (char *)report + size, sizeof *report - size);
            if (count > 0)
                size += count;
            else
                pipe_end.fd = -1;
        } else if (had_ended) {
            explain_silence(child, report);
            return;
        } else if (hb_interrupt_check(interrupt, &(hb_error_t){ 0 }) != HB_OK) {
            conclude(report, HB_PROBE_CANCELED, "canceled");
            return;
        } else if (hb_clock_ns() >= deadline_ns) {
            conclude(report, HB_PROBE_STOPPED, "the driver did not answer within %d s", seconds);
            return;
        }
    }
    if (strncmp(report->version, HB_PROBE_VERSION, sizeof report->version) != 0)
        conclude(report, HB_PROBE_NOT_RUN, HB_PROBE_PROGRAM " belongs to another release; install Downshift again");
}

void hb_probe_run(const char *verb, const char *library, int ordinal, hb_interrupt_t *interrupt,
                  hb_probe_report_t *report)
{
    char program[PATH_MAX], words[2][PATH_MAX], number[16];
    if (!find_program(program)) {
        conclude(report, HB_PROBE_NOT_RUN,
                 HB_PROBE_PROGRAM ", which tries drivers out, is neither in libexec/downshift nor beside the program; "
                                  "install Downshift again");
        return;
    }
    snprintf(words[0], sizeof words[0], "%s", verb);
    snprintf(words[1], sizeof words[1], "%s", library);
    snprintf(number, sizeof number, "%d", ordinal);
    hb_log(HB_LOG_VERBOSE, "Trying out a driver: %s %s %s %d", program, verb, library, ordinal);

    child_t child = { 0 };
    int ends[2] = { -1, -1 };
    const int code =
        open_pipe(ends) ? spawn((char *[]){ program, words[0], words[1], number, NULL }, ends[1], &child.pid) : errno;
    if (ends[1] >= 0)
        close(ends[1]);
    if (code == 0) {
        await_answer(&child, ends[0], interrupt, report);
        end(&child);
    } else {
        conclude(report, HB_PROBE_NOT_RUN, "cannot start " HB_PROBE_PROGRAM ": %s", strerror(code));
    }
    if (ends[0] >= 0)
        close(ends[0]);
}
