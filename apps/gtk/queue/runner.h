/* One run of a job: started, waited for and closed on a thread of its own. Call these, and expect the callbacks, on the
 * main thread. */
#ifndef DS_RUNNER_H
#define DS_RUNNER_H

#include "apps/gtk/queue/job.h"

#include <handbrake/estimate.h>

typedef struct DsRunner DsRunner;

/* The members mean what those of DsJob do. */
typedef struct {
    DsJobState state;
    double seconds;
    char *result, *held_by, *message;
    char *warnings;
    hb_estimate_t estimate; /* Once an estimate is done. */
} DsOutcome;

typedef struct {
    void (*on_progress)(gpointer data, const DsProgress *progress);
    /* The last call: the runner is freed when it returns. */
    void (*on_end)(gpointer data, const DsOutcome *outcome);
    gpointer data;
} DsRunnerClient;

/* Ends as DS_JOB_HELD rather than replace a file that is not among the job's replaceable ones, however late it came. */
DsRunner *ds_runner_start(DsJob *job, DsRunnerClient client);

/* Writes nothing. */
DsRunner *ds_runner_estimate(DsJob *job, DsRunnerClient client);

/* Both return at once. A canceled run keeps its finished segments. */
void ds_runner_set_paused(DsRunner *self, gboolean paused);
void ds_runner_cancel(DsRunner *self);

#endif
