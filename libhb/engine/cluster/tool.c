#include "libhb/engine/cluster/tool.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"

#include <libavutil/avstring.h>

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Slurm's programs give up sooner by themselves, but for an sbatch that waits for room in the queue. */
#define PATIENCE_SECONDS 180

#define POLL_MS       10
#define MAX_OUTPUT    (64 << 20)
#define MAX_COMPLAINT 4096
#define LAST_LINES    3

void hb_tool_add(hb_tool_t *self, const char *format, ...)
{
    hb_names_t *words = &self->words;
    char **items = (char **)reallocarray((void *)words->items, words->count + 2, sizeof *items);
    if (items)
        words->items = items;
    va_list args;
    va_start(args, format);
    if (items && vasprintf(&items[words->count], format, args) >= 0)
        items[++words->count] = NULL;
    else
        self->is_incomplete = true;
    va_end(args);
}

void hb_tool_add_all(hb_tool_t *self, const char *const *words, int count)
{
    for (int i = 0; i < count && words[i]; i++)
        hb_tool_add(self, "%s", words[i]);
}

/* Without the user's defaults for Slurm's queries, which could hide our tasks. Release the list alone, with free(). */
static char **plain_environment(void)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **list = (char **)calloc(count + 1, sizeof *list);
    for (size_t i = 0; list && i < count; i++) {
        if (!av_strstart(environ[i], "SQUEUE_", NULL) && !av_strstart(environ[i], "SCANCEL_", NULL))
            list[kept++] = environ[i];
    }
    return list;
}

/* What it prints goes to files in memory: unlike a pipe, they need no reader, and outlast us. */
static int start(hb_tool_t *self, char *const *environment)
{
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if ((self->fds[stream] = hb_lift_fd(memfd_create("output", MFD_CLOEXEC))) < 0)
            return errno;
    }
    return hb_child_start(&self->child, self->words.items, environment, self->fds);
}

hb_status_t hb_tool_start(hb_tool_t *self, hb_error_t *error)
{
    char **environment = self->is_incomplete ? NULL : plain_environment();
    if (!environment)
        return hb_fail_memory(error);
    const char *name = self->words.items[0];
    hb_log(HB_LOG_DEBUG, "cluster: running %s", name);
    const int code = start(self, environment);
    free((void *)environment);
    return code == 0 ? HB_OK
                     : hb_fail(error, HB_ERR_STARTUP, "cannot run %s: %s", name,
                               code == ENOENT ? "it is not installed, or not in PATH" : strerror(code));
}

char *hb_read_tail(int fd, size_t most)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return NULL;
    const size_t size = HB_MIN((size_t)file.st_size, most);
    char *text = calloc(size + 1, 1);
    if (text && TEMP_FAILURE_RETRY(pread(fd, text, size, file.st_size - (off_t)size)) < 0) {
        free(text);
        return NULL;
    }
    return text;
}

void hb_tool_explain(const hb_tool_t *self, hb_error_t *error)
{
    char *text = hb_read_tail(self->fds[STDERR_FILENO], MAX_COMPLAINT), *rest = NULL;
    const char *last[LAST_LINES] = { 0 };
    for (char *line = text ? strtok_r(text, "\r\n", &rest) : NULL; line; line = strtok_r(NULL, "\r\n", &rest)) {
        if (last[LAST_LINES - 1] && strcmp(line, last[LAST_LINES - 1]) == 0)
            continue;
        memmove((void *)last, (const void *)(last + 1), sizeof last - sizeof *last);
        last[LAST_LINES - 1] = line;
    }
    char said[sizeof error->message] = "";
    for (int i = 0; i < LAST_LINES; i++) {
        if (last[i])
            av_strlcatf(said, sizeof said, "%s%s", *said ? "; " : "", last[i]);
    }
    free(text);

    const char *name = self->words.items[0];
    const int status = self->child.status;
    if (WIFSIGNALED(status))
        hb_error_set(error, "%s was killed (signal %d)", name, WTERMSIG(status));
    else if (!*said)
        hb_error_set(error, "%s ended with exit %d, and gave no reason", name, WEXITSTATUS(status));
    else if (av_strstart(said, name, NULL))
        hb_error_set(error, "%s", said);
    else
        hb_error_set(error, "%s: %s", name, said);
}

static hb_status_t await_output(hb_tool_t *self, hb_interrupt_t *interrupt, char **output, hb_error_t *error)
{
    HB_TRY(hb_tool_start(self, error));
    const int64_t deadline_ns = hb_clock_ns() + PATIENCE_SECONDS * HB_NS_PER_SECOND;
    for (; !hb_child_has_ended(&self->child); poll(NULL, 0, POLL_MS)) {
        HB_TRY(hb_interrupt_check(interrupt, error));
        if (hb_clock_ns() >= deadline_ns)
            return hb_fail(error, HB_ERR_STARTUP, "%s did not answer within %d s", self->words.items[0],
                           PATIENCE_SECONDS);
    }

    /* Where the host program has taken the exit status, a complaint in place of an answer has to do. */
    const bool only_complains =
        lseek(self->fds[STDOUT_FILENO], 0, SEEK_END) == 0 && lseek(self->fds[STDERR_FILENO], 0, SEEK_END) > 0;
    if (self->child.status != 0 || (self->child.is_status_lost && only_complains)) {
        hb_tool_explain(self, error);
        return HB_ERR_STARTUP;
    }
    *output = hb_read_tail(self->fds[STDOUT_FILENO], MAX_OUTPUT);
    return *output ? HB_OK : hb_fail_memory(error);
}

hb_status_t hb_tool_ask(hb_tool_t *self, hb_interrupt_t *interrupt, char **output, hb_error_t *error)
{
    const hb_status_t status = await_output(self, interrupt, output, error);
    hb_tool_close(self);
    return status;
}

void hb_tool_close(hb_tool_t *self)
{
    hb_child_end(&self->child, SIGKILL);
    for (int i = 0; i < HB_CHILD_FDS; i++) {
        if (self->fds[i] > 0)
            close(self->fds[i]);
    }
    hb_names_clear(&self->words);
    *self = (hb_tool_t){ 0 };
}
