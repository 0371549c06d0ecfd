#include "apps/gtk/application.h"

#include "apps/gtk/estimator.h"
#include "apps/gtk/queue/desktop.h"
#include "apps/gtk/queue/log.h"
#include "apps/gtk/window.h"

#include <glib-unix.h>

#define APPLICATION_ID "org.downshift.Downshift"

struct _DsApplication {
    AdwApplication parent;
    DsQueue *queue;
    DsPresetStore *presets;
    DsWindow *window; /* Weak. */
};

G_DEFINE_FINAL_TYPE(DsApplication, ds_application, ADW_TYPE_APPLICATION)

/* Each part keeps its style sheet in its own folder. */
static void load_styles(const char *folder)
{
    g_auto(GStrv) names = g_resources_enumerate_children(folder, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_strconcat(folder, *name, NULL);
        if (g_str_has_suffix(path, "/")) {
            load_styles(path);
        } else if (g_str_has_suffix(path, ".css")) {
            g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
            gtk_css_provider_load_from_resource(provider, path);
            gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(provider),
                                                       GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
        }
    }
}

static void on_about(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    adw_show_about_window(GTK_WINDOW(DS_APPLICATION(self)->window), "application-name", "Downshift", "application-icon",
                          APPLICATION_ID, "version", HB_VERSION, "developer-name", "Downshift contributors", "comments",
                          "A fast video transcoder that reads HandBrake’s presets. It is an independent project.",
                          "license-type", GTK_LICENSE_GPL_2_0, NULL);
}

/* Through the window, which asks first during an encode. */
static void on_quit(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    DsApplication *self = data;
    if (self->window)
        gtk_window_close(GTK_WINDOW(self->window));
}

static gboolean on_signal(gpointer self)
{
    g_application_quit(self);
    return G_SOURCE_REMOVE;
}

static void add_actions(GtkApplication *application)
{
    static const GActionEntry actions[] = { { .name = "about", .activate = on_about },
                                            { .name = "quit", .activate = on_quit } };
    static const struct {
        const char *action, *keys[3];
    } shortcuts[] = {
        { "app.quit", { "<Control>q" } },
        { "window.close", { "<Control>w" } },
        { "win.open", { "<Control>o" } },
        { "win.open-folder", { "<Control><Shift>o" } },
        { "win.previous", { "<Control>Page_Up" } },
        { "win.next", { "<Control>Page_Down" } },
        { "win.edit-name", { "F2" } },
        { "win.choose-folder", { "<Shift>F2" } },
        { "win.start", { "<Control>Return", "<Control>KP_Enter" } },
        { "win.add", { "<Control>d" } },
        { "win.add-all", { "<Control><Shift>d" } },
        { "win.estimate", { "<Control>e" } },
        { "win.copy-command", { "<Control><Shift>c" } },
        { "win.queue", { "<Control>j" } },
    };
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
}

static void ds_application_startup(GApplication *application)
{
    DsApplication *self = DS_APPLICATION(application);
    G_APPLICATION_CLASS(ds_application_parent_class)->startup(application);
    gtk_window_set_default_icon_name(APPLICATION_ID);
    load_styles("/org/downshift/Downshift/");
    add_actions(GTK_APPLICATION(self));
    g_unix_signal_add(SIGINT, on_signal, self);
    g_unix_signal_add(SIGTERM, on_signal, self);

    ds_log_start();
    self->presets = ds_preset_store_new();
    self->queue = ds_queue_new(NULL);
    ds_queue_attach_to_application(self->queue, GTK_APPLICATION(self));
}

static void ds_application_shutdown(GApplication *application)
{
    DsApplication *self = DS_APPLICATION(application);
    for (GList *windows; (windows = gtk_application_get_windows(GTK_APPLICATION(self)));)
        gtk_window_destroy(windows->data);
    ds_queue_shut_down(self->queue);
    ds_estimator_wait_for_all();
    g_clear_weak_pointer(&self->window);
    g_clear_object(&self->queue);
    g_clear_object(&self->presets);
    G_APPLICATION_CLASS(ds_application_parent_class)->shutdown(application);
}

static void ds_application_activate(GApplication *application)
{
    DsApplication *self = DS_APPLICATION(application);
    if (!self->window)
        g_set_weak_pointer(&self->window, ds_window_new(GTK_APPLICATION(self), self->queue, self->presets));
    gtk_window_present(GTK_WINDOW(self->window));
}

static void ds_application_open(GApplication *application, GFile **files, int count, const char *hint)
{
    ds_application_activate(application);
    ds_window_open(DS_APPLICATION(application)->window, files, count);
}

/* Another window, such as the log, must not keep the program alive without the main one. */
static void ds_application_window_removed(GtkApplication *application, GtkWindow *window)
{
    if (DS_IS_WINDOW(window))
        g_application_quit(G_APPLICATION(application));
    GTK_APPLICATION_CLASS(ds_application_parent_class)->window_removed(application, window);
}

static int ds_application_handle_local_options(GApplication *application, GVariantDict *options)
{
    if (!g_variant_dict_contains(options, "version"))
        return -1;
    g_print("Downshift %s\n", HB_VERSION);
    return 0;
}

static void ds_application_class_init(DsApplicationClass *class)
{
    GApplicationClass *application_class = G_APPLICATION_CLASS(class);
    application_class->startup = ds_application_startup;
    application_class->shutdown = ds_application_shutdown;
    application_class->activate = ds_application_activate;
    application_class->open = ds_application_open;
    application_class->handle_local_options = ds_application_handle_local_options;
    GTK_APPLICATION_CLASS(class)->window_removed = ds_application_window_removed;
}

static void ds_application_init(DsApplication *self)
{
    g_application_set_option_context_parameter_string(G_APPLICATION(self), "[FILE|FOLDER…]");
    g_application_add_main_option(G_APPLICATION(self), "version", 0, 0, G_OPTION_ARG_NONE, "Show the version", NULL);
}

GApplication *ds_application_new(void)
{
    g_set_application_name("Downshift");
    return g_object_new(DS_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags", G_APPLICATION_HANDLES_OPEN,
                        NULL);
}
