#include "apps/gtk/queue/queue_view.h"

#include "apps/gtk/queue/job_row.h"
#include "apps/gtk/queue/wording.h"

struct _DsQueueView {
    AdwBin parent;
    DsQueue *queue;
    GtkWidget *save_bar, *save_error, *stack, *empty, *filled, *summary, *start_button, *pause_button, *list;
};

G_DEFINE_FINAL_TYPE(DsQueueView, ds_queue_view, ADW_TYPE_BIN)

static void update_summary(DsQueueView *self)
{
    const guint pending = ds_queue_get_pending(self->queue);
    g_autofree char *jobs = ds_describe_job_count(pending);
    g_autofree char *text = NULL;
    if (pending == 0)
        text = g_strdup("No jobs waiting");
    else if (!ds_queue_is_busy(self->queue))
        text = g_strdup_printf("%s waiting", jobs);
    else if (ds_queue_is_paused(self->queue))
        text = g_strdup_printf("Paused, %s left", jobs);
    else
        text = g_strdup_printf("Encoding, %s left", jobs);
    gtk_label_set_text(GTK_LABEL(self->summary), text);
}

static void update(DsQueueView *self)
{
    const gboolean has_jobs = g_list_model_get_n_items(G_LIST_MODEL(self->queue)) > 0;
    gtk_stack_set_visible_child(GTK_STACK(self->stack), has_jobs ? self->filled : self->empty);
    update_summary(self);

    const gboolean paused = ds_queue_is_paused(self->queue), encoding = ds_queue_is_busy(self->queue) && !paused;
    GtkWidget *shown = encoding ? self->pause_button : self->start_button;
    GtkWidget *hidden = encoding ? self->start_button : self->pause_button;
    gtk_button_set_label(GTK_BUTTON(self->start_button), paused ? "_Resume" : "Start _Queue");
    gtk_widget_set_visible(shown, encoding || ds_queue_get_pending(self->queue) > 0);
    if (gtk_widget_is_focus(hidden))
        gtk_widget_grab_focus(shown);
    gtk_widget_set_visible(hidden, FALSE);

    const char *reason = ds_queue_get_save_error(self->queue);
    gtk_info_bar_set_revealed(GTK_INFO_BAR(self->save_bar), reason != NULL);
    if (reason) {
        g_autofree char *text = g_strconcat("The queue is not being saved. ", reason, NULL);
        gtk_label_set_text(GTK_LABEL(self->save_error), text);
    }
}

static GtkWidget *create_row(gpointer job, gpointer queue)
{
    return ds_job_row_new(job, queue);
}

static void finalize(GObject *object)
{
    g_object_unref(DS_QUEUE_VIEW(object)->queue);
    G_OBJECT_CLASS(ds_queue_view_parent_class)->finalize(object);
}

static void ds_queue_view_class_init(DsQueueViewClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, "/org/downshift/Downshift/queue/queue_view.ui");
    gtk_widget_class_bind_template_child(widget, DsQueueView, save_bar);
    gtk_widget_class_bind_template_child(widget, DsQueueView, save_error);
    gtk_widget_class_bind_template_child(widget, DsQueueView, stack);
    gtk_widget_class_bind_template_child(widget, DsQueueView, empty);
    gtk_widget_class_bind_template_child(widget, DsQueueView, filled);
    gtk_widget_class_bind_template_child(widget, DsQueueView, summary);
    gtk_widget_class_bind_template_child(widget, DsQueueView, start_button);
    gtk_widget_class_bind_template_child(widget, DsQueueView, pause_button);
    gtk_widget_class_bind_template_child(widget, DsQueueView, list);
}

static void ds_queue_view_init(DsQueueView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *ds_queue_view_new(DsQueue *queue)
{
    DsQueueView *self = g_object_new(DS_TYPE_QUEUE_VIEW, NULL);
    self->queue = g_object_ref(queue);
    gtk_list_box_bind_model(GTK_LIST_BOX(self->list), G_LIST_MODEL(queue), create_row, queue, NULL);
    g_signal_connect_object(queue, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
    return GTK_WIDGET(self);
}
