#include "apps/gtk/sources.h"

#include "apps/gtk/queue/log.h"

struct _DsSources {
    GObject parent;
    GListStore *documents;
    DsSourcesState state;

    GCancellable *cancellable;
    GStrv files;
    guint next, failures;
    char *last_failure;
};

G_DEFINE_FINAL_TYPE(DsSources, ds_sources, G_TYPE_OBJECT)

static guint changed_signal, failed_signal, passed_over_signal;

static void set_state(DsSources *self, DsSourcesState state)
{
    self->state = state;
    g_signal_emit(self, changed_signal, 0);
}

static void forget_scan(DsSources *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->files, g_strfreev);
    g_clear_pointer(&self->last_failure, g_free);
    self->next = self->failures = 0;
}

static void finish(DsSources *self)
{
    const gboolean found_none = self->state == DS_SOURCES_OPENING;
    set_state(self, DS_SOURCES_IDLE);
    if (found_none && self->failures == 1)
        g_signal_emit(self, failed_signal, 0, self->last_failure);
    else if (found_none)
        g_signal_emit(self, failed_signal, 0,
                      self->failures ? "None of these files is a video that can be read"
                                     : "There are no files in this folder. Folders inside it are not searched");
    else if (self->failures)
        g_signal_emit(self, passed_over_signal, 0, self->failures);
}

static void note_failure(DsSources *self, const char *message)
{
    ds_log_add("%s", message);
    g_free(self->last_failure);
    self->last_failure = g_utf8_make_valid(message, -1);
    self->failures++;
}

static void scan_next(DsSources *self);

/* In both callbacks, `data` may be gone if the scan was canceled. */
static void on_scanned(GObject *unused, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(DsDocument) document = ds_document_open_finish(result, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    DsSources *self = data;
    if (!document) {
        note_failure(self, error->message);
    } else {
        const guint old =
            self->state == DS_SOURCES_OPENING ? g_list_model_get_n_items(G_LIST_MODEL(self->documents)) : 0;
        g_list_store_splice(self->documents, g_list_model_get_n_items(G_LIST_MODEL(self->documents)) - old, old,
                            (gpointer *)&document, 1);
        set_state(self, DS_SOURCES_GROWING);
    }
    scan_next(self);
}

static void scan_next(DsSources *self)
{
    if (self->files[self->next])
        ds_document_open_async(self->files[self->next++], self->cancellable, on_scanned, self);
    else
        finish(self);
}

typedef struct Listing {
    GStrv paths;
    GPtrArray *files, *failures;
} Listing;

static void listing_free(gpointer data)
{
    Listing *listing = data;
    g_strfreev(listing->paths);
    g_ptr_array_unref(listing->files);
    g_ptr_array_unref(listing->failures);
    g_free(listing);
}

static void list_files(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Listing *listing = data;
    for (char **path = listing->paths; *path; path++) {
        char **files = NULL;
        hb_error_t error;
        if (hb_title_files(*path, &files, &error) != HB_OK)
            g_ptr_array_add(listing->failures, g_strdup(error.message));
        for (char **file = files; file && *file; file++)
            g_ptr_array_add(listing->files, g_strdup(*file));
        hb_title_files_close(&files);
    }
    g_ptr_array_add(listing->files, NULL);
    g_task_return_boolean(task, TRUE);
}

static void on_listed(GObject *unused, GAsyncResult *result, gpointer data)
{
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    DsSources *self = data;
    const Listing *listing = g_task_get_task_data(G_TASK(result));
    for (guint i = 0; i < listing->failures->len; i++)
        note_failure(self, listing->failures->pdata[i]);
    self->files = g_strdupv((char **)listing->files->pdata);
    scan_next(self);
}

void ds_sources_open(DsSources *self, const char *const *paths)
{
    forget_scan(self);
    self->cancellable = g_cancellable_new();

    g_autoptr(GStrvBuilder) copy = g_strv_builder_new();
    for (; *paths; paths++)
        g_strv_builder_add(copy, *paths);
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){ g_strv_builder_end(copy), g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func(g_free) };
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_listed, self);
    g_task_set_task_data(task, listing, listing_free);
    g_task_run_in_thread(task, list_files);
    set_state(self, DS_SOURCES_OPENING);
}

void ds_sources_cancel(DsSources *self)
{
    forget_scan(self);
    set_state(self, DS_SOURCES_IDLE);
}

DsSourcesState ds_sources_get_state(DsSources *self)
{
    return self->state;
}

GListModel *ds_sources_get_documents(DsSources *self)
{
    return G_LIST_MODEL(self->documents);
}

static void ds_sources_finalize(GObject *object)
{
    forget_scan(DS_SOURCES(object));
    g_object_unref(DS_SOURCES(object)->documents);
    G_OBJECT_CLASS(ds_sources_parent_class)->finalize(object);
}

static void ds_sources_class_init(DsSourcesClass *class)
{
    G_OBJECT_CLASS(class)->finalize = ds_sources_finalize;
    changed_signal = g_signal_new("changed", DS_TYPE_SOURCES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    failed_signal =
        g_signal_new("failed", DS_TYPE_SOURCES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
    passed_over_signal = g_signal_new("passed-over", DS_TYPE_SOURCES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                      G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void ds_sources_init(DsSources *self)
{
    self->documents = g_list_store_new(DS_TYPE_DOCUMENT);
}
