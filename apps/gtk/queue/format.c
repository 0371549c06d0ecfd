#include "apps/gtk/queue/format.h"

#include "apps/gtk/paths.h"

#include <handbrake/queue.h>

/* libhb reads the pending list, and has to learn of a new version too. */
#define VERSION     1
#define VERSION_KEY "DownshiftQueueVersion"
#define PENDING_KEY "JobList"
#define ENDED_KEY   "EndedList"

static const char *const state_names[] = {
    [DS_JOB_WAITING] = "waiting", [DS_JOB_RUNNING] = "started",
    [DS_JOB_DONE] = "done",       [DS_JOB_INCOMPLETE] = "incomplete",
    [DS_JOB_FAILED] = "failed",   [DS_JOB_CANCELED] = "canceled",
    [DS_JOB_HELD] = "held",
};

/* A message may quote a path, so all text is kept as paths are. */
static void put_text(json_t *entry, const char *key, const char *text)
{
    if (text)
        json_object_set_new(entry, key, hb_json_path(text));
}

static char *get_text(const json_t *entry, const char *key)
{
    return hb_json_path_text(json_object_get(entry, key));
}

static json_t *job_to_json(DsJob *job)
{
    json_t *stamps = json_array();
    for (guint i = 0; i < job->replaceable->len; i++)
        json_array_append_new(stamps, json_string(job->replaceable->pdata[i]));
    const DsJobState state = job->state == DS_JOB_WAITING && job->interrupted ? DS_JOB_RUNNING : job->state;
    json_t *entry = json_pack("{ss sf so sO}", "State", state_names[state], "Seconds", job->seconds, "Replaceable",
                              stamps, "Job", job->json);
    put_text(entry, "PresetName", job->preset_name);
    put_text(entry, "Result", job->result);
    put_text(entry, "HeldBy", job->held_by);
    put_text(entry, "Message", job->message);
    put_text(entry, "SetupWarnings", job->setup_warnings);
    put_text(entry, "Warnings", job->warnings);
    if (job->message || job->warnings)
        put_text(entry, "Log", job->log);
    return entry;
}

json_t *ds_queue_to_json(GListModel *jobs)
{
    json_t *pending = json_array(), *ended = json_array();
    for (guint i = 0; i < g_list_model_get_n_items(jobs); i++) {
        g_autoptr(DsJob) job = g_list_model_get_item(jobs, i);
        json_array_append_new(ds_job_is_pending(job) ? pending : ended, job_to_json(job));
    }
    return json_pack("{si so so}", VERSION_KEY, VERSION, PENDING_KEY, pending, ENDED_KEY, ended);
}

static DsJob *job_from_json(const json_t *entry)
{
    const char *name = json_string_value(json_object_get(entry, "State"));
    DsJobState state = 0;
    while (state < G_N_ELEMENTS(state_names) && g_strcmp0(name, state_names[state]) != 0)
        state++;
    const json_t *json = json_object_get(entry, "Job");
    if (state == G_N_ELEMENTS(state_names) || !json_is_object(json))
        return NULL;

    g_autoptr(DsJob) job = ds_job_new(json);
    job->preset_name = get_text(entry, "PresetName");
    job->setup_warnings = get_text(entry, "SetupWarnings");
    const json_t *stamps = json_object_get(entry, "Replaceable");
    for (size_t i = 0; i < json_array_size(stamps); i++) {
        if (json_is_string(json_array_get(stamps, i)))
            g_ptr_array_add(job->replaceable, g_strdup(json_string_value(json_array_get(stamps, i))));
    }
    job->interrupted = state == DS_JOB_RUNNING;
    if (state == DS_JOB_WAITING || state == DS_JOB_RUNNING)
        return g_steal_pointer(&job);

    ds_job_reset(job, state);
    job->seconds = json_number_value(json_object_get(entry, "Seconds"));
    job->result = get_text(entry, "Result");
    job->held_by = get_text(entry, "HeldBy");
    job->message = get_text(entry, "Message");
    job->warnings = get_text(entry, "Warnings");
    g_autofree char *log = get_text(entry, "Log");
    job->log = log ? g_utf8_make_valid(log, -1) : NULL;

    const gboolean needs_result = state != DS_JOB_FAILED && state != DS_JOB_CANCELED;
    const gboolean needs_message = state == DS_JOB_FAILED || state == DS_JOB_INCOMPLETE;
    if ((needs_result && !job->result) || (needs_message && !job->message) || (state == DS_JOB_HELD && !job->held_by))
        return NULL;
    return g_steal_pointer(&job);
}

static gboolean read_list(const json_t *list, GPtrArray *jobs)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        DsJob *job = job_from_json(json_array_get(list, i));
        if (!job)
            return FALSE;
        g_ptr_array_add(jobs, job);
    }
    return json_is_array(list);
}

GPtrArray *ds_queue_from_json(const json_t *root, GError **error)
{
    const json_int_t version = json_integer_value(json_object_get(root, VERSION_KEY));
    if (version > VERSION) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "it is from a newer version of Downshift");
        return NULL;
    }
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(g_object_unref);
    if (version == VERSION && read_list(json_object_get(root, ENDED_KEY), jobs) &&
        read_list(json_object_get(root, PENDING_KEY), jobs))
        return g_steal_pointer(&jobs);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "it is damaged");
    return NULL;
}

static DsJob *import_entry(const hb_queue_t *queue, int index)
{
    const char *text = hb_queue_job_json(queue, index);
    json_t *json = text ? json_loads(text, 0, NULL) : NULL;
    DsJob *job = ds_job_new(json);
    json_decref(json);
    if (hb_queue_folder_json(queue, index)) {
        const char *source = hb_queue_source(queue, index);
        g_free(job->message);
        job->message = g_strdup_printf("only the command runs a folder job; here, open %s and use Add All",
                                       source ? source : "the folder");
    }
    return job;
}

GPtrArray *ds_queue_read_foreign(const char *path, GError **error)
{
    hb_queue_t *queue;
    hb_error_t reason;
    if (hb_queue_read_file(path, &queue, &reason) != HB_OK) {
        g_autofree char *message = g_utf8_make_valid(reason.message, -1);
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, message);
        return NULL;
    }
    GPtrArray *jobs = g_ptr_array_new_with_free_func(g_object_unref);
    for (int i = 0; i < hb_queue_count(queue); i++)
        g_ptr_array_add(jobs, import_entry(queue, i));
    hb_queue_close(&queue);
    return jobs;
}
