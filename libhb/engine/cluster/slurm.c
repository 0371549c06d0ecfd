/* Attempts as the elements of job arrays. All of a workspace's arrays have one name, by which they can be found even
 * if whoever submitted them was killed before it learned their numbers. */
#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/engine/cluster/scheduler.h"
#include "libhb/engine/cluster/tool.h"

#include <libavutil/avstring.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* About what one x264 keeps busy. */
#define CPUS_PER_TASK 4

#define USUAL_MAX_ARRAY 1001

/* Logs tell of nearly every end, so squeue is asked ever more rarely. */
#define FIRST_INTERVAL_NS HB_NS_PER_SECOND
#define LAST_INTERVAL_NS  (30 * HB_NS_PER_SECOND)

typedef struct slurm {
    hb_scheduler_t scheduler;
    long cpus, max_array;
    int64_t interval_ns, next_query_ns;
    char said[sizeof(hb_error_t)]; /* Why nothing runs, as it was last logged. */
} slurm_t;

typedef struct row {
    long array, index;
    const char *state, *node, *reason;
} row_t;

static void add_name(hb_tool_t *tool, const char *option, const hb_scheduler_t *self)
{
    hb_tool_add(tool, "%s=downshift-%016" PRIx64, option, self->workspace->id);
}

/* A command about our own jobs. */
static hb_tool_t tool_for_jobs(const hb_scheduler_t *self, const char *program)
{
    hb_tool_t tool = { 0 };
    hb_tool_add_words(&tool, program);
    hb_tool_add(&tool, "--user=%u", getuid());
    add_name(&tool, "--name", self);
    return tool;
}

/* Lowers *limit to the number after `label`. */
static void heed_limit(const char *text, const char *label, long *limit)
{
    const char *found = strstr(text, label);
    const long number = found ? strtol(found + strlen(label) + strspn(found + strlen(label), " ="), NULL, 10) : 0;
    if (number > 0)
        *limit = HB_MIN(*limit, number);
}

static hb_status_t check(hb_scheduler_t *scheduler, hb_error_t *error)
{
    slurm_t *self = (slurm_t *)scheduler;
    hb_tool_t tool = { 0 };
    char *text;
    hb_tool_add_words(&tool, "sinfo", "--noheader", "--exact", "--format=cpus=%c");
    const hb_status_t status = hb_tool_ask(&tool, scheduler->interrupt, &text, error);
    if (status != HB_OK)
        return status == HB_ERR_STARTUP ? hb_error_prefix(error, status, "Slurm cannot be used") : status;
    self->cpus = CPUS_PER_TASK;
    for (const char *at = text; (at = strstr(at, "cpus=")); at++)
        heed_limit(at, "cpus", &self->cpus);
    free(text);

    hb_tool_add_words(&tool, "scontrol", "show", "config");
    HB_TRY(hb_tool_ask(&tool, scheduler->interrupt, &text, error));
    self->max_array = USUAL_MAX_ARRAY;
    heed_limit(text, "MaxArraySize", &self->max_array);
    heed_limit(text, "max_array_tasks", &self->max_array);
    free(text);
    return HB_OK;
}

/* sbatch refuses --cpus-per-task beside it. */
static bool has_cpus_per_gpu(const hb_names_t *options)
{
    for (int i = 0; i < options->count; i++) {
        if (av_strstart(options->items[i], "--cpus-per-gpu", NULL))
            return true;
    }
    return false;
}

/* Of those that are due among `count`. No file name is an option's value, where sbatch would expand a % in it. */
static hb_status_t submit_array(slurm_t *self, hb_attempt_t *attempts, int count, int due, hb_error_t *error)
{
    const hb_scheduler_t *scheduler = &self->scheduler;
    const char *script = scheduler->workspace->script;
    hb_tool_t tool = { 0 };
    hb_tool_add_words(&tool, "sbatch", "--output=/dev/null");
    if (!has_cpus_per_gpu(scheduler->options))
        hb_tool_add(&tool, "--cpus-per-task=%ld", self->cpus);
    hb_tool_add_all(&tool, (const char *const *)scheduler->options->items, scheduler->options->count);
    /* If the last of those lacks its value, it takes this, and sbatch's answer shows it. */
    hb_tool_add_words(&tool, "--parsable");
    add_name(&tool, "--job-name", scheduler);
    hb_tool_add(&tool, "--array=0-%d", due - 1);
    hb_tool_add_words(&tool, script, script, scheduler->worker);
    for (int i = 0; i < count; i++) {
        if (attempts[i].state == HB_ATTEMPT_DUE)
            hb_tool_add_words(&tool, attempts[i].name);
    }

    char *text;
    HB_TRY(hb_tool_ask(&tool, scheduler->interrupt, &text, error));
    /* A site's own filter may have its say first. */
    long array = 0;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        array = av_isdigit(*line) ? strtol(line, NULL, 10) : array;
    free(text);
    if (array <= 0)
        return hb_fail(error, HB_ERR_STARTUP, "sbatch gave no job's number; check its options");

    for (int i = 0, index = 0; i < count; i++) {
        if (attempts[i].state != HB_ATTEMPT_DUE)
            continue;
        attempts[i].state = HB_ATTEMPT_OUT;
        attempts[i].array = array;
        attempts[i].index = index++;
    }
    hb_log(HB_LOG_INFO, "Slurm: submitted %d task%s as job %ld", due, due == 1 ? "" : "s", array);
    self->interval_ns = FIRST_INTERVAL_NS;
    self->next_query_ns = hb_clock_ns() + FIRST_INTERVAL_NS;
    return HB_OK;
}

static hb_status_t submit(hb_scheduler_t *scheduler, hb_attempt_t *attempts, int count, hb_error_t *error)
{
    slurm_t *self = (slurm_t *)scheduler;
    for (int first = 0, end = 0; first < count; first = end) {
        int due = 0;
        for (; end < count && due < self->max_array; end++)
            due += attempts[end].state == HB_ATTEMPT_DUE;
        if (due > 0)
            HB_TRY(submit_array(self, attempts + first, end - first, due, error));
    }
    return HB_OK;
}

static bool parse_row(char *line, row_t *row)
{
    const char *array = strsep(&line, "|"), *index = strsep(&line, "|");
    row->state = strsep(&line, "|");
    row->node = strsep(&line, "|");
    row->reason = line;
    if (!line)
        return false;
    row->array = strtol(array, NULL, 10);
    row->index = strtol(index, NULL, 10);
    return true;
}

/* NULL unless the state is a final one. A job that is requeued, after a preemption or a node's failure, is pending. */
static const char *advice_on_end(const char *state)
{
    static const struct {
        const char *state, *advice;
    } ends[] = {
        { "BOOT_FAIL", "" },
        { "CANCELLED", "" },
        { "COMPLETED", "" },
        { "DEADLINE", "" },
        { "FAILED", "" },
        { "NODE_FAIL", "" },
        { "PREEMPTED", "" },
        { "OUT_OF_MEMORY", "; ask for more with --mem" },
        { "TIMEOUT", "; ask for more with --time" },
    };
    for (size_t i = 0; i < HB_COUNT(ends); i++) {
        if (strcmp(state, ends[i].state) == 0)
            return ends[i].advice;
    }
    return NULL;
}

static void say_why_nothing_runs(slurm_t *self, hb_log_level_t level, const char *reason)
{
    if (strcmp(reason, self->said) != 0)
        hb_log(level, "Waiting for Slurm: %s", reason);
    av_strlcpy(self->said, reason, sizeof self->said);
}

static void read_queue(slurm_t *self, char *text, hb_attempt_t *attempts, int count)
{
    for (hb_attempt_t *each = attempts; each < attempts + count; each++) {
        if (each->state == HB_ATTEMPT_OUT) {
            each->state = HB_ATTEMPT_OVER;
            hb_error_set(&each->fate, "Slurm no longer lists job %ld_%ld", each->array, each->index);
        }
    }

    const char *reason = NULL;
    bool is_running = false;
    row_t row;
    for (char *line; (line = strsep(&text, "\n"));) {
        hb_attempt_t *attempt = parse_row(line, &row) ? attempts : attempts + count;
        while (attempt < attempts + count &&
               (attempt->state != HB_ATTEMPT_OVER || attempt->array != row.array || attempt->index != row.index))
            attempt++;
        if (attempt == attempts + count)
            continue;

        const char *advice = advice_on_end(row.state);
        if (advice)
            hb_error_set(&attempt->fate, "Slurm's job %ld_%ld ended as %s%s%s%s", row.array, row.index, row.state,
                         *row.node ? " on " : "", row.node, advice);
        else
            attempt->state = HB_ATTEMPT_OUT;
        if (strcmp(row.state, "PENDING") == 0 && strcmp(row.reason, "None") != 0)
            reason = row.reason;
        is_running |= strcmp(row.state, "RUNNING") == 0 || strcmp(row.state, "COMPLETING") == 0;
    }

    hb_error_t line;
    if (reason && !is_running) {
        hb_error_set(&line, "the tasks are pending (%s)", reason);
        say_why_nothing_runs(self, HB_LOG_INFO, line.message);
    }
}

static hb_status_t watch(hb_scheduler_t *scheduler, hb_attempt_t *attempts, int count, hb_error_t *error)
{
    slurm_t *self = (slurm_t *)scheduler;
    if (self->interval_ns == 0 || hb_clock_ns() < self->next_query_ns)
        return HB_OK;
    hb_tool_t tool = tool_for_jobs(scheduler, "squeue");
    hb_tool_add_words(&tool, "--noheader", "--all", "--array", "--states=all", "--format=%F|%K|%T|%N|%r");
    char *text = NULL;
    const hb_status_t status = hb_tool_ask(&tool, scheduler->interrupt, &text, error);
    /* Tasks go on while their controller is away. */
    if (status == HB_ERR_STARTUP)
        say_why_nothing_runs(self, HB_LOG_WARNING, error->message);
    else if (status == HB_OK)
        read_queue(self, text, attempts, count);
    free(text);
    self->interval_ns = HB_MIN(self->interval_ns * 3 / 2, LAST_INTERVAL_NS);
    self->next_query_ns = hb_clock_ns() + self->interval_ns;
    return status == HB_ERR_STARTUP ? HB_OK : status;
}

static void cancel(hb_scheduler_t *self)
{
    hb_tool_t tool = tool_for_jobs(self, "scancel");
    hb_tool_add_words(&tool, "--quiet");
    char *text = NULL;
    hb_error_t error;
    const hb_status_t status = hb_tool_ask(&tool, self->interrupt, &text, &error);
    if (status != HB_OK)
        hb_log(HB_LOG_WARNING, "Slurm may still list tasks, which will end by themselves: %s",
               status == HB_ERR_CANCELED ? "scancel did not answer" : error.message);
    free(text);
}

/* Also if there is no telling, since waiting would not help. */
static bool is_idle(hb_scheduler_t *self)
{
    hb_tool_t tool = tool_for_jobs(self, "squeue");
    hb_tool_add_words(&tool, "--noheader", "--all", "--format=|");
    char *text = NULL;
    hb_error_t ignored;
    const bool is_empty = hb_tool_ask(&tool, self->interrupt, &text, &ignored) != HB_OK || !strchr(text, '|');
    free(text);
    return is_empty;
}

const hb_scheduler_class_t hb_slurm = {
    .name = "slurm",
    .size = sizeof(slurm_t),
    .script = { .place = "SLURM_ARRAY_TASK_ID", .exit_status = "status" },
    .check = check,
    .submit = submit,
    .watch = watch,
    .cancel = cancel,
    .is_idle = is_idle,
};
