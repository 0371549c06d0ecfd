#include "apps/gtk/viewer/transport.h"

#include "apps/gtk/viewer/framing.h"
#include "apps/gtk/viewer/timeline.h"

struct _DsTransport {
    GtkBox parent_instance;
    DsTimeline *timeline;
    GtkLabel *position_label, *range_label;

    DsDocument *document;
    DsClock clock;
    DsRange range;
    int64_t position;
    DsRange frame; /* When the frame at the position is shown; a guess unless frame_is_known. */
    gboolean frame_is_known;
};

G_DEFINE_FINAL_TYPE(DsTransport, ds_transport, GTK_TYPE_BOX)

static guint moved_signal;

static void show_times(DsTransport *self)
{
    const DsClock clock = self->clock;
    const DsRange range = self->range;
    const int64_t end = ds_time_clamped(range.end, clock);
    const gboolean is_whole = range.start == 0 && range.end == DS_TIME_END;

    GString *text = g_string_new(ds_time_text(self->frame.start, clock).text);
    if (clock.duration > 0)
        g_string_append_printf(text, " / %s", ds_time_text(clock.duration, clock).text);
    gtk_label_set_text(self->position_label, text->str);
    g_string_printf(text, "%s – %s", ds_time_text(range.start, clock).text,
                    end == DS_TIME_END ? "end" : ds_time_text(end, clock).text);
    gtk_label_set_text(self->range_label, is_whole ? "Whole video" : text->str);
    g_string_free(text, TRUE);

    /* A range that leaves no job cannot be read, and so shows as whole. */
    const gboolean has_problem = self->document && ds_framing_has_range_problem(self->document);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "timeline.clear-range", !is_whole || has_problem);
    ds_timeline_show(self->timeline, clock, range, self->position);
}

static void place(DsTransport *self, int64_t time)
{
    self->position = ds_time_clamped(time, self->clock);
    self->frame = (DsRange){ self->position, self->position + self->clock.period };
    self->frame_is_known = FALSE;
    show_times(self);
}

static void seek(DsTransport *self, int64_t time)
{
    if (ds_time_clamped(time, self->clock) == self->position)
        return;
    place(self, time);
    g_signal_emit(self, moved_signal, 0);
}

static void set_range(DsTransport *self, DsRange range)
{
    /* While some other setting leaves no job, this is the only record of it. */
    self->range = range;
    show_times(self);
    if (self->document)
        ds_framing_set_range(self->document, range);
}

static void on_document_changed(DsTransport *self)
{
    if (self->document && ds_document_get_job(self->document))
        self->range = ds_framing_get_range(self->document);
    show_times(self);
}

static void on_dragged(DsTransport *self, int grip, gint64 time)
{
    if (grip != DS_GRIP_PLAYHEAD) {
        set_range(self, ds_range_dragged(self->range, grip, time, self->clock));
        time = ds_range_frame_at(self->range, grip, self->clock);
    }
    seek(self, time);
}

static void step(GtkWidget *widget, const char *action, GVariant *parameter)
{
    DsTransport *self = DS_TRANSPORT(widget);
    if (g_str_has_suffix(action, "next-frame"))
        seek(self, self->frame.end + (self->frame_is_known ? DS_TIME_MARGIN : 0));
    else
        seek(self, self->frame.start - (self->frame_is_known ? DS_TIME_MARGIN : self->clock.period));
}

static void skip(GtkWidget *widget, const char *action, GVariant *seconds)
{
    DsTransport *self = DS_TRANSPORT(widget);
    seek(self, self->position + g_variant_get_int32(seconds) * DS_SECOND);
}

static DsGrip grip_of(const char *action)
{
    return g_str_has_suffix(action, "start") ? DS_GRIP_START : DS_GRIP_END;
}

static void go_to(GtkWidget *widget, const char *action, GVariant *parameter)
{
    DsTransport *self = DS_TRANSPORT(widget);
    const DsGrip grip = grip_of(action);
    if (grip == DS_GRIP_START || ds_time_clamped(self->range.end, self->clock) != DS_TIME_END)
        seek(self, ds_range_frame_at(self->range, grip, self->clock));
}

/* The frame that is shown is kept, at either end. */
static void mark(GtkWidget *widget, const char *action, GVariant *parameter)
{
    DsTransport *self = DS_TRANSPORT(widget);
    const DsGrip grip = grip_of(action);
    const int64_t time = grip == DS_GRIP_START ? self->frame.start : self->frame.end;
    set_range(self, ds_range_marked(self->range, grip, time, self->clock));
}

static void clear_range(GtkWidget *widget, const char *action, GVariant *parameter)
{
    set_range(DS_TRANSPORT(widget), (DsRange){ 0, DS_TIME_END });
}

static void dispose(GObject *object)
{
    g_clear_object(&DS_TRANSPORT(object)->document);
    G_OBJECT_CLASS(ds_transport_parent_class)->dispose(object);
}

static void ds_transport_class_init(DsTransportClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    moved_signal = g_signal_new("moved", DS_TYPE_TRANSPORT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

    gtk_widget_class_install_action(widget_class, "timeline.previous-frame", NULL, step);
    gtk_widget_class_install_action(widget_class, "timeline.next-frame", NULL, step);
    gtk_widget_class_install_action(widget_class, "timeline.skip", "i", skip);
    gtk_widget_class_install_action(widget_class, "timeline.go-to-start", NULL, go_to);
    gtk_widget_class_install_action(widget_class, "timeline.go-to-end", NULL, go_to);
    gtk_widget_class_install_action(widget_class, "timeline.mark-start", NULL, mark);
    gtk_widget_class_install_action(widget_class, "timeline.mark-end", NULL, mark);
    gtk_widget_class_install_action(widget_class, "timeline.clear-range", NULL, clear_range);

    g_type_ensure(DS_TYPE_TIMELINE);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/downshift/Downshift/viewer/transport.ui");
    gtk_widget_class_bind_template_child(widget_class, DsTransport, timeline);
    gtk_widget_class_bind_template_child(widget_class, DsTransport, position_label);
    gtk_widget_class_bind_template_child(widget_class, DsTransport, range_label);
    gtk_widget_class_bind_template_callback(widget_class, on_dragged);
}

static void ds_transport_init(DsTransport *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void ds_transport_set_document(DsTransport *self, DsDocument *document)
{
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document, self);
    g_set_object(&self->document, document);
    self->clock = document ? ds_framing_get_clock(document) : (DsClock){ 0 };
    self->range = (DsRange){ 0, DS_TIME_END };
    if (document)
        g_signal_connect_object(document, "changed", G_CALLBACK(on_document_changed), self, G_CONNECT_SWAPPED);
    on_document_changed(self);
    /* A video often opens on black. */
    place(self, self->range.start > 0 ? ds_range_frame_at(self->range, DS_GRIP_START, self->clock)
                                      : MIN(self->range.end, self->clock.duration) / 10);
}

int64_t ds_transport_get_position(DsTransport *self)
{
    return self->position;
}

void ds_transport_set_shown(DsTransport *self, const DsPicture *picture)
{
    if (!picture->texture || picture->shot.time != self->position)
        return;
    const int64_t time = MAX(picture->time, 0);
    self->frame =
        (DsRange){ time, picture->duration > 0 ? picture->time + picture->duration : time + self->clock.period };
    self->frame_is_known = TRUE;
    show_times(self);
}
