#include "apps/gtk/viewer/timeline.h"

#include "apps/gtk/viewer/paint.h"

#include <math.h>

#define HANDLE_WIDTH 12 /* Also the room at each end of the track. */
#define TRACK_INSET  6

struct _DsTimeline {
    GtkWidget parent_instance;
    DsClock clock;
    DsRange range;
    int64_t position;

    DsGrip grip;
    double grip_x; /* Along the track, when the drag began. */
};

G_DEFINE_FINAL_TYPE(DsTimeline, ds_timeline, GTK_TYPE_WIDGET)

static guint dragged_signal;

static double track_width(DsTimeline *self)
{
    return MAX(gtk_widget_get_width(GTK_WIDGET(self)) - 2 * HANDLE_WIDTH, 1);
}

static double x_of(DsTimeline *self, int64_t time)
{
    return ds_time_to_x(time, self->clock, track_width(self));
}

static GdkRGBA faded(GdkRGBA color, float opacity)
{
    color.alpha *= opacity;
    return color;
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    DsTimeline *self = DS_TIMELINE(widget);
    const GdkRGBA accent = ds_paint_accent(widget);
    GdkRGBA ink;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
    const double whole = gtk_widget_get_height(widget), height = whole - 2 * TRACK_INSET;
    const double start = round(x_of(self, self->range.start)), end = round(x_of(self, self->range.end)) + HANDLE_WIDTH;

    ds_paint_box(snapshot, (DsRect){ 0, TRACK_INSET, gtk_widget_get_width(widget), height }, 6, faded(ink, 0.12F));
    ds_paint_box(snapshot, (DsRect){ start, TRACK_INSET, end + HANDLE_WIDTH - start, height }, 6, faded(accent, 0.3F));
    const double handles[] = { start, end };
    for (size_t i = 0; i < G_N_ELEMENTS(handles); i++) {
        ds_paint_box(snapshot, (DsRect){ handles[i], TRACK_INSET, HANDLE_WIDTH, height }, 4, accent);
        ds_paint_box(snapshot, (DsRect){ handles[i] + HANDLE_WIDTH / 2.0 - 1, whole / 2 - 5, 2, 10 }, 1,
                     (GdkRGBA){ 1, 1, 1, 0.9F });
    }

    const double playhead = round(x_of(self, self->position)) + HANDLE_WIDTH;
    ink.alpha = 1;
    ds_paint_box(snapshot, (DsRect){ playhead - 1, 0, 2, whole - 2 }, 1, ink);
    ds_paint_box(snapshot, (DsRect){ playhead - 4, 0, 8, 8 }, 4, ink);
}

static DsGrip hit(DsTimeline *self, double x, double y)
{
    /* Above the track is the playhead's knob. */
    return y < TRACK_INSET ? DS_GRIP_PLAYHEAD
                           : ds_range_hit(self->range, self->clock, track_width(self), x - HANDLE_WIDTH, HANDLE_WIDTH);
}

static void on_motion(DsTimeline *self, double x, double y)
{
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), hit(self, x, y) == DS_GRIP_PLAYHEAD ? NULL : "ew-resize");
}

static void on_drag_update(DsTimeline *self, double x)
{
    if (self->clock.duration > 0)
        g_signal_emit(self, dragged_signal, 0, (int)self->grip,
                      (gint64)ds_time_from_x(self->grip_x + x, self->clock, track_width(self)));
}

static void on_drag_begin(DsTimeline *self, double x, double y)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->grip = hit(self, x, y);
    if (self->grip == DS_GRIP_PLAYHEAD) {
        self->grip_x = x - HANDLE_WIDTH;
        on_drag_update(self, 0);
    } else {
        self->grip_x = x_of(self, self->grip == DS_GRIP_START ? self->range.start : self->range.end);
    }
}

static void ds_timeline_class_init(DsTimelineClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = snapshot;
    gtk_widget_class_set_css_name(widget_class, "timeline");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_SLIDER);
    dragged_signal = g_signal_new("dragged", DS_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                                  G_TYPE_INT, G_TYPE_INT64);
}

static void ds_timeline_init(DsTimeline *self)
{
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
}

void ds_timeline_show(DsTimeline *self, DsClock clock, DsRange range, int64_t position)
{
    self->clock = clock;
    self->range = range;
    self->position = position;
    const DsTimeText time = ds_time_text(position, clock);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_VALUE_MIN, 0.0,
                                   GTK_ACCESSIBLE_PROPERTY_VALUE_MAX, (double)MAX(clock.duration, position) / DS_SECOND,
                                   GTK_ACCESSIBLE_PROPERTY_VALUE_NOW, (double)position / DS_SECOND,
                                   GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT, time.text, -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}
