#include "apps/gtk/queue/log_window.h"

#include "apps/gtk/queue/log.h"
#include "apps/gtk/queue/wording.h"

/* The log is written on any thread, in bursts: looking at it now and then bounds the window's work. */
#define REFRESH_MS 300

struct _DsLogWindow {
    AdwWindow parent;
    DsJob *job;       /* NULL for the program's log. */
    char *job_text;   /* What is shown of the job's, */
    guint64 position; /* or how much of the program's. */
    guint timer;
    double scroll_end;
    GtkWidget *toasts, *scroller, *view;
};

G_DEFINE_FINAL_TYPE(DsLogWindow, ds_log_window, ADW_TYPE_WINDOW)

static GtkTextBuffer *buffer_of(DsLogWindow *self)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
}

/* Follows the end, unless the user has scrolled away from it. */
static void follow_end(DsLogWindow *self)
{
    GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller));
    const gboolean was_at_end = gtk_adjustment_get_value(scroll) + 1 >= self->scroll_end;
    self->scroll_end = gtk_adjustment_get_upper(scroll) - gtk_adjustment_get_page_size(scroll);
    if (was_at_end)
        gtk_adjustment_set_value(scroll, self->scroll_end);
}

static void append(DsLogWindow *self, const char *text)
{
    if (!*text)
        return;
    GtkTextBuffer *buffer = buffer_of(self);
    GtkTextIter start, end;
    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_insert(buffer, &end, text, -1);

    const int excess = gtk_text_buffer_get_char_count(buffer) - (int)DS_LOG_CAPACITY;
    if (excess > 0) {
        gtk_text_buffer_get_start_iter(buffer, &start);
        gtk_text_buffer_get_iter_at_offset(buffer, &end, excess);
        gtk_text_iter_forward_line(&end);
        gtk_text_buffer_delete(buffer, &start, &end);
    }
}

static gboolean refresh(gpointer data)
{
    DsLogWindow *self = data;
    /* Text is laid out some time after it is added, so this is for the last turn's. */
    follow_end(self);
    if (!self->job) {
        g_autofree char *text = ds_log_read(&self->position, DS_LOG_CAPACITY);
        append(self, text);
    } else if (self->job->log && g_strcmp0(self->job->log, self->job_text) != 0) {
        const gboolean has_grown = self->job_text && g_str_has_prefix(self->job->log, self->job_text);
        if (!has_grown)
            gtk_text_buffer_set_text(buffer_of(self), "", 0);
        append(self, self->job->log + (has_grown ? strlen(self->job_text) : 0));
        g_free(self->job_text);
        self->job_text = g_strdup(self->job->log);
    }
    return G_SOURCE_CONTINUE;
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
    DsLogWindow *self = DS_LOG_WINDOW(widget);
    g_autofree char *text = NULL;
    g_object_get(buffer_of(self), "text", &text, NULL);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(self->toasts), adw_toast_new("Log copied"));
}

static void dispose(GObject *object)
{
    DsLogWindow *self = DS_LOG_WINDOW(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_object(&self->job);
    g_clear_pointer(&self->job_text, g_free);
    G_OBJECT_CLASS(ds_log_window_parent_class)->dispose(object);
}

static void ds_log_window_class_init(DsLogWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget, "/org/downshift/Downshift/queue/log_window.ui");
    gtk_widget_class_bind_template_child(widget, DsLogWindow, toasts);
    gtk_widget_class_bind_template_child(widget, DsLogWindow, scroller);
    gtk_widget_class_bind_template_child(widget, DsLogWindow, view);
    gtk_widget_class_install_action(widget, "log.copy", NULL, copy);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "log.copy", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_w, GDK_CONTROL_MASK, "window.close", NULL);
}

static void ds_log_window_init(DsLogWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_text_buffer_set_enable_undo(buffer_of(self), FALSE);
}

static DsLogWindow *find_window(DsJob *job)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *link = windows; link; link = link->next) {
        if (DS_IS_LOG_WINDOW(link->data) && DS_LOG_WINDOW(link->data)->job == job)
            return link->data;
    }
    return NULL;
}

void ds_log_window_show(GtkWindow *parent, DsJob *job)
{
    DsLogWindow *self = find_window(job);
    if (!self) {
        self = g_object_new(DS_TYPE_LOG_WINDOW, "transient-for", parent, NULL);
        if (job) {
            self->job = g_object_ref(job);
            g_autofree char *name = ds_job_describe_name(job), *title = g_strdup_printf("Log of “%s”", name);
            gtk_window_set_title(GTK_WINDOW(self), title);
        }
        refresh(self);
        self->timer = g_timeout_add(REFRESH_MS, refresh, self);
    }
    gtk_window_present(GTK_WINDOW(self));
}
