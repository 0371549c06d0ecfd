#include "apps/gtk/source_list.h"

#include "apps/gtk/document.h"

struct _DsSourceList {
    GtkBox parent;
    GtkMenuButton *button;
    GtkListView *list;
    GtkSingleSelection *selection; /* The list's model holds it. */
};

G_DEFINE_FINAL_TYPE(DsSourceList, ds_source_list, GTK_TYPE_BOX)

static char *name_of(GtkListItem *item, DsDocument *document)
{
    return document ? g_filename_display_basename(ds_document_get_path(document)) : NULL;
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 40, NULL);
    GtkExpression *document = gtk_property_expression_new(GTK_TYPE_LIST_ITEM, NULL, "item");
    gtk_expression_bind(gtk_cclosure_expression_new(G_TYPE_STRING, NULL, 1, &document, G_CALLBACK(name_of), NULL, NULL),
                        label, "label", item);
    gtk_list_item_set_child(item, label);
}

static void on_activate(DsSourceList *self, guint position)
{
    gtk_menu_button_popdown(self->button);
    gtk_single_selection_set_selected(self->selection, position);
}

static void show_place(DsSourceList *self)
{
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(self->selection));
    g_autofree char *label = g_strdup_printf("%u of %u", gtk_single_selection_get_selected(self->selection) + 1, count);
    gtk_menu_button_set_label(self->button, label);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 1);
}

void ds_source_list_set_selection(DsSourceList *self, GtkSingleSelection *selection)
{
    /* The list selects what the pointer is over, so it has a selection of its own. */
    g_autoptr(GtkNoSelection) rows = gtk_no_selection_new(G_LIST_MODEL(g_object_ref(selection)));
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(rows));
    self->selection = selection;
    g_signal_connect_object(selection, "notify::selected", G_CALLBACK(show_place), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "items-changed", G_CALLBACK(show_place), self, G_CONNECT_SWAPPED);
    show_place(self);
}

static void ds_source_list_class_init(DsSourceListClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/downshift/Downshift/source_list.ui");
    gtk_widget_class_bind_template_child(widget_class, DsSourceList, button);
    gtk_widget_class_bind_template_child(widget_class, DsSourceList, list);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void ds_source_list_init(DsSourceList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
