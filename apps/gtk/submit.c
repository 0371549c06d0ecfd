#include "apps/gtk/submit.h"

#include "apps/gtk/alert.h"
#include "apps/gtk/paths.h"
#include "apps/gtk/queue/log.h"

#include <adwaita.h>
#include <glib/gstdio.h>

#include <errno.h>
#include <string.h>

typedef enum Clash {
    CLASH_NONE,
    CLASH_FILE, /* The only kind that the user may have replaced. */
    CLASH_SOURCE,
    CLASH_QUEUED,
    CLASH_OTHER, /* A folder, a device or the like. */
    CLASH_BATCH, /* An earlier job of this submission, as with a.mov and a.avi. It is numbered without a question. */
} Clash;

typedef struct Item {
    DsDocument *document;
    json_t *job;
    char *destination;
    Clash clash;
    char *free_name; /* If there is a clash. */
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
        g_free(item->destination);
        g_free(item->free_name);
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

/* The same for every name of a file, through links of either kind; of a file yet to be made, through its folder's. */
static char *identify(const char *path)
{
    GStatBuf status;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    const gboolean exists = g_stat(path, &status) == 0;
    if (!exists && g_stat(folder, &status) != 0)
        return g_strdup(path);
    return g_strdup_printf("%ju:%ju/%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, exists ? "" : name);
}

static void claim(GHashTable *claims, const char *path, Clash clash)
{
    g_hash_table_insert(claims, identify(path), GINT_TO_POINTER(clash));
}

static Clash find_clash(GHashTable *claims, const char *path)
{
    g_autofree char *identity = identify(path);
    const Clash claimed = GPOINTER_TO_INT(g_hash_table_lookup(claims, identity));
    GStatBuf status;
    if (claimed || g_lstat(path, &status) != 0)
        return claimed;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? CLASH_FILE : CLASH_OTHER;
}

static void inspect(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Submission *self = data;
    g_autoptr(GHashTable) claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < self->queued->len; i++)
        claim(claims, self->queued->pdata[i], CLASH_QUEUED);
    for (guint i = 0; i < self->sources->len; i++)
        claim(claims, self->sources->pdata[i], CLASH_SOURCE);

    for (Item *item = self->items; item < self->items + self->count; item++) {
        g_autofree char *folder = g_path_get_dirname(item->destination);
        if (g_access(folder, W_OK | X_OK) != 0) {
            const char *reason = g_strerror(errno);
            g_autofree char *name = g_filename_display_name(folder);
            g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_FAILED, "“%s”: %s. Choose another folder", name,
                                    reason);
            return;
        }
        item->clash = find_clash(claims, item->destination);
        for (int number = 2; item->clash && (!item->free_name || find_clash(claims, item->free_name)); number++) {
            g_free(item->free_name);
            item->free_name = ds_path_numbered(item->destination, number);
        }
        if (item->clash <= CLASH_FILE)
            claim(claims, item->destination, CLASH_BATCH);
        if (item->free_name)
            claim(claims, item->free_name, CLASH_BATCH);
    }
    g_task_return_boolean(task, TRUE);
}

static void add_jobs(Submission *self, gboolean may_replace)
{
    for (guint i = 0; i < self->count; i++) {
        const Item *item = &self->items[i];
        const gboolean replaces = may_replace && item->clash == CLASH_FILE;
        if (item->clash && !replaces)
            json_object_set_new(json_object_get(item->job, "Destination"), "File", ds_path_to_json(item->free_name));
        g_autofree char *json = json_dumps(item->job, 0);
        g_autoptr(GError) error = NULL;
        if (!ds_queue_add(self->queue, json, ds_document_get_preset_name(item->document), replaces, &error)) {
            fail(self, i, ds_document_get_path(item->document), error->message);
            return;
        }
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
        [CLASH_FILE] = "already exists, and replacing it cannot be undone",
        [CLASH_SOURCE] = "is a source, and a source is never replaced",
        [CLASH_QUEUED] = "will be written by a job in the queue",
        [CLASH_OTHER] = "already exists, and is not an ordinary file",
    };
    g_autofree char *name = g_filename_display_basename(item->destination);
    g_autofree char *other = g_filename_display_basename(item->free_name);
    return g_strdup_printf("“%s” %s. The new video can be saved as “%s” instead.", name, reasons[item->clash], other);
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
        if (item->clash != CLASH_NONE && item->clash != CLASH_BATCH) {
            last = item;
            clashes++;
            files += item->clash == CLASH_FILE;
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
                                             .destination = g_strdup(ds_document_get_destination(document)) };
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
