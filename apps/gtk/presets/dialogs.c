#include "dialogs.h"

#include "apps/gtk/sentence.h"

#include <handbrake/presets.h>

/* What a dialog is about. It lasts as long as the dialog. */
typedef struct {
    GtkWindow *parent;
    DsPresetStore *store;
    DsDocument *document;
    char *name;
    AdwMessageDialog *dialog;
    GtkEditable *name_entry, *description_entry;
} Question;

static void question_free(gpointer data)
{
    Question *question = data;
    g_clear_weak_pointer(&question->parent);
    g_clear_object(&question->store);
    g_clear_object(&question->document);
    g_free(question->name);
    g_free(question);
}

static Question *question_new(gpointer dialog, GtkWindow *parent, DsPresetStore *store, DsDocument *document,
                              const char *name)
{
    Question *question = g_new0(Question, 1);
    g_set_weak_pointer(&question->parent, parent);
    g_set_object(&question->store, store);
    g_set_object(&question->document, document);
    question->name = g_strdup(name);
    g_object_set_data_full(dialog, "question", question, question_free);
    return question;
}

void ds_preset_dialog_tell(GtkWindow *parent, const char *heading, const char *body)
{
    GtkWidget *dialog = adw_message_dialog_new(parent, heading, body);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", "_Close");
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void tell_failure(const Question *question, const char *heading, const char *reason)
{
    g_autofree char *sentence = ds_sentence(reason), *body = g_strconcat(sentence, ".", NULL);
    ds_preset_dialog_tell(question->parent, heading, body);
}

static AdwMessageDialog *new_dialog(GtkWindow *parent, const char *heading, const char *verb)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, heading, NULL));
    adw_message_dialog_add_responses(dialog, "cancel", "_Cancel", "accept", verb, NULL);
    adw_message_dialog_set_close_response(dialog, "cancel");
    return dialog;
}

static GtkEditable *add_entry(GtkWidget *box, const char *label, const char *text)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", label, "text", text ? text : "",
                                    "activates-default", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    gtk_box_append(GTK_BOX(box), entry);
    return GTK_EDITABLE(entry);
}

static char *typed_name(const Question *question)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(question->name_entry)));
}

/* Says what the name as typed would lead to. */
static void judge_name(Question *question)
{
    g_autofree char *name = typed_name(question);
    const gboolean saves = question->description_entry != NULL;
    const gboolean replaces = saves && ds_preset_store_is_own(question->store, name);
    const gboolean is_taken = !replaces && ds_preset_store_lookup(question->store, name);
    const char *body = saves ? "The range and the chosen tracks belong to this video, and are left out."
                             : "Choose a name that no other preset has.";
    if (replaces)
        body = "This will replace the settings of your preset of that name.";
    else if (is_taken && (saves || strcmp(name, question->name) != 0))
        body = "Another preset has that name.";
    adw_message_dialog_set_body(question->dialog, body);
    adw_message_dialog_set_response_enabled(question->dialog, "accept", name[0] && !is_taken);
    if (saves)
        adw_message_dialog_set_response_label(question->dialog, "accept", replaces ? "_Replace" : "_Save");
    adw_message_dialog_set_response_appearance(question->dialog, "accept",
                                               replaces ? ADW_RESPONSE_DESTRUCTIVE : ADW_RESPONSE_SUGGESTED);
}

/* There is an entry for the description unless that is NULL. */
static void ask_name(AdwMessageDialog *dialog, Question *question, const char *description, GCallback on_accept)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
    question->dialog = dialog;
    question->name_entry = add_entry(box, "Name", question->name);
    if (description)
        question->description_entry = add_entry(box, "Description (optional)", description);
    adw_message_dialog_set_extra_child(dialog, box);
    adw_message_dialog_set_default_response(dialog, "accept");
    g_signal_connect_swapped(question->name_entry, "changed", G_CALLBACK(judge_name), question);
    g_signal_connect_swapped(dialog, "response::accept", on_accept, question);
    judge_name(question);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(GTK_WIDGET(question->name_entry));
}

static void save(Question *question)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = typed_name(question);
    json_t *settings = ds_document_to_preset(question->document);
    if (ds_preset_store_save(question->store, name, gtk_editable_get_text(question->description_entry), settings,
                             &error))
        ds_preset_store_apply(question->store, name, question->document);
    else
        tell_failure(question, "Could Not Save the Preset", error->message);
    json_decref(settings);
}

void ds_preset_dialog_save(GtkWindow *parent, DsPresetStore *store, DsDocument *document)
{
    const char *name = ds_document_get_preset_name(document);
    const gboolean is_own = ds_preset_store_is_own(store, name);
    AdwMessageDialog *dialog = new_dialog(parent, "Save as Preset", "_Save");
    ask_name(dialog, question_new(dialog, parent, store, document, is_own ? name : ""),
             is_own ? ds_document_get_string(document, "PresetDescription") : "", G_CALLBACK(save));
}

static void rename_preset(Question *question)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = typed_name(question);
    DsDocument *document = question->document;
    if (!ds_preset_store_rename(question->store, question->name, name, &error)) {
        tell_failure(question, "Could Not Rename the Preset", error->message);
    } else if (g_strcmp0(ds_document_get_preset_name(document), question->name) == 0) {
        /* The document takes the new name, and keeps its changes. */
        json_t *settings = json_deep_copy(ds_document_get_settings(document));
        json_object_del(settings, "PresetName");
        ds_preset_store_apply(question->store, name, document);
        ds_document_update(document, settings);
    }
}

void ds_preset_dialog_rename(GtkWindow *parent, DsPresetStore *store, DsDocument *document, const char *name)
{
    AdwMessageDialog *dialog = new_dialog(parent, "Rename Preset", "_Rename");
    ask_name(dialog, question_new(dialog, parent, store, document, name), NULL, G_CALLBACK(rename_preset));
}

static void delete_preset(Question *question)
{
    g_autoptr(GError) error = NULL;
    if (!ds_preset_store_delete(question->store, question->name, &error))
        tell_failure(question, "Could Not Delete the Preset", error->message);
}

void ds_preset_dialog_delete(GtkWindow *parent, DsPresetStore *store, const char *name)
{
    AdwMessageDialog *dialog = new_dialog(parent, "Delete Preset?", "_Delete");
    adw_message_dialog_format_body(dialog, "“%s” will be permanently deleted.", name);
    adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "cancel");
    g_signal_connect_swapped(dialog, "response::accept", G_CALLBACK(delete_preset),
                             question_new(dialog, parent, store, NULL, name));
    gtk_window_present(GTK_WINDOW(dialog));
}

static void import_file(const Question *question, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = ds_preset_store_import(question->store, path, &error);
    if (!names) {
        tell_failure(question, "Could Not Import Presets", error->message);
        return;
    }
    g_autofree char *body = names[1] ? g_strdup_printf("%u presets were added to My Presets.", g_strv_length(names))
                                     : g_strdup_printf("“%s” was added to My Presets.", names[0]);
    ds_preset_dialog_tell(question->parent, names[1] ? "Presets Imported" : "Preset Imported", body);
}

static void export_file(const Question *question, const char *path)
{
    json_t *settings = ds_document_to_preset(question->document);
    g_autofree char *text = json_dumps(settings, 0);
    json_decref(settings);
    hb_error_t error;
    if (hb_preset_export_file(text, question->name, NULL, path, &error) != HB_OK)
        tell_failure(question, "Could Not Export the Preset", error.message);
}

static void on_file_chosen(GtkFileChooser *chooser, int response, Question *question)
{
    g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    const char *path = file ? g_file_peek_path(file) : NULL;
    if (path && gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_OPEN)
        import_file(question, path);
    else if (path)
        export_file(question, path);
    else if (file)
        tell_failure(question, "Could Not Use the File", "the file is not on this computer");
    g_object_unref(chooser);
}

static void choose_file(GtkFileChooserNative *chooser, Question *question)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, "Preset Files");
    gtk_file_filter_add_suffix(filter, "json");
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(chooser), filter);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect(chooser, "response", G_CALLBACK(on_file_chosen), question);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void ds_preset_dialog_import(GtkWindow *parent, DsPresetStore *store)
{
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new("Import Presets", parent, GTK_FILE_CHOOSER_ACTION_OPEN, "_Import", NULL);
    choose_file(chooser, question_new(chooser, parent, store, NULL, NULL));
}

void ds_preset_dialog_export(GtkWindow *parent, DsDocument *document)
{
    const char *origin = ds_document_get_preset_name(document);
    g_autofree char *name =
        g_strconcat(origin ? origin : "Preset", ds_document_is_modified(document) ? " (Modified)" : "", NULL);
    g_autofree char *file_name = g_strdelimit(g_strconcat(name, ".json", NULL), "/", '-');
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new("Export Preset", parent, GTK_FILE_CHOOSER_ACTION_SAVE, "_Export", NULL);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), file_name);
    choose_file(chooser, question_new(chooser, parent, NULL, document, name));
}
