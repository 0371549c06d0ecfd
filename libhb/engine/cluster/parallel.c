/* Attempts as the jobs of GNU parallel. One parallel runs at a time, as two would each fill the machines. */
#include "libhb/base/log.h"
#include "libhb/engine/cluster/scheduler.h"
#include "libhb/engine/cluster/tool.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Lesser ones count the jobs that failed. */
#define OWN_ERROR_STATUS 255

/* While it starts up, it ignores SIGTERM. */
#define STOP_SIGNAL SIGINT

#define MAX_LOGINS_TRIED 8

typedef struct parallel {
    hb_scheduler_t scheduler;
    hb_tool_t tool;
    bool has_lost_tasks; /* One never started, so a machine may be down. */
} parallel_t;

static hb_status_t check(hb_scheduler_t *self, hb_error_t *error)
{
    hb_tool_t tool = { 0 };
    hb_tool_add_words(&tool, "parallel", "--version");
    char *text = NULL;
    hb_status_t status = hb_tool_ask(&tool, self->interrupt, &text, error);
    if (status == HB_OK && !strstr(text, "GNU parallel"))
        status = hb_fail(error, HB_ERR_STARTUP, "the one in PATH is another program");
    free(text);
    return status == HB_ERR_STARTUP ? hb_error_prefix(error, status, "GNU parallel is needed (not moreutils')")
                                    : status;
}

static hb_status_t submit(hb_scheduler_t *scheduler, hb_attempt_t *attempts, int count, hb_error_t *error)
{
    parallel_t *self = (parallel_t *)scheduler;
    hb_tool_t *tool = &self->tool;
    if (tool->child.pid)
        return HB_OK;

    /* One x264 keeps about three cores busy. Only the command is shell text: parallel quotes what follows ":::". */
    hb_tool_add_words(tool, "parallel", "--null", "--jobs", scheduler->has_large_tasks ? "1" : "34%");
    /* A login that is down fails in a moment, so it would take nearly every task again. With this, parallel passes such
     * a job on to another. --filter-hosts would forget the user's counts of cores, and dies of ssh's messages. */
    if (self->has_lost_tasks)
        hb_tool_add(tool, "--retries=%d", MAX_LOGINS_TRIED);
    hb_tool_add_all(tool, (const char *const *)scheduler->options->items, scheduler->options->count);
    hb_tool_add_words(tool, "/bin/sh", ":::", scheduler->workspace->script, ":::", scheduler->workspace->script,
                      ":::", scheduler->worker, ":::");
    int due = 0;
    for (int i = 0; i < count; i++) {
        if (attempts[i].state == HB_ATTEMPT_DUE) {
            hb_tool_add_words(tool, attempts[i].name);
            due++;
        }
    }
    const hb_status_t status = hb_tool_start(tool, error);
    if (status != HB_OK) {
        hb_tool_close(tool);
        return status;
    }
    for (int i = 0; i < count; i++)
        attempts[i].state = attempts[i].state == HB_ATTEMPT_DUE ? HB_ATTEMPT_OUT : attempts[i].state;
    hb_log(HB_LOG_INFO, "GNU parallel: started with %d task%s", due, due == 1 ? "" : "s");
    return HB_OK;
}

static hb_status_t watch(hb_scheduler_t *scheduler, hb_attempt_t *attempts, int count, hb_error_t *error)
{
    parallel_t *self = (parallel_t *)scheduler;
    hb_tool_t *tool = &self->tool;
    if (!tool->child.pid || !hb_child_has_ended(&tool->child))
        return HB_OK;
    const bool refuses = WIFEXITED(tool->child.status) && WEXITSTATUS(tool->child.status) == OWN_ERROR_STATUS;
    hb_tool_explain(tool, error);
    hb_tool_close(tool);
    for (hb_attempt_t *each = attempts; each < attempts + count; each++) {
        if (each->state == HB_ATTEMPT_OUT) {
            each->state = HB_ATTEMPT_OVER;
            each->fate = *error;
            const hb_attempt_log_t log = hb_workspace_read_log(scheduler->workspace, each->name);
            self->has_lost_tasks |= !log.text;
            free(log.text);
        }
    }
    return refuses ? HB_ERR_STARTUP : HB_OK;
}

/* It ends its jobs, and over ssh they end with their connections. */
static void cancel(hb_scheduler_t *self)
{
    hb_child_signal(&((parallel_t *)self)->tool.child, STOP_SIGNAL);
}

static bool is_idle(hb_scheduler_t *self)
{
    return hb_child_has_ended(&((parallel_t *)self)->tool.child);
}

static void clear(hb_scheduler_t *self)
{
    hb_tool_t *tool = &((parallel_t *)self)->tool;
    hb_child_end(&tool->child, STOP_SIGNAL);
    hb_tool_close(tool);
}

const hb_scheduler_class_t hb_gnu_parallel = {
    .name = "parallel",
    .size = sizeof(parallel_t),
    .script = { .place = "0", .exit_status = "0" /* So that --retries is only for those that never got so far. */ },
    .check = check,
    .submit = submit,
    .watch = watch,
    .cancel = cancel,
    .is_idle = is_idle,
    .clear = clear,
};
