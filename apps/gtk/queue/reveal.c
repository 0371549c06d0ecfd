#include "apps/gtk/queue/reveal.h"

#include "apps/gtk/queue/prompts.h"

/* A task only carries the window and the file from step to step. */
static void on_folder_opened(GObject *object, GAsyncResult *result, gpointer data)
{
    g_autoptr(GTask) task = data;
    g_autoptr(GError) error = NULL;
    GtkWindow *parent = g_task_get_source_object(task);
    if (!g_app_info_launch_default_for_uri_finish(result, &error) && gtk_widget_get_visible(GTK_WIDGET(parent))) {
        g_autofree char *name = g_file_get_parse_name(g_task_get_task_data(task));
        g_autofree char *body = g_strdup_printf("%s\n\n%s", name, error->message);
        ds_prompt_notice(parent, "Folder Cannot Be Shown", body);
    }
    g_task_return_boolean(task, TRUE);
}

static void open_folder(GTask *task)
{
    g_autoptr(GFile) folder = g_file_get_parent(g_task_get_task_data(task));
    g_autofree char *uri = g_file_get_uri(folder ? folder : g_task_get_task_data(task));
    g_app_info_launch_default_for_uri_async(uri, NULL, NULL, on_folder_opened, task);
}

static void on_item_shown(GObject *bus, GAsyncResult *result, gpointer data)
{
    g_autoptr(GTask) task = data;
    g_autoptr(GVariant) reply = g_dbus_connection_call_finish(G_DBUS_CONNECTION(bus), result, NULL);
    if (reply)
        g_task_return_boolean(task, TRUE);
    else
        open_folder(g_steal_pointer(&task));
}

void ds_reveal_file(GtkWindow *parent, const char *path)
{
    GTask *task = g_task_new(parent, NULL, NULL, NULL);
    g_task_set_task_data(task, g_file_new_for_path(path), g_object_unref);
    GDBusConnection *bus = g_application_get_dbus_connection(g_application_get_default());
    if (!bus) {
        open_folder(task);
        return;
    }
    g_autofree char *uri = g_file_get_uri(g_task_get_task_data(task));
    g_dbus_connection_call(bus, "org.freedesktop.FileManager1", "/org/freedesktop/FileManager1",
                           "org.freedesktop.FileManager1", "ShowItems",
                           g_variant_new("(^ass)", (const char *[]){ uri, NULL }, ""), NULL, G_DBUS_CALL_FLAGS_NONE, -1,
                           NULL, on_item_shown, task);
}
