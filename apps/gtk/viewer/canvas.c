#include "apps/gtk/viewer/canvas.h"

#include "apps/gtk/viewer/paint.h"

#include <math.h>

#define REACH        12 /* Of a handle, and so the margin around a picture that has them. */
#define PAN_STEP     48
#define DIVIDER_STEP 0.02
#define LARGE_NUDGE  10

typedef enum {
    DRAG_NOTHING,
    DRAG_PICTURE,
    DRAG_DIVIDER,
    DRAG_CROP,
} DragKind;

struct _DsCanvas {
    GtkWidget parent_instance;
    GdkTexture *texture, *before;
    DsShot shot;
    DsCrop crop;
    DsPoint focus;
    double divider; /* A fraction of what is seen of the picture. */
    DsEdges chosen; /* The handle that the keys move. */

    /* As things were when the drag began. */
    DragKind drag;
    DsPoint drag_start;
    DsRect drag_rect;
    DsCrop drag_crop;
};

G_DEFINE_FINAL_TYPE(DsCanvas, ds_canvas, GTK_TYPE_WIDGET)

static guint resized_signal, cropped_signal;

static DsRect area_for(DsCanvas *self, DsView view)
{
    const int margin = view == DS_VIEW_UNCROPPED ? REACH : 0;
    return (DsRect){ margin, margin, MAX(gtk_widget_get_width(GTK_WIDGET(self)) - 2 * margin, 0),
                     MAX(gtk_widget_get_height(GTK_WIDGET(self)) - 2 * margin, 0) };
}

static gboolean is_actual_size(DsCanvas *self)
{
    return self->texture && self->shot.room.width == 0;
}

static gboolean is_cropping(DsCanvas *self)
{
    return self->texture && self->shot.view == DS_VIEW_UNCROPPED;
}

/* Needs a texture. */
static DsRect picture_rect(DsCanvas *self)
{
    const DsSize size = { gdk_texture_get_width(self->texture), gdk_texture_get_height(self->texture) };
    const DsRect area = area_for(self, self->shot.view);
    const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    return is_actual_size(self) ? ds_place_actual(size, area, scale, self->focus) : ds_place_fitted(size, area, scale);
}

static DsRect seen_rect(DsCanvas *self)
{
    return ds_rect_overlap(picture_rect(self), area_for(self, self->shot.view));
}

static gboolean can_pan(DsCanvas *self)
{
    if (!is_actual_size(self))
        return FALSE;
    const DsRect rect = picture_rect(self), seen = seen_rect(self);
    return rect.width > seen.width || rect.height > seen.height;
}

static double divider_x(DsCanvas *self)
{
    const DsRect seen = seen_rect(self);
    return round(seen.x + seen.width * self->divider);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    DsCanvas *self = DS_CANVAS(widget);
    if (!self->texture)
        return;
    const DsRect rect = picture_rect(self);
    const graphene_rect_t bounds = ds_paint_bounds(rect);
    gtk_snapshot_append_texture(snapshot, self->texture, &bounds);
    if (self->before)
        ds_paint_comparison(widget, snapshot, self->before, rect, seen_rect(self), divider_x(self));
    if (is_cropping(self))
        ds_paint_crop(widget, snapshot, self->crop, rect, gtk_widget_is_focus(widget) ? self->chosen : DS_EDGE_NONE);
}

static DragKind hit(DsCanvas *self, DsPoint point, DsEdges *edges)
{
    *edges = is_cropping(self) ? ds_crop_hit(ds_crop_rect(self->crop, picture_rect(self)), point, REACH) : DS_EDGE_NONE;
    if (*edges && (*edges != DS_EDGE_ALL || !can_pan(self)))
        return DRAG_CROP;
    if (self->before && (!can_pan(self) || fabs(point.x - divider_x(self)) <= REACH))
        return DRAG_DIVIDER;
    return can_pan(self) ? DRAG_PICTURE : DRAG_NOTHING;
}

static void on_motion(DsCanvas *self, double x, double y)
{
    static const char *const of_kinds[] = { [DRAG_PICTURE] = "grab", [DRAG_DIVIDER] = "col-resize" };
    static const char *const of_edges[] = {
        [DS_EDGE_TOP] = "n-resize",
        [DS_EDGE_BOTTOM] = "s-resize",
        [DS_EDGE_LEFT] = "w-resize",
        [DS_EDGE_RIGHT] = "e-resize",
        [DS_EDGE_TOP | DS_EDGE_LEFT] = "nw-resize",
        [DS_EDGE_TOP | DS_EDGE_RIGHT] = "ne-resize",
        [DS_EDGE_BOTTOM | DS_EDGE_LEFT] = "sw-resize",
        [DS_EDGE_BOTTOM | DS_EDGE_RIGHT] = "se-resize",
        [DS_EDGE_ALL] = "move",
    };
    if (self->drag != DRAG_NOTHING)
        return;
    DsEdges edges;
    const DragKind kind = hit(self, (DsPoint){ x, y }, &edges);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), kind == DRAG_CROP ? of_edges[edges] : of_kinds[kind]);
}

static void pan(DsCanvas *self, DsRect from, DsPoint shift)
{
    self->focus = ds_focus_panned(from, area_for(self, self->shot.view), shift);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void ask_for_crop(DsCanvas *self, DsCrop crop)
{
    /* A mere click leaves an automatic crop automatic. */
    if (memcmp(&crop, &self->crop, sizeof crop) != 0)
        g_signal_emit(self, cropped_signal, 0, &crop);
}

static void on_drag_begin(DsCanvas *self, double x, double y)
{
    DsEdges edges;
    self->drag_start = (DsPoint){ x, y };
    self->drag = hit(self, self->drag_start, &edges);
    if (self->drag == DRAG_CROP)
        self->chosen = edges;
    if (self->texture)
        self->drag_rect = picture_rect(self);
    self->drag_crop = self->crop;
    gtk_widget_grab_focus(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_drag_update(DsCanvas *self, double x, double y)
{
    const DsPoint shift = { x, y };
    if (self->drag == DRAG_PICTURE) {
        pan(self, self->drag_rect, shift);
    } else if (self->drag == DRAG_CROP && is_cropping(self)) {
        ask_for_crop(self, ds_crop_dragged(self->drag_crop, self->chosen, shift, self->drag_rect));
    } else if (self->drag == DRAG_DIVIDER && self->before) {
        self->divider = ds_rect_fraction(seen_rect(self), (DsPoint){ self->drag_start.x + x, 0 }).x;
        gtk_widget_queue_draw(GTK_WIDGET(self));
    }
}

static void on_drag_end(DsCanvas *self)
{
    self->drag = DRAG_NOTHING;
}

static void on_pressed(DsCanvas *self, int count, double x, double y)
{
    if (count != 2 || !self->texture)
        return;
    self->drag = DRAG_NOTHING;
    if (!is_actual_size(self))
        self->focus = ds_rect_fraction(picture_rect(self), (DsPoint){ x, y });
    gtk_widget_activate_action(GTK_WIDGET(self), "viewer.actual-size", NULL);
}

static gboolean on_scroll(DsCanvas *self, double x, double y, GtkEventControllerScroll *controller)
{
    if (!can_pan(self))
        return GDK_EVENT_PROPAGATE;
    const double step = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL ? PAN_STEP : 1;
    pan(self, picture_rect(self), (DsPoint){ -x * step, -y * step });
    return GDK_EVENT_STOP;
}

/* Tab visits the two corners that between them move every edge, and then the whole. */
static gboolean choose_next_handle(DsCanvas *self, gboolean backwards)
{
    static const DsEdges order[] = { DS_EDGE_TOP | DS_EDGE_LEFT, DS_EDGE_BOTTOM | DS_EDGE_RIGHT, DS_EDGE_ALL };
    const int now = self->chosen == order[2] ? 2 : self->chosen == order[0] ? 0 : 1, next = now + (backwards ? -1 : 1);
    const gboolean stays = next >= 0 && next < (int)G_N_ELEMENTS(order);
    self->chosen = order[stays ? next : 0];
    gtk_widget_queue_draw(GTK_WIDGET(self));
    return stays;
}

static gboolean on_key(DsCanvas *self, guint key, guint code, GdkModifierType state)
{
    if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return GDK_EVENT_PROPAGATE;
    const gboolean has_shift = (state & GDK_SHIFT_MASK) != 0;
    if (is_cropping(self) && (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab))
        return choose_next_handle(self, has_shift);

    const int x = (key == GDK_KEY_Right) - (key == GDK_KEY_Left), y = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!x && !y)
        return GDK_EVENT_PROPAGATE;
    if (is_cropping(self)) {
        const double step = DS_CROP_STEP * (has_shift ? LARGE_NUDGE : 1);
        ask_for_crop(self, ds_crop_moved(self->crop, self->chosen, (DsPoint){ x * step, y * step }));
    } else if (self->before && x && (has_shift || !can_pan(self))) {
        self->divider = CLAMP(self->divider + x * DIVIDER_STEP, 0, 1);
        gtk_widget_queue_draw(GTK_WIDGET(self));
    } else if (can_pan(self)) {
        pan(self, picture_rect(self), (DsPoint){ -x * PAN_STEP, -y * PAN_STEP });
    } else {
        return GDK_EVENT_PROPAGATE;
    }
    return GDK_EVENT_STOP;
}

static void emit_resized(DsCanvas *self)
{
    g_signal_emit(self, resized_signal, 0);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    emit_resized(DS_CANVAS(widget));
}

static void dispose(GObject *object)
{
    g_clear_object(&DS_CANVAS(object)->texture);
    g_clear_object(&DS_CANVAS(object)->before);
    G_OBJECT_CLASS(ds_canvas_parent_class)->dispose(object);
}

static void ds_canvas_class_init(DsCanvasClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    widget_class->snapshot = snapshot;
    widget_class->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(widget_class, "canvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    resized_signal = g_signal_new("resized", DS_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    cropped_signal =
        g_signal_new("cropped", DS_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static gpointer listen_to(DsCanvas *self, gpointer controller, const char *signal, GCallback handler)
{
    g_signal_connect_swapped(controller, signal, handler, self);
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
    return controller;
}

static void ds_canvas_init(DsCanvas *self)
{
    self->focus = (DsPoint){ 0.5, 0.5 };
    self->divider = 0.5;
    self->chosen = DS_EDGE_TOP | DS_EDGE_LEFT;
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(emit_resized), NULL);

    listen_to(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_pressed));
    GtkGesture *drag = listen_to(self, gtk_gesture_drag_new(), "drag-begin", G_CALLBACK(on_drag_begin));
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    listen_to(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
    listen_to(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
              G_CALLBACK(on_scroll));
    listen_to(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
}

DsSize ds_canvas_get_room(DsCanvas *self, DsView view)
{
    const DsRect area = area_for(self, view);
    const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    return (DsSize){ (int)area.width * scale, (int)area.height * scale };
}

void ds_canvas_set_picture(DsCanvas *self, const DsPicture *picture)
{
    g_clear_object(&self->texture);
    g_clear_object(&self->before);
    if (picture && picture->texture) {
        self->texture = g_object_ref(picture->texture);
        self->before = picture->before ? g_object_ref(picture->before) : NULL;
        self->shot = picture->shot;
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void ds_canvas_set_crop(DsCanvas *self, DsCrop crop)
{
    self->crop = crop;
    if (is_cropping(self))
        gtk_widget_queue_draw(GTK_WIDGET(self));
}
