#include "apps/gtk/submit.h"

#include "apps/gtk/alert.h"
#include "apps/gtk/output.h"
#include "apps/gtk/paths.h"
#include "apps/gtk/queue/log.h"

#include <adwaita.h>
#include <glib/gstdio.h>

#include <errno.h>
#include <string.h>

typedef struct Item {
    DsDocument *document;
    json_t *job;
    DsOutput output;
} Item;

typedef struct Submission {
    GtkWindow *window;
    DsQueue *queue;
    DsSubmitted submitted;
    Item *items;
    guint count;
    GPtrArray *sources, *queued; /* Paths. */
} Submission;

static void finish(Submission *self, guint added)
{
    if (gtk_window_get_application(self->window))
        self->submitted(self->window, added);
    for (Item *item = self->items; item < self->items + self->count; item++) {
        g_object_unref(item->document);
        json_decref(item->job);
        ds_output_clear(&item->output);
    }
    g_free(self->items);
    g_ptr_array_unref(self->sources);
    g_ptr_array_unref(self->queued);
    g_object_unref(self->queue);
    g_object_unref(self->window);
    g_free(self);
}

static void fail(Submission *self, guint added, const char *path, const char *reason)
{
    g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
    g_autofree char *heading = name ? g_strdup_printf("Cannot Convert “%s”", name) : g_strdup("Cannot Save There");
    ds_log_add("%s: %s", heading, reason);
    ds_alert(self->window, heading, reason);
    finish(self, added);
}

static void inspect(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Submission *self = data;
    g_autoptr(GHashTable) claims = ds_claims_new(self->sources, self->queued);
    for (Item *item = self->items; item < self->items + self->count; item++) {
        g_autofree char *folder = g_path_get_dirname(item->output.wanted);
        if (g_access(folder, W_OK | X_OK) != 0) {
            const char *reason = g_strerror(errno);
            g_autofree char *name = g_filename_display_name(folder);
            g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_FAILED, "“%s”: %s. Choose another folder", name,
                                    reason);
            return;
        }
        ds_output_inspect(&item->output, claims);
    }
    g_task_return_boolean(task, TRUE);
}

static void add_jobs(Submission *self, gboolean may_replace)
{
    for (guint i = 0; i < self->count; i++) {
        const Item *item = &self->items[i];
        const gboolean replaces = ds_output_replaces(&item->output, may_replace);
        json_object_set_new(json_object_get(item->job, "Destination"), "File",
                            hb_json_path(ds_output_get_path(&item->output, may_replace)));
        g_autofree char *json = json_dumps(item->job, 0);
        g_autoptr(GError) error = NULL;
        DsJob *job = ds_queue_add(self->queue, json, ds_document_get_preset_name(item->document), replaces, &error);
        if (!job) {
            fail(self, i, ds_document_get_path(item->document), error->message);
            return;
        }
        if (ds_document_get_warnings(item->document))
            ds_queue_set_setup_warnings(self->queue, job, ds_document_get_warnings(item->document));
    }
    finish(self, self->count);
}

static void on_answer(Submission *self, const char *response)
{
    if (strcmp(response, "cancel") == 0)
        finish(self, 0);
    else
        add_jobs(self, strcmp(response, "replace") == 0);
}

static char *explain_one(const Item *item)
{
    static const char *const reasons[] = {
        [DS_CLASH_FILE] = "already exists, and replacing it cannot be undone",
        [DS_CLASH_SOURCE] = "is a source, and a source is never replaced",
        [DS_CLASH_QUEUED] = "will be written by a job in the queue",
        [DS_CLASH_OTHER] = "already exists, and is not an ordinary file",
    };
    g_autofree char *name = g_filename_display_basename(item->output.wanted);
    g_autofree char *other = g_filename_display_basename(item->output.free_name);
    return g_strdup_printf("“%s” %s. The new video can be saved as “%s” instead.", name, reasons[item->output.clash],
                           other);
}

static char *explain_several(guint clashes, guint files)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of the names are taken. The new videos can be given numbered names instead.", clashes);
    if (files > 0)
        g_string_append_printf(text, " Replacing overwrites %u %s, and cannot be undone.", files,
                               files == 1 ? "file" : "files");
    if (files > 0 && files < clashes)
        g_string_append(text, " Sources and queued jobs are never replaced.");
    return g_string_free(text, FALSE);
}

static void ask(Submission *self)
{
    const Item *last = NULL;
    guint clashes = 0, files = 0;
    for (const Item *item = self->items; item < self->items + self->count; item++) {
        if (item->output.clash != DS_CLASH_NONE && item->output.clash != DS_CLASH_BATCH) {
            last = item;
            clashes++;
            files += item->output.clash == DS_CLASH_FILE;
        }
    }
    if (!last) {
        add_jobs(self, FALSE);
        return;
    }
    g_autofree char *body = clashes == 1 ? explain_one(last) : explain_several(clashes, files);
    const char *heading = files == 0 ? "Name Already in Use" : files == 1 ? "Replace File?" : "Replace Files?";
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(self->window, heading, body));
    adw_message_dialog_add_responses(dialog, "cancel", "_Cancel", "keep", "_Keep Both", NULL);
    if (files > 0) {
        adw_message_dialog_add_response(dialog, "replace", "_Replace");
        adw_message_dialog_set_response_appearance(dialog, "replace", ADW_RESPONSE_DESTRUCTIVE);
    }
    adw_message_dialog_set_default_response(dialog, "keep");
    adw_message_dialog_set_close_response(dialog, "cancel");
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(on_answer), self);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_inspected(GObject *unused, GAsyncResult *result, gpointer data)
{
    Submission *self = data;
    g_autoptr(GError) error = NULL;
    if (!gtk_window_get_application(self->window))
        finish(self, 0);
    else if (g_task_propagate_boolean(G_TASK(result), &error))
        ask(self);
    else
        fail(self, 0, NULL, error->message);
}

static void list_claimed_paths(Submission *self, GListModel *open_documents)
{
    for (guint i = 0; i < g_list_model_get_n_items(open_documents); i++) {
        g_autoptr(DsDocument) document = g_list_model_get_item(open_documents, i);
        g_ptr_array_add(self->sources, g_strdup(ds_document_get_path(document)));
    }
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->queue)); i++) {
        g_autoptr(DsJob) job = g_list_model_get_item(G_LIST_MODEL(self->queue), i);
        if (ds_job_is_pending(job) || job->state == DS_JOB_HELD) {
            g_ptr_array_add(self->sources, g_strdup(job->source));
            g_ptr_array_add(self->queued, g_strdup(job->destination));
        }
    }
}

void ds_submit(GtkWindow *window, DsQueue *queue, GListModel *documents, GListModel *open_documents,
               DsSubmitted submitted)
{
    Submission *self = g_new(Submission, 1);
    *self = (Submission){
        .window = g_object_ref(window),
        .queue = g_object_ref(queue),
        .submitted = submitted,
        .items = g_new0(Item, g_list_model_get_n_items(documents)),
        .sources = g_ptr_array_new_with_free_func(g_free),
        .queued = g_ptr_array_new_with_free_func(g_free),
    };
    while (self->count < g_list_model_get_n_items(documents)) {
        DsDocument *document = g_list_model_get_item(documents, self->count);
        self->items[self->count++] = (Item){ .document = document,
                                             .job = json_deep_copy(ds_document_get_job(document)),
                                             .output.wanted = g_strdup(ds_document_get_destination(document)) };
        if (ds_document_get_problem(document)) {
            fail(self, 0, ds_document_get_path(document), ds_document_get_problem(document));
            return;
        }
    }
    list_claimed_paths(self, open_documents);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_inspected, self);
    g_task_set_task_data(task, self, NULL);
    g_task_run_in_thread(task, inspect);
}
