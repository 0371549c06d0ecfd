#include "apps/gtk/estimator.h"

#include "apps/common/estimate_text.h"
#include "apps/gtk/queue/runner.h"

typedef struct Run {
    DsEstimator *estimator; /* NULL once it is canceled. */
    DsRunner *runner;
    double fraction;
} Run;

struct _DsEstimator {
    GObject parent;
    json_t *job; /* Without the output's name. */
    Run *run;
    char *result;
};

G_DEFINE_FINAL_TYPE(DsEstimator, ds_estimator, G_TYPE_OBJECT)

static guint changed_signal, failed_signal, runs_alive;

static void on_progress(gpointer data, const DsProgress *progress)
{
    Run *run = data;
    run->fraction = MAX(run->fraction, progress->fraction);
    if (run->estimator)
        g_signal_emit(run->estimator, changed_signal, 0);
}

static void on_end(gpointer data, const DsOutcome *outcome)
{
    g_autofree Run *run = data;
    DsEstimator *self = run->estimator;
    runs_alive--;
    if (!self)
        return;
    self->run = NULL;
    const hb_estimate_t *estimate = &outcome->estimate;
    if (outcome->state == DS_JOB_DONE)
        self->result =
            g_strdup_printf("%s%s\n%s", estimate_size_text(estimate->bytes).text,
                            estimate->is_incomplete ? ", incomplete" : "", estimate_time_text(estimate->seconds).text);
    g_signal_emit(self, changed_signal, 0);
    if (outcome->message)
        g_signal_emit(self, failed_signal, 0, outcome->message);
}

void ds_estimator_cancel(DsEstimator *self)
{
    Run *run = g_steal_pointer(&self->run);
    if (!run)
        return;
    run->estimator = NULL;
    ds_runner_cancel(run->runner);
}

static void forget(DsEstimator *self)
{
    ds_estimator_cancel(self);
    g_clear_pointer(&self->result, g_free);
}

void ds_estimator_set_job(DsEstimator *self, const json_t *job)
{
    json_t *nameless = json_deep_copy(job);
    json_object_del(json_object_get(nameless, "Destination"), "File");
    json_object_set_new(json_object_get(nameless, "Downshift"), "Estimate", json_true());
    if (!json_equal(nameless, self->job))
        forget(self);
    json_decref(self->job);
    self->job = nameless;
}

void ds_estimator_start(DsEstimator *self)
{
    forget(self);
    g_autoptr(DsJob) job = ds_job_new(self->job);
    self->run = g_new0(Run, 1);
    self->run->estimator = self;
    self->run->runner = ds_runner_estimate(job, (DsRunnerClient){ on_progress, on_end, self->run });
    runs_alive++;
}

gboolean ds_estimator_is_running(DsEstimator *self)
{
    return self->run != NULL;
}

char *ds_estimator_describe(DsEstimator *self)
{
    return self->run ? g_strdup_printf("Estimating… %d%%", (int)(self->run->fraction * 100)) : g_strdup(self->result);
}

void ds_estimator_wait_for_all(void)
{
    while (runs_alive > 0)
        g_main_context_iteration(NULL, TRUE);
}

static void finalize(GObject *object)
{
    DsEstimator *self = DS_ESTIMATOR(object);
    forget(self);
    json_decref(self->job);
    G_OBJECT_CLASS(ds_estimator_parent_class)->finalize(object);
}

static void ds_estimator_class_init(DsEstimatorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", DS_TYPE_ESTIMATOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    failed_signal = g_signal_new("failed", DS_TYPE_ESTIMATOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                 G_TYPE_STRING);
}

static void ds_estimator_init(DsEstimator *self)
{
}
