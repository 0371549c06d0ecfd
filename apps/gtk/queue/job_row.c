#include "apps/gtk/queue/job_row.h"

#include "apps/gtk/queue/log_window.h"
#include "apps/gtk/queue/prompts.h"
#include "apps/gtk/queue/reveal.h"
#include "apps/gtk/queue/wording.h"

struct _DsJobRow {
    GtkListBoxRow parent;
    DsJob *job;
    DsQueue *queue;
    GtkWidget *icon, *name, *origin, *bar, *state;
    GtkWidget *log_button, *replace_button, *retry_button, *folder_button, *cancel_button, *menu_button;
};

G_DEFINE_FINAL_TYPE(DsJobRow, ds_job_row, GTK_TYPE_LIST_BOX_ROW)

static const struct {
    const char *icon, *icon_style, *text_style;
} looks[] = {
    [DS_JOB_WAITING] = { "list-drag-handle-symbolic", "dim-label", "dim-label" },
    [DS_JOB_RUNNING] = { "media-playback-start-symbolic", "accent", "numeric" },
    [DS_JOB_DONE] = { "object-select-symbolic", "success", "dim-label" },
    [DS_JOB_INCOMPLETE] = { "dialog-warning-symbolic", "warning", "warning" },
    [DS_JOB_FAILED] = { "dialog-error-symbolic", "error", "error" },
    [DS_JOB_CANCELED] = { "action-unavailable-symbolic", "dim-label", "dim-label" },
    [DS_JOB_HELD] = { "dialog-warning-symbolic", "warning", "warning" },
};

static void offer(DsJobRow *self, const char *action, GtkWidget *button, gboolean offered)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), action, offered);
    /* Or the keyboard would lose its place. */
    if (!offered && gtk_widget_is_focus(button))
        gtk_widget_grab_focus(GTK_WIDGET(self));
    gtk_widget_set_visible(button, offered);
}

static void update(DsJobRow *self)
{
    DsJob *job = self->job;
    const DsJobState state = job->state;
    const gboolean paused = state == DS_JOB_RUNNING && ds_queue_is_paused(self->queue);
    g_autofree char *text = ds_job_describe_state(job, paused);
    if (g_str_equal(text, gtk_label_get_text(GTK_LABEL(self->state))))
        return;

    const DsJobState look = state == DS_JOB_DONE && ds_job_has_warnings(job) ? DS_JOB_INCOMPLETE : state;
    gtk_label_set_text(GTK_LABEL(self->state), text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
    gtk_widget_set_css_classes(self->state, (const char *[]){ "caption", looks[look].text_style, NULL });
    gtk_widget_set_css_classes(self->icon, (const char *[]){ looks[look].icon_style, NULL });
    gtk_image_set_from_icon_name(GTK_IMAGE(self->icon), paused ? "media-playback-pause-symbolic" : looks[look].icon);
    gtk_widget_set_visible(self->bar, state == DS_JOB_RUNNING);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->bar), job->progress.fraction);

    gtk_widget_set_visible(self->log_button, (job->message || job->warnings) && job->log);
    gtk_widget_set_visible(self->folder_button, job->result != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "job.show-log", job->log || state == DS_JOB_RUNNING);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "job.show-in-folder", *job->destination != '\0');
    offer(self, "job.replace", self->replace_button, state == DS_JOB_HELD);
    offer(self, "job.cancel", self->cancel_button, ds_job_is_pending(job));
    offer(self, "job.retry", self->retry_button,
          state == DS_JOB_FAILED || state == DS_JOB_CANCELED || state == DS_JOB_INCOMPLETE);
}

static GtkWindow *window_of(GtkWidget *row)
{
    return GTK_WINDOW(gtk_widget_get_root(row));
}

static void focus_row(GtkWidget *list, int index)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(list), index);
    if (!row && index > 0)
        row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(list), index - 1);
    if (row)
        gtk_widget_grab_focus(GTK_WIDGET(row));
}

/* Moving and removing destroy the row, so they wait until its menu, key or drag has finished with it. */
typedef struct {
    DsJobRow *row;
    DsJob *job;
    int position; /* Negative to remove the job. */
} Change;

static gboolean apply_change(gpointer data)
{
    g_autofree Change *change = data;
    g_autoptr(DsJobRow) row = change->row;
    g_autoptr(DsJob) job = change->job;
    GtkWidget *list = gtk_widget_get_parent(GTK_WIDGET(row));
    if (!list || !window_of(list))
        return G_SOURCE_REMOVE;
    const int index = gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(row));
    GtkWindow *window = window_of(list);
    /* GTK would otherwise move the focus on by itself, later. */
    gtk_window_set_focus(window, NULL);
    if (change->position < 0)
        ds_prompt_remove(window, row->queue, job);
    else
        ds_queue_move(row->queue, job, (guint)change->position);
    focus_row(list, change->position < 0 ? index : change->position);
    return G_SOURCE_REMOVE;
}

static void change_soon(DsJobRow *self, DsJob *job, int position)
{
    const Change change = { g_object_ref(self), g_object_ref(job), position };
    g_idle_add_full(G_PRIORITY_HIGH, apply_change, g_memdup2(&change, sizeof change), NULL);
}

static void move(GtkWidget *row, const char *action, GVariant *parameter)
{
    const int position = gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(row)) + g_variant_get_int32(parameter);
    change_soon(DS_JOB_ROW(row), DS_JOB_ROW(row)->job, MAX(position, 0));
}

static void remove_job(GtkWidget *row, const char *action, GVariant *parameter)
{
    change_soon(DS_JOB_ROW(row), DS_JOB_ROW(row)->job, -1);
}

static void cancel(GtkWidget *row, const char *action, GVariant *parameter)
{
    ds_prompt_cancel(window_of(row), DS_JOB_ROW(row)->queue, DS_JOB_ROW(row)->job);
}

static void retry(GtkWidget *row, const char *action, GVariant *parameter)
{
    ds_queue_retry(DS_JOB_ROW(row)->queue, DS_JOB_ROW(row)->job);
}

static void replace(GtkWidget *row, const char *action, GVariant *parameter)
{
    ds_prompt_replace(window_of(row), DS_JOB_ROW(row)->queue, DS_JOB_ROW(row)->job);
}

static void show_log(GtkWidget *row, const char *action, GVariant *parameter)
{
    ds_log_window_show(window_of(row), DS_JOB_ROW(row)->job);
}

static void show_in_folder(GtkWidget *row, const char *action, GVariant *parameter)
{
    const DsJob *job = DS_JOB_ROW(row)->job;
    ds_reveal_file(window_of(row), job->result ? job->result : job->destination);
}

static GdkContentProvider *on_drag_prepare(DsJobRow *self)
{
    return gdk_content_provider_new_typed(DS_TYPE_JOB, self->job);
}

static void on_drag_begin(DsJobRow *self, GdkDrag *drag)
{
    GtkWidget *chip = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_set_css_classes(chip, (const char *[]){ "toolbar", "view", "frame", NULL });
    gtk_box_append(GTK_BOX(chip), gtk_label_new(gtk_label_get_text(GTK_LABEL(self->name))));
    gtk_drag_icon_set_child(GTK_DRAG_ICON(gtk_drag_icon_get_for_drag(drag)), chip);
}

static gboolean on_drop(DsJobRow *self, const GValue *value)
{
    change_soon(self, g_value_get_object(value), gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(self)));
    return TRUE;
}

/* Made when first asked for, as a long queue would otherwise hold a popover for every row. */
static void create_menu(GtkMenuButton *button, gpointer data)
{
    if (gtk_menu_button_get_popover(button))
        return;
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource("/org/downshift/Downshift/queue/job_menu.ui");
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(gtk_builder_get_object(builder, "menu")));
}

static void finalize(GObject *object)
{
    g_object_unref(DS_JOB_ROW(object)->job);
    g_object_unref(DS_JOB_ROW(object)->queue);
    G_OBJECT_CLASS(ds_job_row_parent_class)->finalize(object);
}

static void ds_job_row_class_init(DsJobRowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, "/org/downshift/Downshift/queue/job_row.ui");
    gtk_widget_class_bind_template_child(widget, DsJobRow, icon);
    gtk_widget_class_bind_template_child(widget, DsJobRow, name);
    gtk_widget_class_bind_template_child(widget, DsJobRow, origin);
    gtk_widget_class_bind_template_child(widget, DsJobRow, bar);
    gtk_widget_class_bind_template_child(widget, DsJobRow, state);
    gtk_widget_class_bind_template_child(widget, DsJobRow, log_button);
    gtk_widget_class_bind_template_child(widget, DsJobRow, replace_button);
    gtk_widget_class_bind_template_child(widget, DsJobRow, retry_button);
    gtk_widget_class_bind_template_child(widget, DsJobRow, folder_button);
    gtk_widget_class_bind_template_child(widget, DsJobRow, cancel_button);
    gtk_widget_class_bind_template_child(widget, DsJobRow, menu_button);

    gtk_widget_class_install_action(widget, "job.move", "i", move);
    gtk_widget_class_install_action(widget, "job.remove", NULL, remove_job);
    gtk_widget_class_install_action(widget, "job.cancel", NULL, cancel);
    gtk_widget_class_install_action(widget, "job.retry", NULL, retry);
    gtk_widget_class_install_action(widget, "job.replace", NULL, replace);
    gtk_widget_class_install_action(widget, "job.show-log", NULL, show_log);
    gtk_widget_class_install_action(widget, "job.show-in-folder", NULL, show_in_folder);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Up, GDK_ALT_MASK, "job.move", "i", -1);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Down, GDK_ALT_MASK, "job.move", "i", 1);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Delete, 0, "job.remove", NULL);
}

static void ds_job_row_init(DsJobRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->menu_button), create_menu, NULL, NULL);

    GtkDragSource *source = gtk_drag_source_new();
    gtk_drag_source_set_actions(source, GDK_ACTION_MOVE);
    g_signal_connect_swapped(source, "prepare", G_CALLBACK(on_drag_prepare), self);
    g_signal_connect_swapped(source, "drag-begin", G_CALLBACK(on_drag_begin), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(source));

    GtkDropTarget *target = gtk_drop_target_new(DS_TYPE_JOB, GDK_ACTION_MOVE);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}

GtkWidget *ds_job_row_new(DsJob *job, DsQueue *queue)
{
    DsJobRow *self = g_object_new(DS_TYPE_JOB_ROW, NULL);
    self->job = g_object_ref(job);
    self->queue = g_object_ref(queue);

    g_autofree char *name = ds_job_describe_name(job), *origin = ds_job_describe_origin(job);
    g_autofree char *destination = g_filename_display_name(job->destination);
    gtk_label_set_text(GTK_LABEL(self->name), name);
    gtk_label_set_text(GTK_LABEL(self->origin), origin);
    gtk_widget_set_tooltip_text(self->name, destination);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);

    g_signal_connect_object(job, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(queue, "notify::paused", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
    return GTK_WIDGET(self);
}
