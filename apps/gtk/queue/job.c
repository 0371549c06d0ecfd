#include "apps/gtk/queue/job.h"

#include "apps/gtk/paths.h"

#include <handbrake/estimate.h>

G_DEFINE_FINAL_TYPE(DsJob, ds_job, G_TYPE_OBJECT)

static guint changed_signal;

static void finalize(GObject *object)
{
    DsJob *self = DS_JOB(object);
    ds_job_reset(self, DS_JOB_WAITING);
    json_decref(self->json);
    g_free(self->source);
    g_free(self->destination);
    g_free(self->preset_name);
    g_free(self->setup_warnings);
    g_ptr_array_unref(self->replaceable);
    G_OBJECT_CLASS(ds_job_parent_class)->finalize(object);
}

static void ds_job_class_init(DsJobClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", DS_TYPE_JOB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ds_job_init(DsJob *self)
{
    self->replaceable = g_ptr_array_new_with_free_func(g_free);
    ds_job_reset(self, DS_JOB_WAITING);
}

/* The program may be started in another folder before the job runs. */
static char *anchor_path(json_t *job, const char *object_key, const char *key)
{
    json_t *object = json_object_get(job, object_key);
    char *path = hb_json_path_text(json_object_get(object, key));
    if (!path || !*path || g_path_is_absolute(path))
        return path ? path : g_strdup("");
    g_autofree char *folder = g_get_current_dir();
    char *absolute = g_build_filename(folder, path, NULL);
    free(path);
    json_object_set_new(object, key, hb_json_path(absolute));
    return absolute;
}

DsJob *ds_job_new(const json_t *json)
{
    DsJob *self = g_object_new(DS_TYPE_JOB, NULL);
    self->json = json_is_object(json) ? json_deep_copy(json) : json_object();
    self->source = anchor_path(self->json, "Source", "Path");
    self->destination = anchor_path(self->json, "Destination", "File");

    hb_job_t *job = NULL;
    hb_error_t error;
    if (ds_job_parse(self->json, &job, &error) != HB_OK) {
        self->state = DS_JOB_FAILED;
        self->message = g_strdup(error.message);
    } else if (hb_job_is_estimate(job)) {
        self->state = DS_JOB_FAILED;
        self->message = g_strdup("this job asks only for an estimate; here, open its video and press Estimate");
    }
    hb_job_close(&job);
    return self;
}

hb_status_t ds_job_parse(const json_t *json, hb_job_t **job, hb_error_t *error)
{
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    return hb_job_parse(text ? text : "", job, error);
}

void ds_job_reset(DsJob *self, DsJobState state)
{
    self->state = state;
    self->progress = (DsProgress){ .seconds_left = -1 };
    self->seconds = 0;
    g_clear_pointer(&self->result, g_free);
    g_clear_pointer(&self->held_by, g_free);
    g_clear_pointer(&self->message, g_free);
    g_clear_pointer(&self->warnings, g_free);
    g_clear_pointer(&self->log, g_free);
}

gboolean ds_job_is_pending(DsJob *self)
{
    return self->state == DS_JOB_WAITING || self->state == DS_JOB_RUNNING;
}

gboolean ds_job_has_warnings(DsJob *self)
{
    return self->setup_warnings || self->warnings;
}

void ds_job_changed(DsJob *self)
{
    g_signal_emit(self, changed_signal, 0);
}
