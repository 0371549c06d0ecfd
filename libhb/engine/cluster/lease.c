#include "libhb/engine/cluster/lease.h"

#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/base/process.h"
#include "libhb/base/thread.h"
#include "libhb/engine/segment/store.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORKER_NAME "downshift"

/* For tasks to end: more than Slurm's usual KillWait; than NFS may take to show that their script is gone; and than a
 * worker needs to leave after its work. */
#define ENDING_NS  (35 * HB_NS_PER_SECOND)
#define ORPHANS_NS (75 * HB_NS_PER_SECOND)
#define LEAVING_NS (5 * HB_NS_PER_SECOND)

#define FIRST_WAIT_MS 20
#define LAST_WAIT_MS  2000

static const hb_scheduler_class_t *const classes[] = {
    [HB_CLUSTER_SLURM] = &hb_slurm,
    [HB_CLUSTER_PARALLEL] = &hb_gnu_parallel,
};

typedef struct time_limit {
    hb_interrupt_t interrupt;
    hb_interrupt_t *outer; /* May be NULL. */
    int64_t deadline_ns;
} time_limit_t;

static bool is_past(void *opaque)
{
    const time_limit_t *limit = opaque;
    return hb_clock_ns() >= limit->deadline_ns ||
           (limit->outer && hb_interrupt_check(limit->outer, &(hb_error_t){ 0 }) != HB_OK);
}

static void start_limit(time_limit_t *limit, int64_t ns, hb_interrupt_t *outer)
{
    *limit = (time_limit_t){ { .is_canceled = is_past, .opaque = limit }, outer, hb_clock_ns() + ns };
}

/* Until no worker is in the folder of segments and the scheduler, unless it is NULL, has none. False if time ran out.
 */
static bool await_quiet(const hb_workspace_t *workspace, hb_scheduler_t *scheduler, time_limit_t *limit)
{
    for (int ms = FIRST_WAIT_MS; !is_past(limit); ms = HB_MIN(ms * 3 / 2, LAST_WAIT_MS)) {
        if (!hb_store_is_held(workspace->store) && (!scheduler || scheduler->class->is_idle(scheduler)))
            return true;
        poll(NULL, 0, ms);
    }
    return false;
}

static hb_scheduler_t *create_scheduler(hb_scheduler_t common)
{
    hb_scheduler_t *scheduler = calloc(1, common.class->size);
    if (scheduler)
        *scheduler = common;
    return scheduler;
}

/* What they have finished is kept. The rest is less work than taking them over would be, with another plan perhaps. */
static void end_orphans(hb_workspace_t *workspace, hb_interrupt_t *interrupt)
{
    time_limit_t limit;
    start_limit(&limit, ORPHANS_NS, interrupt);
    bool has_orphans = false;
    for (size_t i = 0; i < HB_COUNT(classes); i++) {
        if (!hb_workspace_has_script(workspace, classes[i]->name))
            continue;
        has_orphans = true;
        hb_log(HB_LOG_INFO, "Ending any tasks that an earlier run has left with %s", classes[i]->name);
        hb_scheduler_t *earlier =
            create_scheduler((hb_scheduler_t){ classes[i], workspace, .interrupt = &limit.interrupt });
        if (earlier)
            classes[i]->cancel(earlier);
        free(earlier);
    }
    hb_workspace_empty(workspace);
    if (has_orphans)
        await_quiet(workspace, NULL, &limit);
}

/* A bare name is left to each machine's PATH. */
static char *choose_worker(const char *named)
{
    /* In a build folder; under a prefix, with the library in lib or in a folder of that. */
    static const char *const places[] = { "../bin/", "../../bin/", "", NULL };
    char path[PATH_MAX];
    if (!named || !*named)
        return strdup(hb_find_own_program(WORKER_NAME, places, path) ? path : WORKER_NAME);
    if (*named == '/' || !strchr(named, '/'))
        return strdup(named);
    char *folder = get_current_dir_name(), *whole = hb_path_join(folder ? folder : ".", named);
    free(folder);
    return whole;
}

hb_status_t hb_lease_take(hb_lease_t *self, const hb_job_t *job, const hb_run_params_t *params,
                          hb_interrupt_t *interrupt, hb_error_t *error)
{
    HB_TRY(hb_cluster_setting_parse(job->cluster.setting, &self->setting, error));
    if (self->setting.options.count > 0 && !params->trusts_cluster_options)
        return hb_fail(error, HB_ERR_INVALID,
                       "Downshift.Cluster: its options can run any program, so only a job that is trusted may have "
                       "some: %s",
                       job->cluster.setting);
    if (!(self->worker = choose_worker(params->cluster_worker)))
        return hb_fail_memory(error);

    HB_TRY(hb_workspace_open(job, true, &self->workspace, error));
    end_orphans(self->workspace, interrupt);
    HB_TRY(hb_interrupt_check(interrupt, error));
    self->scheduler = create_scheduler((hb_scheduler_t){
        .class = classes[self->setting.kind],
        .workspace = self->workspace,
        .interrupt = interrupt,
        .options = &self->setting.options,
        .worker = self->worker,
        .has_large_tasks = job->cluster.tasks > 0,
    });
    return self->scheduler ? self->scheduler->class->check(self->scheduler, error) : hb_fail_memory(error);
}

static void cancel_tasks(hb_lease_t *self, bool waits)
{
    hb_scheduler_t *scheduler = self->scheduler;
    hb_interrupt_t *runs_own = scheduler->interrupt;
    time_limit_t limit;
    start_limit(&limit, ENDING_NS, NULL);
    scheduler->interrupt = &limit.interrupt;
    scheduler->class->cancel(scheduler);
    if (waits && !await_quiet(self->workspace, scheduler, &limit))
        hb_log(HB_LOG_WARNING, "some tasks were told to end, and have not yet");
    scheduler->interrupt = runs_own;
}

void hb_lease_settle(hb_lease_t *self)
{
    time_limit_t limit;
    start_limit(&limit, LEAVING_NS, self->scheduler->interrupt);
    if (!await_quiet(self->workspace, NULL, &limit))
        cancel_tasks(self, true);
}

void hb_lease_end(hb_lease_t *self, bool waits)
{
    if (self->scheduler && self->workspace->script) {
        hb_workspace_empty(self->workspace);
        cancel_tasks(self, waits);
    }
    if (self->scheduler && self->scheduler->class->clear)
        self->scheduler->class->clear(self->scheduler);
    free(self->scheduler);
    hb_workspace_close(&self->workspace);
    hb_names_clear(&self->setting.options);
    free(self->worker);
    *self = (hb_lease_t){ 0 };
}

void hb_lease_discard(const hb_job_t *job, hb_interrupt_t *interrupt)
{
    hb_workspace_t *workspace;
    if (hb_workspace_open(job, false, &workspace, &(hb_error_t){ 0 }) != HB_OK)
        return;
    end_orphans(workspace, interrupt);
    hb_workspace_close(&workspace);
}
