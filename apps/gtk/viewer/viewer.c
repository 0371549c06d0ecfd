#include "apps/gtk/viewer/viewer.h"

#include "apps/gtk/viewer/canvas.h"
#include "apps/gtk/viewer/framing.h"
#include "apps/gtk/viewer/transport.h"

#define SPINNER_DELAY_MS 300

struct _DsViewer {
    GtkWidget parent_instance;
    DsCanvas *canvas;
    DsTransport *transport;
    GtkLabel *size_label, *error_label;
    GtkWidget *error_box, *crop_tools, *spinner;

    DsDocument *document;
    DsRenderer *renderer;
    DsView view;
    gboolean is_actual_size;
    char *render_error;
    guint spinner_timer;
};

G_DEFINE_FINAL_TYPE(DsViewer, ds_viewer, GTK_TYPE_WIDGET)

enum {
    PROP_COMPARE = 1,
    PROP_CROP,
    PROP_ACTUAL_SIZE,
    PROP_COUNT
};

static GParamSpec *properties[PROP_COUNT];

static void start_spinner(gpointer data)
{
    DsViewer *self = data;
    self->spinner_timer = 0;
    gtk_spinner_start(GTK_SPINNER(self->spinner));
}

static void stop_spinner(DsViewer *self)
{
    g_clear_handle_id(&self->spinner_timer, g_source_remove);
    gtk_spinner_stop(GTK_SPINNER(self->spinner));
}

static void request_picture(DsViewer *self)
{
    const json_t *job = self->document ? ds_document_get_job(self->document) : NULL;
    const DsSize room = ds_canvas_get_room(self->canvas, self->view);
    if (!job || room.width <= 0 || room.height <= 0)
        return;
    const DsShot shot = { self->view, ds_transport_get_position(self->transport),
                          self->is_actual_size ? (DsSize){ 0 } : room };
    if (ds_renderer_request(self->renderer, job, shot) && !self->spinner_timer)
        self->spinner_timer = g_timeout_add_once(SPINNER_DELAY_MS, start_spinner, self);
}

static void show_error(DsViewer *self)
{
    const char *problem = self->document ? ds_document_get_problem(self->document) : NULL;
    const char *message = problem ? problem : self->render_error;
    gtk_label_set_text(self->error_label, message ? message : "");
    gtk_widget_set_visible(self->error_box, message != NULL);
}

static void on_picture(const DsPicture *picture, gboolean is_latest, gpointer data)
{
    DsViewer *self = data;
    if (is_latest)
        stop_spinner(self);
    else if (picture->error)
        return;
    g_free(self->render_error);
    self->render_error = g_strdup(picture->error);
    ds_canvas_set_picture(self->canvas, picture);
    ds_transport_set_shown(self->transport, picture);
    show_error(self);
}

static void show_sizes(DsViewer *self)
{
    const DsCrop crop = ds_framing_get_crop(self->document);
    const DsSize output = ds_framing_get_output_size(self->document);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%d × %d", crop.source.width, crop.source.height);
    if (!ds_document_copies_video(self->document) &&
        (output.width != crop.source.width || output.height != crop.source.height))
        g_string_append_printf(text, " → %d × %d", output.width, output.height);
    gtk_label_set_text(self->size_label, text->str);
    g_string_free(text, TRUE);
    ds_canvas_set_crop(self->canvas, crop);
}

static void refresh(DsViewer *self)
{
    /* Copied video can be neither cropped nor compared with anything. */
    const gboolean is_copied = self->document && ds_document_copies_video(self->document);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "viewer.crop", !is_copied);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "viewer.compare", !is_copied);
    if (is_copied && self->view != DS_VIEW_RESULT) {
        self->view = DS_VIEW_RESULT;
        g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_CROP]);
        g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_COMPARE]);
    }
    request_picture(self);
    if (self->document && ds_document_get_job(self->document))
        show_sizes(self);
    else
        gtk_label_set_text(self->size_label, "");

    static const char *const crop_actions[] = { "viewer.auto-crop", "viewer.no-crop", "viewer.finish-crop" };
    for (size_t i = 0; i < G_N_ELEMENTS(crop_actions); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), crop_actions[i], self->view == DS_VIEW_UNCROPPED);
    gtk_widget_set_visible(self->crop_tools, self->view == DS_VIEW_UNCROPPED);
    show_error(self);
}

static void on_cropped(DsViewer *self, const DsCrop *crop)
{
    if (self->document)
        ds_framing_set_crop(self->document, *crop);
}

static void set_crop_mode(GtkWidget *widget, const char *action, GVariant *parameter)
{
    DsViewer *self = DS_VIEWER(widget);
    if (self->document)
        ds_document_set_int(self->document, "PictureCropMode",
                            g_str_equal(action, "viewer.auto-crop") ? DS_FRAMING_AUTO : DS_FRAMING_NONE);
}

static void finish_crop(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_object_set(widget, "crop", FALSE, NULL);
}

static DsView view_of(guint property)
{
    return property == PROP_CROP ? DS_VIEW_UNCROPPED : DS_VIEW_COMPARE;
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    DsViewer *self = DS_VIEWER(object);
    g_value_set_boolean(value, id == PROP_ACTUAL_SIZE ? self->is_actual_size : self->view == view_of(id));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    DsViewer *self = DS_VIEWER(object);
    const gboolean is_on = g_value_get_boolean(value);
    if (id == PROP_ACTUAL_SIZE) {
        self->is_actual_size = is_on;
    } else if (is_on || self->view == view_of(id)) {
        self->view = is_on ? view_of(id) : DS_VIEW_RESULT;
        g_object_notify_by_pspec(object, properties[id == PROP_CROP ? PROP_COMPARE : PROP_CROP]);
    }
    /* Each of these gives the arrow keys something to move. */
    if (is_on)
        gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    refresh(self);
}

static void release_document(DsViewer *self)
{
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document, self);
    g_clear_object(&self->document);
    g_clear_pointer(&self->renderer, ds_renderer_close);
    g_clear_pointer(&self->render_error, g_free);
    g_clear_handle_id(&self->spinner_timer, g_source_remove);
}

static void dispose(GObject *object)
{
    release_document(DS_VIEWER(object));
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(object)));)
        gtk_widget_unparent(child);
    G_OBJECT_CLASS(ds_viewer_parent_class)->dispose(object);
}

static void load_style(void)
{
    g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(provider, "/org/downshift/Downshift/viewer/viewer.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(provider),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void ds_viewer_class_init(DsViewerClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->dispose = dispose;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
    properties[PROP_COMPARE] = g_param_spec_boolean("compare", NULL, NULL, FALSE, flags);
    properties[PROP_CROP] = g_param_spec_boolean("crop", NULL, NULL, FALSE, flags);
    properties[PROP_ACTUAL_SIZE] = g_param_spec_boolean("actual-size", NULL, NULL, FALSE, flags);
    g_object_class_install_properties(object_class, PROP_COUNT, properties);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_property_action(widget_class, "viewer.compare", "compare");
    gtk_widget_class_install_property_action(widget_class, "viewer.crop", "crop");
    gtk_widget_class_install_property_action(widget_class, "viewer.actual-size", "actual-size");
    gtk_widget_class_install_action(widget_class, "viewer.auto-crop", NULL, set_crop_mode);
    gtk_widget_class_install_action(widget_class, "viewer.no-crop", NULL, set_crop_mode);
    gtk_widget_class_install_action(widget_class, "viewer.finish-crop", NULL, finish_crop);

    g_type_ensure(DS_TYPE_CANVAS);
    g_type_ensure(DS_TYPE_TRANSPORT);
    load_style();
    gtk_widget_class_set_css_name(widget_class, "viewer");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/downshift/Downshift/viewer/viewer.ui");
    gtk_widget_class_bind_template_child(widget_class, DsViewer, canvas);
    gtk_widget_class_bind_template_child(widget_class, DsViewer, transport);
    gtk_widget_class_bind_template_child(widget_class, DsViewer, size_label);
    gtk_widget_class_bind_template_child(widget_class, DsViewer, error_label);
    gtk_widget_class_bind_template_child(widget_class, DsViewer, error_box);
    gtk_widget_class_bind_template_child(widget_class, DsViewer, crop_tools);
    gtk_widget_class_bind_template_child(widget_class, DsViewer, spinner);
    gtk_widget_class_bind_template_callback(widget_class, request_picture);
    gtk_widget_class_bind_template_callback(widget_class, on_cropped);
}

static void ds_viewer_init(DsViewer *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void ds_viewer_set_document(DsViewer *self, DsDocument *document)
{
    if (document == self->document)
        return;
    release_document(self);
    stop_spinner(self);
    if (document) {
        self->document = g_object_ref(document);
        self->renderer = ds_renderer_new(ds_document_get_title(document), on_picture, self);
        g_signal_connect_swapped(document, "changed", G_CALLBACK(refresh), self);
    }
    ds_canvas_set_picture(self->canvas, NULL);
    ds_transport_set_document(self->transport, document);
    gtk_widget_set_sensitive(GTK_WIDGET(self), document != NULL);
    refresh(self);
}
