#include "apps/gtk/alert.h"

#include "apps/gtk/queue/log_window.h"
#include "apps/gtk/sentence.h"

static void show_log(GtkWindow *parent)
{
    ds_log_window_show(parent, NULL);
}

void ds_alert(GtkWindow *parent, const char *heading, const char *message)
{
    g_autofree char *body = ds_sentence(message);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, heading, NULL));
    adw_message_dialog_format_body(dialog, "%s.", body);
    adw_message_dialog_add_responses(dialog, "log", "Show _Log", "close", "_Close", NULL);
    adw_message_dialog_set_default_response(dialog, "close");
    g_signal_connect_swapped(dialog, "response::log", G_CALLBACK(show_log), parent);
    gtk_window_present(GTK_WINDOW(dialog));
}
