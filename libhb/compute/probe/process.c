#include "libhb/compute/probe/process.h"

#include "libhb/base/log.h"
#include "libhb/base/process.h"
#include "libhb/base/thread.h"
#include "libhb/compute/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A driver starts and compiles in a second or two, but a card that was asleep can take ten. */
#define DEFAULT_SECONDS 30

#define POLL_MS 20

HB_PRINTF(3, 4) static void conclude(hb_probe_report_t *report, hb_probe_outcome_t outcome, const char *format, ...)
{
    memset(report, 0, sizeof *report);
    report->outcome = outcome;
    va_list args;
    va_start(args, format);
    vsnprintf(report->reason, sizeof report->reason, format, args);
    va_end(args);
}

static int time_limit_seconds(void)
{
    const char *text = getenv("DOWNSHIFT_PROBE_SECONDS");
    const long seconds = text ? strtol(text, NULL, 10) : 0;
    return seconds > 0 ? (int)HB_MIN(seconds, INT_MAX) : DEFAULT_SECONDS;
}

static bool open_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    for (int i = 0; i < 2; i++)
        ends[i] = hb_lift_fd(ends[i]);
    return ends[0] >= 0 && ends[1] >= 0;
}

static void explain_silence(const hb_child_t *child, hb_probe_report_t *report)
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
static void await_answer(hb_child_t *child, int fd, hb_interrupt_t *interrupt, hb_probe_report_t *report)
{
    const int seconds = time_limit_seconds();
    const int64_t deadline_ns = hb_clock_ns() + seconds * HB_NS_PER_SECOND;
    struct pollfd pipe_end = { .fd = fd, .events = POLLIN };
    for (size_t size = 0; size < sizeof *report;) {
        hb_deputy_note_progress(); /* This wait has a limit of its own. */
        const bool had_ended = hb_child_has_ended(child);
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
    /* In a build folder; by the link that is installed with the library; under a prefix. */
    static const char *const places[] = { "", "downshift/", "../libexec/downshift/", NULL };
    char program[PATH_MAX], words[2][PATH_MAX], number[16];
    if (!hb_find_own_program(HB_PROBE_PROGRAM, places, program)) {
        conclude(report, HB_PROBE_NOT_RUN,
                 HB_PROBE_PROGRAM ", which tries drivers out, is neither in libexec/downshift nor beside the program; "
                                  "install Downshift again");
        return;
    }
    snprintf(words[0], sizeof words[0], "%s", verb);
    snprintf(words[1], sizeof words[1], "%s", library);
    snprintf(number, sizeof number, "%d", ordinal);
    hb_log(HB_LOG_VERBOSE, "Trying out a driver: %s %s %s %d", program, verb, library, ordinal);

    hb_child_t child = { 0 };
    int ends[2] = { -1, -1 };
    const int code = open_pipe(ends) ? hb_child_start(&child, (char *[]){ program, words[0], words[1], number, NULL },
                                                      environ, (int[HB_CHILD_FDS]){ [HB_PROBE_FD] = ends[1] })
                                     : errno;
    if (ends[1] >= 0)
        close(ends[1]);
    if (code == 0) {
        await_answer(&child, ends[0], interrupt, report);
        hb_child_end(&child, SIGKILL);
    } else {
        conclude(report, HB_PROBE_NOT_RUN, "cannot start " HB_PROBE_PROGRAM ": %s", strerror(code));
    }
    if (ends[0] >= 0)
        close(ends[0]);
}
