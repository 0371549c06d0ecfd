#include "list.h"

static const char *text_of(gpointer row, const char *what)
{
    return row ? g_object_get_data(row, what) : NULL;
}

static GtkWidget *new_label(const char *text, int lines)
{
    /* The small natural width lets the popover decide. */
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", lines > 1, "lines", lines, "ellipsize",
                        PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
}

static GtkWidget *new_row_button(const char *verb, const char *icon, const char *action, const char *name)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE, "valign", GTK_ALIGN_CENTER,
                                     "tooltip-text", verb, NULL);
    g_autofree char *label = g_strdup_printf("%s %s", verb, name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", name);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    return button;
}

static GtkWidget *new_row(const json_t *preset, const char *folder, gboolean is_own, gboolean is_chosen)
{
    const char *name = ds_preset_name(preset);
    const char *description = json_string_value(json_object_get(preset, "PresetDescription"));
    GtkBox *texts = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2, "hexpand", TRUE,
                                 "valign", GTK_ALIGN_CENTER, "margin-top", 6, "margin-bottom", 6, NULL);
    gtk_box_append(texts, new_label(name, 1));
    if (description && description[0]) {
        GtkWidget *label = new_label(description, 3);
        gtk_widget_add_css_class(label, "caption");
        gtk_widget_add_css_class(label, "dim-label");
        gtk_box_append(texts, label);
    }

    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
    gtk_box_append(box, GTK_WIDGET(texts));
    if (is_chosen)
        gtk_box_append(box, gtk_image_new_from_icon_name("object-select-symbolic"));
    if (is_own) {
        gtk_box_append(box, new_row_button("Rename", "document-edit-symbolic", "presets.rename", name));
        gtk_box_append(box, new_row_button("Delete", "user-trash-symbolic", "presets.delete", name));
    }

    GObject *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "s", name);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "presets.apply");
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description ? description : "", -1);
    g_object_set_data_full(row, "name", g_strdup(name), g_free);
    g_object_set_data_full(row, "folder", g_strdup(folder), g_free);
    g_object_set_data_full(row, "words", g_strjoin(" ", folder, name, description, NULL), g_free);
    return GTK_WIDGET(row);
}

static void set_header(GtkListBoxRow *row, GtkListBoxRow *before, gpointer unused)
{
    GtkWidget *header = NULL;
    if (g_strcmp0(text_of(row, "folder"), text_of(before, "folder")) != 0) {
        header = g_object_new(GTK_TYPE_LABEL, "label", text_of(row, "folder"), "xalign", 0.0, "margin-start", 14,
                              "margin-top", before ? 14 : 0, "margin-bottom", 4, NULL);
        gtk_widget_add_css_class(header, "heading");
    }
    gtk_list_box_row_set_header(row, header);
}

void ds_preset_list_fill(GtkListBox *list, DsPresetStore *store, const char *chosen)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0));)
        gtk_list_box_remove(list, GTK_WIDGET(row));
    gtk_list_box_set_header_func(list, set_header, NULL, NULL);

    const json_t *folders = ds_preset_store_get_folders(store);
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const json_t *folder = json_array_get(folders, i), *presets = json_object_get(folder, "ChildrenArray");
        for (size_t j = 0; j < json_array_size(presets); j++) {
            const json_t *preset = json_array_get(presets, j);
            const char *name = ds_preset_name(preset);
            if (ds_preset_store_lookup(store, name) == preset)
                gtk_list_box_append(list, new_row(preset, ds_preset_name(folder), ds_preset_store_is_own(store, name),
                                                  g_strcmp0(name, chosen) == 0));
        }
    }
}

static gboolean matches(GtkListBoxRow *row, gpointer search)
{
    return g_str_match_string(search, text_of(row, "words"), TRUE);
}

void ds_preset_list_search(GtkListBox *list, const char *search)
{
    gtk_list_box_set_filter_func(list, matches, g_strdup(search), g_free);
}

GtkWidget *ds_preset_list_best(GtkListBox *list, const char *search)
{
    GtkListBoxRow *row, *best = NULL;
    int best_rank = 0;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(list, i)); i++) {
        const char *name = text_of(row, "name");
        const int rank = gtk_widget_get_child_visible(GTK_WIDGET(row)) + g_str_match_string(search, name, TRUE) +
                         (g_ascii_strcasecmp(search, name) == 0);
        if (rank > best_rank) {
            best = row;
            best_rank = rank;
        }
    }
    return GTK_WIDGET(best);
}
