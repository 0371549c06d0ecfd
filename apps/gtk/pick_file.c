#include "apps/gtk/pick_file.h"

typedef struct Request {
    GtkWidget *widget;
    DsPicked picked;
} Request;

static void on_response(GtkNativeDialog *dialog, int response, Request *request)
{
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        if (g_file_peek_path(file))
            g_ptr_array_add(paths, g_file_get_path(file));
    }
    if (paths->len > 0 && gtk_widget_get_root(request->widget))
        request->picked(request->widget, (const char *const *)paths->pdata);
    g_object_unref(request->widget);
    g_free(request);
    g_object_unref(dialog);
}

void ds_pick_file(GtkWidget *widget, const DsPick *pick, DsPicked picked)
{
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(pick->title, GTK_WINDOW(gtk_widget_get_root(widget)), pick->action, NULL, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    gtk_file_chooser_set_select_multiple(chooser, pick->several);
    if (pick->filter) {
        g_autoptr(GtkFileFilter) everything = gtk_file_filter_new();
        gtk_file_filter_set_name(everything, "All Files");
        gtk_file_filter_add_pattern(everything, "*");
        gtk_file_chooser_add_filter(chooser, pick->filter);
        gtk_file_chooser_add_filter(chooser, everything);
    }
    if (pick->folder) {
        g_autoptr(GFile) folder = g_file_new_for_path(pick->folder);
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    }
    if (pick->name)
        gtk_file_chooser_set_current_name(chooser, pick->name);

    Request *request = g_new(Request, 1);
    *request = (Request){ g_object_ref(widget), picked };
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), request);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
