#include "libhb/engine/cluster/dispatch.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

#define MAX_TRIES    3
#define MAX_WARNINGS 20

/* For a finished task's receipt to show here: a little more than NFS keeps what it knows of a folder. */
#define RECEIPT_PATIENCE_NS (75 * HB_NS_PER_SECOND)

/* A shell's exit statuses. */
enum {
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
    KILLED = 128, /* Plus the signal. */
};

typedef struct history {
    int failures;
    bool has_ended;      /* The attempt had, before the tasks' states were read. */
    int64_t deadline_ns; /* For the receipt of one that says it succeeded; otherwise 0. */
} history_t;

struct hb_dispatch {
    const hb_job_plan_t *plan;
    hb_scheduler_t *scheduler;
    hb_dispatch_tally_t *tally;
    int count;
    hb_task_state_t *states;
    hb_attempt_t *attempts;
    history_t *histories;
    bool has_started;
    int out_when_refused; /* How many attempts the scheduler had when it would take no more; otherwise 0. */
    hb_status_t verdict;  /* Of the first task that was given up, */
    hb_error_t failure;   /* and why. */
};

hb_dispatch_t *hb_dispatch_create(const hb_job_plan_t *plan, hb_scheduler_t *scheduler, hb_dispatch_tally_t *tally)
{
    hb_dispatch_t *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    const int count = hb_plan_task_count(plan);
    *self = (hb_dispatch_t){
        .plan = plan,
        .scheduler = scheduler,
        .tally = tally,
        .count = count,
        .states = calloc(count, sizeof *self->states),
        .attempts = calloc(count, sizeof *self->attempts),
        .histories = calloc(count, sizeof *self->histories),
    };
    if (!self->states || !self->attempts || !self->histories)
        hb_dispatch_close(&self);
    return self;
}

static bool is_submitted(const hb_attempt_t *attempt)
{
    return attempt->state == HB_ATTEMPT_OUT || attempt->state == HB_ATTEMPT_OVER;
}

static void note_ends(hb_dispatch_t *self)
{
    for (int i = 0; i < self->count; i++) {
        if (!is_submitted(&self->attempts[i]))
            continue;
        const hb_attempt_log_t log = hb_workspace_read_log(self->scheduler->workspace, self->attempts[i].name);
        self->has_started |= log.text != NULL;
        self->histories[i].has_ended = log.exit_status >= 0 || self->attempts[i].state == HB_ATTEMPT_OVER;
        free(log.text);
    }
}

/* Passes on its warnings, each once whichever tasks repeat it, and returns its last other line; "" if there is none. */
static const char *sift_log(hb_dispatch_t *self, int task, const hb_attempt_log_t *log)
{
    json_t **said = &self->tally->warnings;
    const char *last = "", *text;
    char *rest = log->lines;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (!av_strstart(line, "warning: ", &text)) {
            last = *line ? line : last;
        } else if (!json_object_get(*said, text) && json_object_size(*said) < MAX_WARNINGS) {
            *said = *said ? *said : json_object();
            json_object_set_new_nocheck(*said, text, json_true());
            hb_log(HB_LOG_WARNING, "task %d on %s: %s", task, log->host, text);
        }
    }
    av_strstart(last, "error: ", &last);
    return last;
}

/* Of an attempt that left its task undone. The status is the job's, should it end for this. */
static hb_status_t explain(const hb_attempt_t *attempt, const hb_attempt_log_t *log, const char *last_words,
                           hb_error_t *cause)
{
    const int status = log->exit_status;
    if (!log->text)
        return hb_fail(cause, HB_ERR_STARTUP, "it did not start, or its machine does not share the folder: %s",
                       attempt->fate.message);
    if (status < 0)
        hb_error_set(cause, "%s", attempt->fate.message);
    else if (status > KILLED)
        hb_error_set(cause, "the worker was killed (signal %d)", status - KILLED);
    else if (*last_words)
        hb_error_set(cause, "%s", last_words);
    else
        hb_error_set(cause, "the worker ended with exit %d", status);
    hb_error_add_prefix(cause, "on %s", log->host);
    if (status == HB_ERR_INVALID)
        return HB_ERR_INVALID;
    return status == HB_ERR_STARTUP || status == CANNOT_RUN || status == NOT_FOUND ? HB_ERR_STARTUP : HB_ERR_FAILED;
}

static hb_status_t await_receipt(history_t *history, int task, const char *host, hb_error_t *error)
{
    if (history->deadline_ns == 0)
        history->deadline_ns = hb_clock_ns() + RECEIPT_PATIENCE_NS;
    if (hb_clock_ns() < history->deadline_ns)
        return HB_OK;
    return hb_fail(error, HB_ERR_FAILED, "task %d succeeded on %s, but its work cannot be seen from here", task, host);
}

static hb_status_t judge(hb_dispatch_t *self, int index, const hb_attempt_log_t *log, hb_error_t *error)
{
    const int task = index + 1;
    history_t *history = &self->histories[index];
    const bool is_done = self->states[index] == HB_TASK_DONE;
    if (!is_done && log->exit_status == 0)
        return await_receipt(history, task, log->host, error);

    const char *last_words = sift_log(self, task, log);
    self->attempts[index].state = HB_ATTEMPT_NONE;
    history->deadline_ns = 0;
    if (is_done) {
        hb_log(HB_LOG_VERBOSE, "cluster: task %d was done on %s", task, log->host);
        return HB_OK;
    }

    hb_error_t cause;
    const hb_status_t status = explain(&self->attempts[index], log, last_words, &cause);
    /* Such a machine fails in a moment, so it would take nearly every task that was tried again. */
    if (status == HB_ERR_INVALID)
        return hb_fail(error, status, "task %d was refused %s", task, cause.message);
    if (++history->failures < MAX_TRIES) {
        const int retries = ++self->tally->retries;
        hb_log(retries <= MAX_WARNINGS ? HB_LOG_WARNING : HB_LOG_VERBOSE, "task %d will be tried again%s: %s", task,
               retries == MAX_WARNINGS ? " (only -v2 tells of any more)" : "", cause.message);
    } else if (self->verdict == HB_OK) {
        self->verdict = hb_fail(&self->failure, status, "task %d failed %d times: %s", task, MAX_TRIES, cause.message);
    }
    return HB_OK;
}

static hb_status_t judge_ended(hb_dispatch_t *self, hb_error_t *error)
{
    for (int i = 0; i < self->count; i++) {
        if (!is_submitted(&self->attempts[i]) || (!self->histories[i].has_ended && self->states[i] != HB_TASK_DONE))
            continue;
        const hb_attempt_log_t log = hb_workspace_read_log(self->scheduler->workspace, self->attempts[i].name);
        const hb_status_t status = judge(self, i, &log, error);
        free(log.text);
        HB_TRY(status);
    }
    return HB_OK;
}

/* Returns how many are due. */
static int mark_due(hb_dispatch_t *self)
{
    int due = 0;
    for (int i = 0; i < self->count; i++) {
        hb_attempt_t *attempt = &self->attempts[i];
        const bool is_wanted = self->states[i] == HB_TASK_READY && self->histories[i].failures < MAX_TRIES;
        if (attempt->state == HB_ATTEMPT_NONE && is_wanted) {
            *attempt = (hb_attempt_t){ .state = HB_ATTEMPT_DUE };
            snprintf(attempt->name, sizeof attempt->name, "%d-%d", i + 1, ++self->tally->attempts);
        } else if (attempt->state == HB_ATTEMPT_DUE && !is_wanted) {
            attempt->state = HB_ATTEMPT_NONE;
        }
        due += attempt->state == HB_ATTEMPT_DUE;
    }
    return due;
}

static int count_submitted(const hb_dispatch_t *self)
{
    int count = 0;
    for (int i = 0; i < self->count; i++)
        count += is_submitted(&self->attempts[i]);
    return count;
}

/* A refusal beside tasks that were taken may be a limit on their number, and is no reason to drop those. */
static hb_status_t submit(hb_dispatch_t *self, hb_error_t *error)
{
    if (self->out_when_refused > 0 && count_submitted(self) > self->out_when_refused / 2)
        return HB_OK;
    const hb_status_t status = self->scheduler->class->submit(self->scheduler, self->attempts, self->count, error);
    self->out_when_refused = status == HB_ERR_STARTUP ? count_submitted(self) : 0;
    if (self->out_when_refused == 0)
        return status;
    hb_log(HB_LOG_INFO, "Further tasks will be submitted later: %s", error->message);
    return HB_OK;
}

hb_status_t hb_dispatch_step(hb_dispatch_t *self, bool may_submit, hb_dispatch_progress_t *progress, hb_error_t *error)
{
    /* In this order, so that an attempt which is seen to have ended has its receipt seen too. */
    HB_TRY(self->scheduler->class->watch(self->scheduler, self->attempts, self->count, error));
    hb_workspace_refresh(self->scheduler->workspace);
    note_ends(self);
    hb_workspace_refresh(self->scheduler->workspace);
    HB_TRY(hb_plan_poll(self->plan, self->states, &progress->fraction, error));
    HB_TRY(judge_ended(self, error));

    progress->has_started = self->has_started;
    progress->left = 0;
    for (int i = 0; i < self->count; i++)
        progress->left += self->states[i] != HB_TASK_DONE;
    if (mark_due(self) > 0)
        return may_submit ? submit(self, error) : HB_OK;
    if (progress->left == 0 || count_submitted(self) > 0)
        return HB_OK;
    *error = self->failure;
    return self->verdict;
}

void hb_dispatch_close(hb_dispatch_t **dispatch)
{
    hb_dispatch_t *self = *dispatch;
    if (!self)
        return;
    free(self->states);
    free(self->attempts);
    free(self->histories);
    free(self);
    *dispatch = NULL;
}
