#include "apps/gtk/destination.h"

#include "apps/gtk/paths.h"
#include "apps/gtk/pick_file.h"

#include <limits.h>
#include <string.h>

struct _DsDestination {
    GtkBox parent;
    GtkEditable *name;
    GtkWidget *folder_button;
    GtkLabel *folder_label;

    DsDocument *document;
    char *chosen_folder;
    gboolean is_syncing; /* Between the entry and the document, in either direction. */
    const char *typing_problem;
};

G_DEFINE_FINAL_TYPE(DsDestination, ds_destination, GTK_TYPE_BOX)

static guint changed_signal;

static void show_destination(DsDestination *self)
{
    if (self->is_syncing || !self->document || self->typing_problem)
        return;
    const char *path = ds_document_get_destination(self->document);
    g_autofree char *folder = g_path_get_dirname(path), *name = g_filename_display_basename(path);
    g_autofree char *folder_name = g_filename_display_basename(folder), *whole = g_filename_display_name(folder);
    g_autofree char *tooltip = g_strconcat("Choose Folder\n", whole, NULL);
    self->is_syncing = TRUE;
    if (strcmp(gtk_editable_get_text(self->name), name) != 0)
        gtk_editable_set_text(self->name, name);
    self->is_syncing = FALSE;
    gtk_label_set_text(self->folder_label, folder_name);
    gtk_widget_set_tooltip_text(self->folder_button, tooltip);
}

/* A container's extension chooses that container. */
static void on_name_changed(DsDestination *self)
{
    if (self->is_syncing || !self->document)
        return;
    const char *name = gtk_editable_get_text(self->name);
    self->typing_problem = !name[0]            ? "Enter a name for the new video"
                           : strchr(name, '/') ? "A name cannot contain “/”"
                           : name[0] == '.'    ? "A name that starts with “.” would be hidden"
                           : strlen(name) > NAME_MAX - strlen(".webm") ? "The name is too long"
                                                                       : NULL;
    if (!self->typing_problem) {
        g_autofree char *folder = g_path_get_dirname(ds_document_get_destination(self->document));
        g_autofree char *path = g_build_filename(folder, name, NULL);
        self->is_syncing = TRUE;
        if (ds_path_container(name))
            ds_document_set_string(self->document, "FileFormat", ds_path_container(name));
        ds_document_set_destination(self->document, path);
        self->is_syncing = FALSE;
    }
    g_signal_emit(self, changed_signal, 0);
}

const char *ds_destination_get_problem(DsDestination *self)
{
    if (self->typing_problem || !self->document)
        return self->typing_problem;
    if (strcmp(ds_document_get_destination(self->document), ds_document_get_path(self->document)) == 0)
        return "That is the source. Choose another name or folder";
    return NULL;
}

void ds_destination_place(DsDestination *self, DsDocument *document)
{
    const char *present = ds_document_get_destination(document);
    if (present && !self->chosen_folder)
        return;
    g_autofree char *name = present ? g_path_get_basename(present) : NULL;
    g_autofree char *path = present ? g_build_filename(self->chosen_folder, name, NULL)
                                    : ds_path_suggest(ds_document_get_path(document), self->chosen_folder);
    ds_document_set_destination(document, path);
}

void ds_destination_set_document(DsDestination *self, DsDocument *document)
{
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document, self);
    g_set_object(&self->document, document);
    self->typing_problem = NULL;
    if (!document)
        return;
    ds_destination_place(self, document);
    g_signal_connect_swapped(document, "changed", G_CALLBACK(show_destination), self);
    show_destination(self);
}

void ds_destination_edit_name(DsDestination *self)
{
    const char *name = gtk_editable_get_text(self->name), *dot = strrchr(name, '.');
    gtk_widget_grab_focus(GTK_WIDGET(self->name));
    gtk_editable_select_region(self->name, 0, dot ? (int)g_utf8_pointer_to_offset(name, dot) : -1);
}

static void on_folder_picked(GtkWidget *widget, const char *const *paths)
{
    DsDestination *self = DS_DESTINATION(widget);
    g_free(self->chosen_folder);
    self->chosen_folder = g_strdup(paths[0]);
    ds_destination_place(self, self->document);
}

void ds_destination_choose_folder(DsDestination *self)
{
    g_autofree char *folder = g_path_get_dirname(ds_document_get_destination(self->document));
    ds_pick_file(GTK_WIDGET(self),
                 &(DsPick){ .title = "Save In", .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, .folder = folder },
                 on_folder_picked);
}

static void ds_destination_dispose(GObject *object)
{
    DsDestination *self = DS_DESTINATION(object);
    ds_destination_set_document(self, NULL);
    g_clear_pointer(&self->chosen_folder, g_free);
    G_OBJECT_CLASS(ds_destination_parent_class)->dispose(object);
}

static void ds_destination_class_init(DsDestinationClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = ds_destination_dispose;
    changed_signal =
        g_signal_new("changed", DS_TYPE_DESTINATION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/downshift/Downshift/destination.ui");
    gtk_widget_class_bind_template_child(widget_class, DsDestination, name);
    gtk_widget_class_bind_template_child(widget_class, DsDestination, folder_button);
    gtk_widget_class_bind_template_child(widget_class, DsDestination, folder_label);
    gtk_widget_class_bind_template_callback(widget_class, on_name_changed);
    gtk_widget_class_bind_template_callback(widget_class, show_destination);
}

static void ds_destination_init(DsDestination *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
