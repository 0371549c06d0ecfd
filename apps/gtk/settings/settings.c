#include "apps/gtk/settings/settings.h"

#include "apps/gtk/settings/pages.h"

static const struct {
    const char *name, *title;
    DsDescribe describe;
    const char *keys; /* A regular expression. The first page that matches has the key. */
} pages[] = {
    { "picture", "Picture", ds_describe_picture, "^Picture(.*Crop|Force|Width|Height|Keep|PAR|Pad|Rotate|Modulus)" },
    { "filters", "Filters", ds_describe_filters, "^Picture|Blur|Stretch|Lut|GrayScale" },
    { "video", "Video", ds_describe_video, "^Video|^FileFormat|^Mp4" },
    { "audio", "Audio", ds_describe_audio, "Audio" },
    { "subtitles", "Subtitles", ds_describe_subtitles, "Subtitle|Srt|Ssa" },
};

struct _DsSettings {
    GtkBox parent;
    GtkStack *stack;
    DsForm *forms[G_N_ELEMENTS(pages)];
};

G_DEFINE_FINAL_TYPE(DsSettings, ds_settings, GTK_TYPE_BOX)

void ds_settings_set_document(DsSettings *self, DsDocument *document)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        ds_form_set_document(self->forms[i], document);
}

void ds_settings_reveal(DsSettings *self, const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        if (g_regex_match_simple(pages[i].keys, key, 0, 0)) {
            gtk_stack_set_visible_child_name(self->stack, pages[i].name);
            return;
        }
    }
}

/* The focus goes to the first row, so that the keyboard can go on from there. */
static gboolean focus_page(gpointer stack)
{
    GtkWidget *page = gtk_stack_get_visible_child(stack);
    if (page && gtk_widget_get_mapped(page)) {
        gtk_root_set_focus(gtk_widget_get_root(page), NULL);
        gtk_widget_child_focus(gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(page)), GTK_DIR_TAB_FORWARD);
    }
    return G_SOURCE_REMOVE;
}

static void on_page(GtkWidget *widget, const char *action, GVariant *name)
{
    GtkStack *stack = DS_SETTINGS(widget)->stack;
    gtk_stack_set_visible_child_name(stack, g_variant_get_string(name, NULL));
    g_idle_add_full(G_PRIORITY_HIGH, focus_page, g_object_ref(stack), g_object_unref);
}

static void ds_settings_class_init(DsSettingsClass *class)
{
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "settings.page", "s", on_page);
}

static void ds_settings_init(DsSettings *self)
{
    GtkEventController *shortcuts = gtk_shortcut_controller_new();
    gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(shortcuts), GTK_SHORTCUT_SCOPE_GLOBAL);
    gtk_widget_add_controller(GTK_WIDGET(self), shortcuts);

    self->stack = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        self->forms[i] = DS_FORM(ds_form_new(pages[i].describe));
        GtkWidget *viewport = g_object_new(GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", self->forms[i], NULL);
        GtkWidget *page =
            g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child", viewport, NULL);
        gtk_stack_add_titled(self->stack, page, pages[i].name, pages[i].title);
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(shortcuts),
            gtk_shortcut_new_with_arguments(gtk_keyval_trigger_new(GDK_KEY_1 + i, GDK_ALT_MASK),
                                            gtk_named_action_new("settings.page"), "s", pages[i].name));
    }
    GtkWidget *switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", self->stack, NULL);
    gtk_widget_remove_css_class(switcher, "linked");
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "settings");
    gtk_box_append(GTK_BOX(self), switcher);
    gtk_box_append(GTK_BOX(self), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->stack));
}
