#include "apps/gtk/queue/desktop.h"

#include "apps/gtk/queue/log_window.h"
#include "apps/gtk/queue/prompts.h"
#include "apps/gtk/queue/wording.h"

/* Owned by the queue. */
typedef struct {
    DsQueue *queue;
    GtkApplication *application;
    gboolean encoding, save_has_failed;
    guint inhibit_cookie;
    guint ended, troubled; /* Since the last notification. */
    DsJob *last_ended;
} Desktop;

static GtkWindow *window_of(Desktop *self)
{
    return gtk_application_get_active_window(self->application);
}

static void start(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    ds_queue_start(((Desktop *)data)->queue);
}

static void pause_queue(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    ds_queue_pause(((Desktop *)data)->queue);
}

static void cancel(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    Desktop *self = data;
    ds_prompt_cancel(window_of(self), self->queue, ds_queue_get_current(self->queue));
}

static void clear(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    ds_queue_clear_finished(((Desktop *)data)->queue);
}

static void import(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    ds_prompt_import(window_of(data), ((Desktop *)data)->queue);
}

static void show_log(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    ds_log_window_show(window_of(data), NULL);
}

static void enable(Desktop *self, const char *name, gboolean enabled)
{
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self->application), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

static void follow_queue(Desktop *self)
{
    const gboolean encoding = ds_queue_is_busy(self->queue) && !ds_queue_is_paused(self->queue);
    enable(self, "queue-start", !encoding && ds_queue_get_pending(self->queue) > 0);
    enable(self, "queue-pause", encoding);
    enable(self, "queue-cancel", ds_queue_get_current(self->queue) != NULL);
    enable(self, "queue-clear", ds_queue_has_finished_jobs(self->queue));

    if (encoding && !self->encoding) {
        self->inhibit_cookie = gtk_application_inhibit(self->application, window_of(self),
                                                       GTK_APPLICATION_INHIBIT_SUSPEND, "Encoding video");
    } else if (!encoding && self->inhibit_cookie) {
        gtk_application_uninhibit(self->application, self->inhibit_cookie);
        self->inhibit_cookie = 0;
    }
    self->encoding = encoding;
}

static void on_loaded(Desktop *self, const char *notice)
{
    if (notice)
        ds_prompt_notice(window_of(self), "Queue Not Restored", notice);
    else if (ds_queue_get_pending(self->queue) > 0 && !ds_queue_is_busy(self->queue))
        ds_prompt_resume(window_of(self), self->queue);
}

/* Once for a run of failures: the view keeps showing it. */
static void on_save_error(Desktop *self)
{
    const char *reason = ds_queue_get_save_error(self->queue);
    if (reason && !self->save_has_failed && window_of(self)) {
        g_autofree char *body =
            g_strdup_printf("Its jobs will still run, but will be forgotten when Downshift closes.\n\n%s", reason);
        ds_prompt_notice(window_of(self), "Queue Cannot Be Saved", body);
    }
    self->save_has_failed = reason != NULL;
}

static void on_job_ended(Desktop *self, DsJob *job)
{
    self->ended++;
    self->troubled += job->state != DS_JOB_DONE;
    g_set_object(&self->last_ended, job);
}

static void on_server_answer(GObject *bus, GAsyncResult *result, gpointer data)
{
    g_autoptr(GNotification) notification = data;
    g_autoptr(GVariant) reply = g_dbus_connection_call_finish(G_DBUS_CONNECTION(bus), result, NULL);
    GApplication *application = g_application_get_default();
    if (reply && application && g_application_get_dbus_connection(application))
        g_application_send_notification(application, "queue", notification);
}

/* GLib complains if there is no bus, or nothing on it that shows notifications. */
static void notify(Desktop *self, GNotification *notification)
{
    GDBusConnection *bus = g_application_get_dbus_connection(G_APPLICATION(self->application));
    if (bus)
        g_dbus_connection_call(bus, "org.freedesktop.Notifications", "/org/freedesktop/Notifications",
                               "org.freedesktop.Notifications", "GetServerInformation", NULL, NULL,
                               G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_server_answer, g_object_ref(notification));
}

static void on_drained(Desktop *self)
{
    if (self->ended == 0)
        return;
    g_autofree char *body = NULL;
    if (self->ended == 1) {
        g_autofree char *name = ds_job_describe_name(self->last_ended);
        g_autofree char *state = ds_job_describe_state(self->last_ended, FALSE);
        body = g_strdup_printf("%s\n%s", name, state);
    } else if (self->troubled > 0) {
        body = g_strdup_printf("%u of %u jobs did not finish", self->troubled, self->ended);
    } else {
        body = g_strdup_printf("%u videos are ready", self->ended);
    }
    g_autoptr(GNotification) notification =
        g_notification_new(self->troubled ? "Encoding Needs Attention" : "Encoding Finished");
    /* Some servers read the body as markup, and the others would show its escapes. */
    g_autoptr(GString) text = g_string_new(body);
    g_string_replace(text, "<", "‹", 0);
    g_string_replace(text, ">", "›", 0);
    g_notification_set_body(notification, text->str);
    notify(self, notification);
    self->ended = self->troubled = 0;
    g_clear_object(&self->last_ended);
}

static void free_desktop(gpointer data)
{
    g_clear_object(&((Desktop *)data)->last_ended);
    g_free(data);
}

void ds_queue_attach_to_application(DsQueue *queue, GtkApplication *application)
{
    static const struct {
        GActionEntry entry;
        const char *shortcut;
    } actions[] = {
        { { .name = "queue-start", .activate = start }, "<Control>r" },
        { { .name = "queue-pause", .activate = pause_queue }, "<Control><Shift>p" },
        { { .name = "queue-cancel", .activate = cancel }, "<Control>period" },
        { { .name = "queue-clear", .activate = clear }, "<Control><Shift>k" },
        { { .name = "queue-import", .activate = import }, "<Control><Shift>m" },
        { { .name = "show-log", .activate = show_log }, "<Control>l" },
    };
    Desktop *self = g_new0(Desktop, 1);
    self->queue = queue;
    self->application = application;
    g_object_set_data_full(G_OBJECT(queue), "desktop", self, free_desktop);

    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_action_map_add_action_entries(G_ACTION_MAP(application), &actions[i].entry, 1, self);
        g_autofree char *name = g_strconcat("app.", actions[i].entry.name, NULL);
        gtk_application_set_accels_for_action(application, name, (const char *[]){ actions[i].shortcut, NULL });
    }
    g_signal_connect_swapped(queue, "changed", G_CALLBACK(follow_queue), self);
    g_signal_connect_swapped(queue, "notify::save-error", G_CALLBACK(on_save_error), self);
    g_signal_connect_swapped(queue, "loaded", G_CALLBACK(on_loaded), self);
    g_signal_connect_swapped(queue, "job-ended", G_CALLBACK(on_job_ended), self);
    g_signal_connect_swapped(queue, "drained", G_CALLBACK(on_drained), self);
    follow_queue(self);
}
