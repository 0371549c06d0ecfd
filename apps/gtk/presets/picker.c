#include "picker.h"

#include "dialogs.h"
#include "list.h"

struct _DsPresetPicker {
    AdwBin parent;
    DsPresetStore *store;
    DsDocument *document;

    GtkMenuButton *button;
    GtkLabel *name;
    GtkWidget *modified, *search;
    GtkScrolledWindow *scroller;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(DsPresetPicker, ds_preset_picker, ADW_TYPE_BIN)

static GtkWindow *window_of(DsPresetPicker *self)
{
    return GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
}

static void refresh(DsPresetPicker *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const char *name = self->document ? ds_document_get_preset_name(self->document) : NULL;
    const gboolean exists = ds_preset_store_lookup(self->store, name) != NULL;
    const gboolean is_modified = exists && ds_document_is_modified(self->document);
    const gboolean works = self->document && ds_document_get_job(self->document);
    const char *shown = exists ? name : self->document ? "Custom Settings" : "Preset";
    gtk_label_set_text(self->name, shown);
    gtk_widget_set_visible(self->modified, is_modified);

    /* The toggle inside the menu button is what takes the focus. */
    g_autofree char *spoken = g_strdup_printf("Preset: %s%s", shown, is_modified ? ", modified" : "");
    gtk_accessible_update_property(GTK_ACCESSIBLE(gtk_widget_get_first_child(GTK_WIDGET(self->button))),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, spoken, -1);

    gtk_widget_set_sensitive(GTK_WIDGET(self->button), self->document != NULL);
    gtk_widget_action_set_enabled(widget, "presets.choose", self->document != NULL);
    gtk_widget_action_set_enabled(widget, "presets.revert", is_modified);
    gtk_widget_action_set_enabled(widget, "presets.save", works);
    gtk_widget_action_set_enabled(widget, "presets.export", works);
}

static void tell_notice(DsPresetPicker *self)
{
    g_autofree char *notice = gtk_widget_get_mapped(GTK_WIDGET(self)) ? ds_preset_store_take_notice(self->store) : NULL;
    if (notice)
        ds_preset_dialog_tell(window_of(self), "Could Not Read Your Presets", notice);
}

/* While the picker is being mapped its window is not yet, and a dialog would end up behind that. */
static gboolean tell_notice_once_shown(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    tell_notice(DS_PRESET_PICKER(widget));
    return G_SOURCE_REMOVE;
}

static void on_search(DsPresetPicker *self)
{
    ds_preset_list_search(self->list, gtk_editable_get_text(GTK_EDITABLE(self->search)));
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
}

static void on_open(DsPresetPicker *self)
{
    ds_preset_list_fill(self->list, self->store, ds_document_get_preset_name(self->document));
    gtk_editable_set_text(GTK_EDITABLE(self->search), "");
    gtk_widget_grab_focus(self->search);
}

static void close_list(DsPresetPicker *self)
{
    gtk_menu_button_popdown(self->button);
}

static void on_search_activated(DsPresetPicker *self)
{
    const char *search = gtk_editable_get_text(GTK_EDITABLE(self->search));
    GtkWidget *row = search[0] ? ds_preset_list_best(self->list, search) : NULL;
    if (row)
        gtk_widget_activate(row);
}

static void on_action(GtkWidget *widget, const char *action, GVariant *parameter)
{
    DsPresetPicker *self = DS_PRESET_PICKER(widget);
    const char *verb = action + strlen("presets."), *name = parameter ? g_variant_get_string(parameter, NULL) : NULL;
    close_list(self);
    if (!self->document)
        return;
    if (g_str_equal(verb, "choose"))
        gtk_menu_button_popup(self->button);
    else if (g_str_equal(verb, "apply"))
        ds_preset_store_apply(self->store, name, self->document);
    else if (g_str_equal(verb, "revert"))
        ds_preset_store_apply(self->store, ds_document_get_preset_name(self->document), self->document);
    else if (g_str_equal(verb, "save"))
        ds_preset_dialog_save(window_of(self), self->store, self->document);
    else if (g_str_equal(verb, "rename"))
        ds_preset_dialog_rename(window_of(self), self->store, self->document, name);
    else if (g_str_equal(verb, "delete"))
        ds_preset_dialog_delete(window_of(self), self->store, name);
    else if (g_str_equal(verb, "import"))
        ds_preset_dialog_import(window_of(self), self->store);
    else
        ds_preset_dialog_export(window_of(self), self->document);
}

static void forget_document(DsPresetPicker *self)
{
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document, self);
    g_clear_object(&self->document);
}

static void ds_preset_picker_dispose(GObject *object)
{
    DsPresetPicker *self = DS_PRESET_PICKER(object);
    forget_document(self);
    if (self->store)
        g_signal_handlers_disconnect_by_data(self->store, self);
    g_clear_object(&self->store);
    G_OBJECT_CLASS(ds_preset_picker_parent_class)->dispose(object);
}

static void ds_preset_picker_class_init(DsPresetPickerClass *class)
{
    static const char *const actions[][2] = {
        { "presets.choose" }, { "presets.save" },       { "presets.revert" },      { "presets.import" },
        { "presets.export" }, { "presets.apply", "s" }, { "presets.rename", "s" }, { "presets.delete", "s" },
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = ds_preset_picker_dispose;
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i][0], actions[i][1], on_action);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/downshift/Downshift/presets/picker.ui");
    gtk_widget_class_bind_template_child(widget_class, DsPresetPicker, button);
    gtk_widget_class_bind_template_child(widget_class, DsPresetPicker, name);
    gtk_widget_class_bind_template_child(widget_class, DsPresetPicker, modified);
    gtk_widget_class_bind_template_child(widget_class, DsPresetPicker, search);
    gtk_widget_class_bind_template_child(widget_class, DsPresetPicker, scroller);
    gtk_widget_class_bind_template_child(widget_class, DsPresetPicker, list);
    gtk_widget_class_bind_template_callback(widget_class, on_open);
    gtk_widget_class_bind_template_callback(widget_class, on_search);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
    gtk_widget_class_bind_template_callback(widget_class, close_list);
}

static void ds_preset_picker_init(DsPresetPicker *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void on_map(GtkWidget *widget)
{
    gtk_widget_add_tick_callback(widget, tell_notice_once_shown, NULL, NULL);
}

GtkWidget *ds_preset_picker_new(DsPresetStore *store)
{
    DsPresetPicker *self = g_object_new(DS_TYPE_PRESET_PICKER, NULL);
    self->store = g_object_ref(store);
    g_signal_connect_swapped(store, "changed", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(store, "changed", G_CALLBACK(tell_notice), self);
    g_signal_connect(self, "map", G_CALLBACK(on_map), NULL);
    refresh(self);
    return GTK_WIDGET(self);
}

void ds_preset_picker_set_document(DsPresetPicker *self, DsDocument *document)
{
    if (document == self->document)
        return;
    close_list(self);
    forget_document(self);
    if (g_set_object(&self->document, document))
        g_signal_connect_swapped(document, "changed", G_CALLBACK(refresh), self);
    refresh(self);
}
