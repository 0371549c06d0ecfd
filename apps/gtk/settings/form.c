#include "apps/gtk/settings/form.h"

#include "apps/gtk/paths.h"
#include "apps/gtk/pick_file.h"

#include <math.h>
#include <string.h>

typedef struct Row {
    DsForm *form;
    GtkWidget *widget, *control;
    DsField field;
    json_t *choices;
    const char *const *suffixes;
    gboolean is_described;
} Row;

struct _DsForm {
    GtkBox parent;
    DsDescribe describe;
    DsDocument *document;
    GHashTable *groups; /* Title to a box of a heading and a list. A group that is not described is hidden. */
    GHashTable *rows;
    guint refresh_source;

    /* While the page is being described. */
    gboolean is_describing, has_shown_problem;
    GtkWidget *group, *last_row;
};

G_DEFINE_FINAL_TYPE(DsForm, ds_form, GTK_TYPE_BOX)

void ds_choices_add(json_t *choices, json_t *value, const char *label)
{
    json_array_append_new(choices, value);
    json_array_append_new(choices, json_string(label));
}

int ds_choices_find(const json_t *choices, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(choices); i += 2) {
        const json_t *choice = json_array_get(choices, i);
        if (json_is_string(choice) && json_is_string(value)
                ? g_ascii_strcasecmp(json_string_value(choice), json_string_value(value)) == 0
                : json_equal(choice, value))
            return (int)i / 2;
    }
    return -1;
}

static void row_free(gpointer data)
{
    Row *row = data;
    gtk_list_box_remove(GTK_LIST_BOX(gtk_widget_get_parent(row->widget)), row->widget);
    json_decref(row->choices);
    g_free(row);
}

static void row_set(Row *row, json_t *value)
{
    DsForm *self = row->form;
    if (self->is_describing || !self->document)
        json_decref(value);
    else if (row->field.set)
        row->field.set(self->document, &row->field, value);
    else
        ds_document_set(self->document, row->field.key, value);
}

/* The row of `field`, made by `make` if the page does not have it yet. */
static Row *place_row(DsForm *self, const DsField *field, void (*make)(Row *row))
{
    g_autofree char *id =
        g_strdup_printf("%p %p %p %d %s", (void *)self->group, (void *)make, field->data, field->index, field->title);
    Row *row = g_hash_table_lookup(self->rows, id);
    if (!row) {
        row = g_new0(Row, 1);
        row->form = self;
        make(row);
        const int place = self->last_row ? gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(self->last_row)) + 1 : 0;
        gtk_list_box_insert(GTK_LIST_BOX(gtk_widget_get_last_child(self->group)), row->widget, place);
        g_hash_table_insert(self->rows, g_steal_pointer(&id), row);

        adw_preferences_row_set_use_markup(ADW_PREFERENCES_ROW(row->widget), FALSE);
        adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row->widget), field->title);
        if (field->is_detail)
            gtk_widget_add_css_class(row->widget, "detail");
        if (row->control)
            gtk_accessible_update_property(GTK_ACCESSIBLE(row->control), GTK_ACCESSIBLE_PROPERTY_LABEL, field->title,
                                           -1);
    }
    if (ADW_IS_ACTION_ROW(row->widget))
        adw_action_row_set_subtitle(ADW_ACTION_ROW(row->widget), field->note ? field->note : "");
    row->field = *field;
    row->field.title = row->field.note = NULL;
    row->is_described = TRUE;
    self->last_row = row->widget;
    return row;
}

static void make_remark(Row *row)
{
    row->widget = g_object_new(ADW_TYPE_PREFERENCES_ROW, "activatable", FALSE, NULL);
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0, NULL);
    g_object_bind_property(row->widget, "title", label, "label", G_BINDING_DEFAULT);
    gtk_list_box_row_set_child(GTK_LIST_BOX_ROW(row->widget), label);
    gtk_widget_add_css_class(row->widget, "remark");
}

void ds_form_remark(DsForm *self, const char *text)
{
    place_row(self, &(DsField){ .title = text }, make_remark);
}

static Row *place_field(DsForm *self, const DsField *field, void (*make)(Row *row))
{
    Row *row = place_row(self, field, make);
    if (!self->has_shown_problem && g_strcmp0(field->key, ds_document_get_problem_key(self->document)) == 0) {
        const DsField problem = { .title = ds_document_get_problem(self->document), .data = row };
        gtk_widget_add_css_class(place_row(self, &problem, make_remark)->widget, "problem");
        self->has_shown_problem = TRUE;
    }
    return row;
}

void ds_form_group(DsForm *self, const char *title)
{
    GtkWidget *group = g_hash_table_lookup(self->groups, title);
    if (!group) {
        GtkWidget *heading = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL);
        GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
        gtk_widget_add_css_class(heading, "heading");
        gtk_widget_add_css_class(list, "boxed-list");
        gtk_accessible_update_property(GTK_ACCESSIBLE(list), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
        group = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
        gtk_box_append(GTK_BOX(group), heading);
        gtk_box_append(GTK_BOX(group), list);
        gtk_box_insert_child_after(GTK_BOX(self), group, self->group);
        g_hash_table_insert(self->groups, g_strdup(title), group);
    }
    self->group = group;
    self->last_row = NULL;
}

void ds_form_needs_encoder(DsForm *self)
{
    const gboolean is_copied = ds_document_copies_video(self->document);
    gtk_widget_set_sensitive(GTK_WIDGET(self), !is_copied);
    if (is_copied) {
        ds_form_group(self, "The Video Is Copied");
        ds_form_remark(self, "To change the picture, choose an encoder on the Video page");
    }
}

static void make_action_row(Row *row, GtkWidget *control)
{
    row->widget = adw_action_row_new();
    row->control = control;
    gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row->widget), control);

    /* The wheel scrolls the page, and must not change a setting that passes under the pointer. */
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(control);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
    }
}

static void on_chosen(Row *row)
{
    json_t *value = json_array_get(row->choices, 2 * (size_t)adw_combo_row_get_selected(ADW_COMBO_ROW(row->widget)));
    if (value)
        row_set(row, json_deep_copy(value));
}

static void make_choice(Row *row)
{
    row->widget = adw_combo_row_new();
    g_signal_connect_swapped(row->widget, "notify::selected", G_CALLBACK(on_chosen), row);
}

void ds_form_choice(DsForm *self, const DsField *field, json_t *value, json_t *choices)
{
    Row *row = place_field(self, field, make_choice);
    if (ds_choices_find(choices, value) < 0) {
        g_autofree char *json = json_dumps(value, JSON_ENCODE_ANY);
        ds_choices_add(choices, json_incref(value), json_is_string(value) ? json_string_value(value) : json);
    }
    if (!json_equal(choices, row->choices)) {
        g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
        for (size_t i = 1; i < json_array_size(choices); i += 2)
            gtk_string_list_append(labels, json_string_value(json_array_get(choices, i)));
        adw_combo_row_set_model(ADW_COMBO_ROW(row->widget), G_LIST_MODEL(labels));
    }
    json_decref(row->choices);
    row->choices = choices;
    adw_combo_row_set_selected(ADW_COMBO_ROW(row->widget), ds_choices_find(choices, value));
    json_decref(value);
}

void ds_form_key_choice(DsForm *self, const DsField *field, json_t *choices)
{
    const json_t *value = ds_document_get(self->document, field->key);
    const gboolean is_unset = !value || g_strcmp0(json_string_value(value), "") == 0;
    ds_form_choice(self, field, json_deep_copy(is_unset ? json_array_get(choices, 0) : value), choices);
}

static void adjust(GtkAdjustment *adjustment, double value, DsRange range)
{
    gtk_adjustment_configure(adjustment, value, MIN(range.low, value), MAX(range.high, value), range.step,
                             range.step * 10, 0);
}

static void on_number(Row *row)
{
    row_set(row, json_integer(gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(row->control))));
}

static void make_number(Row *row)
{
    make_action_row(row, g_object_new(GTK_TYPE_SPIN_BUTTON, "numeric", TRUE, "width-chars", 5, NULL));
    gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row->widget), FALSE);
    gtk_widget_set_focusable(row->widget, FALSE);
    g_signal_connect_swapped(row->control, "value-changed", G_CALLBACK(on_number), row);
}

void ds_form_number(DsForm *self, const DsField *field, int value, DsRange range)
{
    GtkSpinButton *spin = GTK_SPIN_BUTTON(place_field(self, field, make_number)->control);
    adjust(gtk_spin_button_get_adjustment(spin), value, range);
    gtk_spin_button_set_value(spin, value);
}

static void on_slid(Row *row)
{
    GtkAdjustment *adjustment = gtk_range_get_adjustment(GTK_RANGE(row->control));
    const double step = gtk_adjustment_get_step_increment(adjustment);
    row_set(row, json_real(round(gtk_adjustment_get_value(adjustment) / step) * step));
}

static char *format_value(GtkScale *scale, double value, gpointer data)
{
    return g_strdup_printf("%.3g", value);
}

static void make_slider(Row *row)
{
    make_action_row(
        row, g_object_new(GTK_TYPE_SCALE, "draw-value", TRUE, "value-pos", GTK_POS_LEFT, "width-request", 200, NULL));
    gtk_widget_set_focusable(row->widget, FALSE);
    gtk_scale_set_format_value_func(GTK_SCALE(row->control), format_value, NULL, NULL);
    g_signal_connect_swapped(row->control, "value-changed", G_CALLBACK(on_slid), row);
}

void ds_form_slider(DsForm *self, const DsField *field, double value, DsRange range, gboolean inverted)
{
    GtkRange *slider = GTK_RANGE(place_field(self, field, make_slider)->control);
    gtk_range_set_inverted(slider, inverted);
    gtk_scale_set_has_origin(GTK_SCALE(slider), FALSE);
    adjust(gtk_range_get_adjustment(slider), value, range);
}

static void on_switched(Row *row)
{
    row_set(row, json_boolean(gtk_switch_get_active(GTK_SWITCH(row->control))));
}

static void make_switch(Row *row)
{
    make_action_row(row, gtk_switch_new());
    adw_action_row_set_activatable_widget(ADW_ACTION_ROW(row->widget), row->control);
    gtk_widget_set_can_focus(row->control, FALSE);
    g_signal_connect_swapped(row->control, "notify::active", G_CALLBACK(on_switched), row);
}

void ds_form_switch(DsForm *self, const DsField *field, gboolean value)
{
    gtk_switch_set_active(GTK_SWITCH(place_field(self, field, make_switch)->control), value);
}

void ds_form_key_switch(DsForm *self, const char *title, const char *note, const char *key)
{
    ds_form_switch(self, &(DsField){ .title = title, .note = note, .key = key },
                   ds_document_get_boolean(self->document, key));
}

static void on_typed(Row *row)
{
    row_set(row, json_string(gtk_editable_get_text(GTK_EDITABLE(row->widget))));
}

static void make_text(Row *row)
{
    row->widget = adw_entry_row_new();
    g_signal_connect_swapped(row->widget, "changed", G_CALLBACK(on_typed), row);
}

void ds_form_text(DsForm *self, const DsField *field, const char *value)
{
    GtkEditable *entry = GTK_EDITABLE(place_field(self, field, make_text)->widget);
    if (strcmp(gtk_editable_get_text(entry), value) != 0)
        gtk_editable_set_text(entry, value);
    if (field->note)
        ds_form_remark(self, field->note);
}

static void on_file_picked(GtkWidget *button, const char *const *paths)
{
    row_set(g_object_get_data(G_OBJECT(button), "row"), hb_json_path(paths[0]));
}

static void on_choose_file(Row *row)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *const *suffix = row->suffixes; *suffix; suffix++) {
        gtk_file_filter_add_suffix(filter, *suffix);
        g_string_append_printf(name, "%s.%s", name->len ? ", " : "", *suffix);
    }
    gtk_file_filter_set_name(filter, name->str);
    ds_pick_file(row->control, &(DsPick){ .title = "Choose a File", .filter = filter }, on_file_picked);
}

static void make_file_chooser(Row *row)
{
    make_action_row(row, gtk_button_new_with_label("Choose…"));
    g_object_set_data(G_OBJECT(row->control), "row", row);
    g_signal_connect_swapped(row->control, "clicked", G_CALLBACK(on_choose_file), row);
}

static void on_remove_file(Row *row)
{
    row_set(row, json_null());
}

static void make_file_remover(Row *row)
{
    make_action_row(row, g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-delete-symbolic", "has-frame", FALSE,
                                      "tooltip-text", "Remove", NULL));
    g_signal_connect_swapped(row->control, "clicked", G_CALLBACK(on_remove_file), row);
}

void ds_form_file(DsForm *self, const DsField *field, const char *path, const char *const *suffixes)
{
    g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
    DsField named = *field;
    named.note = path ? name : field->note;
    Row *row = place_field(self, &named, path ? make_file_remover : make_file_chooser);
    row->suffixes = suffixes;
    if (path) {
        g_autofree char *label = g_strconcat("Remove ", name, NULL);
        gtk_accessible_update_property(GTK_ACCESSIBLE(row->control), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    }
}

static gboolean is_left_over(gpointer id, gpointer data, gpointer unused)
{
    Row *row = data;
    const gboolean was_described = row->is_described;
    row->is_described = FALSE;
    return !was_described;
}

static void refresh(DsForm *self)
{
    g_clear_handle_id(&self->refresh_source, g_source_remove);
    self->is_describing = TRUE;
    self->has_shown_problem = FALSE;
    self->group = NULL;
    if (self->document)
        self->describe(self, self->document);
    g_hash_table_foreach_remove(self->rows, is_left_over, NULL);
    for (GtkWidget *group = gtk_widget_get_first_child(GTK_WIDGET(self)); group;
         group = gtk_widget_get_next_sibling(group))
        gtk_widget_set_visible(group, gtk_widget_get_first_child(gtk_widget_get_last_child(group)) != NULL);
    self->is_describing = FALSE;
}

static gboolean on_idle(gpointer self)
{
    refresh(self);
    return G_SOURCE_REMOVE;
}

/* Not at once: the change may come from a handler of a row that it removes. */
static void queue_refresh(DsForm *self)
{
    if (!self->refresh_source && gtk_widget_get_mapped(GTK_WIDGET(self)))
        self->refresh_source = g_idle_add_full(G_PRIORITY_HIGH, on_idle, self, NULL);
}

void ds_form_set_document(DsForm *self, DsDocument *document)
{
    if (self->document)
        g_signal_handlers_disconnect_by_data(self->document, self);
    g_set_object(&self->document, document);
    if (document)
        g_signal_connect_swapped(document, "changed", G_CALLBACK(queue_refresh), self);
    queue_refresh(self);
}

static void ds_form_dispose(GObject *object)
{
    DsForm *self = DS_FORM(object);
    ds_form_set_document(self, NULL);
    g_clear_handle_id(&self->refresh_source, g_source_remove);
    g_clear_pointer(&self->rows, g_hash_table_unref);
    g_clear_pointer(&self->groups, g_hash_table_unref);
    G_OBJECT_CLASS(ds_form_parent_class)->dispose(object);
}

static void ds_form_class_init(DsFormClass *class)
{
    G_OBJECT_CLASS(class)->dispose = ds_form_dispose;
}

static void ds_form_init(DsForm *self)
{
    self->groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, row_free);
    gtk_widget_add_css_class(GTK_WIDGET(self), "form");
    g_signal_connect_after(self, "map", G_CALLBACK(queue_refresh), NULL);
}

GtkWidget *ds_form_new(DsDescribe describe)
{
    DsForm *self = g_object_new(DS_TYPE_FORM, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 18, NULL);
    self->describe = describe;
    return GTK_WIDGET(self);
}
