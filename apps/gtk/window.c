#include "apps/gtk/window.h"

#include "apps/gtk/alert.h"
#include "apps/gtk/destination.h"
#include "apps/gtk/estimator.h"
#include "apps/gtk/pick_file.h"
#include "apps/gtk/presets/command_line.h"
#include "apps/gtk/presets/picker.h"
#include "apps/gtk/queue/queue_view.h"
#include "apps/gtk/settings/settings.h"
#include "apps/gtk/source_list.h"
#include "apps/gtk/sources.h"
#include "apps/gtk/submit.h"
#include "apps/gtk/summary.h"
#include "apps/gtk/viewer/viewer.h"

struct _DsWindow {
    AdwApplicationWindow parent;
    AdwToastOverlay *toasts;
    AdwWindowTitle *title;
    GtkStack *pages;
    GtkWidget *source_tools, *back_button, *scan_spinner, *add_all_button, *problem_button, *start_button;
    GtkButton *estimate_button;
    GtkToggleButton *queue_button;
    GtkLabel *queue_badge, *result_label, *problem_label;
    AdwBin *picker_bin, *queue_bin;
    DsSourceList *source_list;
    DsViewer *viewer;
    DsSettings *settings;
    DsDestination *destination;

    DsQueue *queue;
    DsPresetStore *presets;
    DsSources *sources;
    DsEstimator *estimator;
    GtkSingleSelection *selection;
    DsDocument *document;
    AdwToast *toast; /* Weak. */
    gint64 toast_time;
    gboolean is_submitting, starts_queue;
};

G_DEFINE_FINAL_TYPE(DsWindow, ds_window, ADW_TYPE_APPLICATION_WINDOW)

/* In place of the last, so that news never waits its turn. */
static void show_toast(DsWindow *self, const char *text, const char *button, const char *action)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    /* libadwaita 1.2 crashes if a toast is dismissed while it slides in. */
    if (self->toast && g_get_monotonic_time() - self->toast_time < 2 * G_TIME_SPAN_SECOND) {
        g_object_set(self->toast, "title", markup, "button-label", button, "action-name", action, NULL);
        return;
    }
    if (self->toast)
        adw_toast_dismiss(self->toast);
    self->toast_time = g_get_monotonic_time();
    AdwToast *toast =
        g_object_new(ADW_TYPE_TOAST, "title", markup, "button-label", button, "action-name", action, NULL);
    g_set_weak_pointer(&self->toast, toast);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

static void enable(DsWindow *self, const char *action, gboolean enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), action)), enabled);
}

static const char *find_problem(DsWindow *self)
{
    const char *problem = ds_document_get_problem(self->document);
    return problem ? problem : ds_destination_get_problem(self->destination);
}

static void update_outcome(DsWindow *self, const char *problem)
{
    g_autofree char *estimate = ds_estimator_describe(self->estimator);
    g_autofree char *result = problem ? NULL : ds_summarize_result(self->document);
    gtk_label_set_text(self->result_label, problem ? "" : estimate ? estimate : result);
    gtk_label_set_ellipsize(self->result_label, estimate ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
    (estimate ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->result_label), "estimate");
    gtk_button_set_label(self->estimate_button, ds_estimator_is_running(self->estimator) ? "Cancel" : "Estimate");
    gtk_label_set_text(self->problem_label, problem ? problem : "");
    gtk_widget_set_visible(GTK_WIDGET(self->result_label), !problem);
    gtk_widget_set_visible(self->problem_button, problem != NULL);
    gtk_widget_set_tooltip_text(self->problem_button, problem);
    gtk_widget_set_tooltip_text(self->start_button, problem);
}

static void update(DsWindow *self)
{
    const DsSourcesState state = ds_sources_get_state(self->sources);
    const gboolean shows_queue = gtk_toggle_button_get_active(self->queue_button);
    const gboolean is_editing = self->document && !shows_queue && state != DS_SOURCES_OPENING;
    gtk_stack_set_visible_child_name(self->pages, shows_queue                   ? "queue"
                                                  : is_editing                  ? "editor"
                                                  : state == DS_SOURCES_OPENING ? "opening"
                                                                                : "empty");
    gtk_widget_set_visible(self->back_button, shows_queue);
    gtk_widget_set_visible(self->source_tools, !shows_queue);
    gtk_widget_set_visible(self->scan_spinner, state == DS_SOURCES_GROWING);

    g_autofree char *name = is_editing ? g_filename_display_basename(ds_document_get_path(self->document)) : NULL;
    g_autofree char *summary = is_editing ? ds_summarize_source(self->document) : NULL;
    gtk_window_set_title(GTK_WINDOW(self), is_editing ? name : shows_queue ? "Queue" : "Downshift");
    adw_window_title_set_subtitle(self->title, is_editing ? summary : "");

    const guint count = g_list_model_get_n_items(G_LIST_MODEL(self->selection));
    const guint place = gtk_single_selection_get_selected(self->selection);
    const gboolean is_ready = is_editing && !find_problem(self);
    /* Beside a job that is running, it would take the machine for a slower one. */
    const gboolean can_estimate = is_ready && !ds_queue_is_busy(self->queue);
    if (self->document)
        ds_estimator_set_job(self->estimator, ds_document_get_job(self->document));
    if (ds_queue_is_busy(self->queue))
        ds_estimator_cancel(self->estimator);
    if (is_editing)
        update_outcome(self, find_problem(self));
    gtk_widget_set_visible(self->add_all_button, count > 1);
    enable(self, "start", is_ready);
    enable(self, "add", is_ready);
    enable(self, "add-all", is_ready && count > 1 && state == DS_SOURCES_IDLE);
    enable(self, "estimate", can_estimate);
    enable(self, "copy-command", is_ready);
    enable(self, "edit-name", is_editing);
    enable(self, "choose-folder", is_editing);
    enable(self, "previous", is_editing && place > 0);
    enable(self, "next", is_editing && place + 1 < count);
}

static void update_badge(DsWindow *self)
{
    const guint pending = ds_queue_get_pending(self->queue);
    g_autofree char *text = ds_queue_is_paused(self->queue) ? g_strdup("Paused")
                            : ds_queue_is_busy(self->queue)
                                ? g_strdup_printf("%d%%", (int)(ds_queue_get_fraction(self->queue) * 100))
                                : g_strdup_printf("%u", pending);
    gtk_label_set_text(self->queue_badge, text);
    gtk_widget_set_visible(GTK_WIDGET(self->queue_badge), pending > 0);
}

/* The settings go with the user from one video to the next. */
static void on_selected(DsWindow *self)
{
    DsDocument *document = gtk_single_selection_get_selected_item(self->selection);
    if (!document || document == self->document)
        return;
    if (self->document) {
        g_signal_handlers_disconnect_by_data(self->document, self);
        ds_document_follow(document, self->document);
    } else {
        ds_preset_store_apply(self->presets, NULL, document);
    }
    g_set_object(&self->document, document);
    ds_destination_set_document(self->destination, document);
    ds_viewer_set_document(self->viewer, document);
    ds_settings_set_document(self->settings, document);
    ds_preset_picker_set_document(DS_PRESET_PICKER(adw_bin_get_child(self->picker_bin)), document);
    g_signal_connect_swapped(document, "changed", G_CALLBACK(update), self);
    update(self);
}

static void open_paths(GtkWidget *widget, const char *const *paths)
{
    DsWindow *self = DS_WINDOW(widget);
    ds_sources_open(self->sources, paths);
    gtk_toggle_button_set_active(self->queue_button, FALSE);
}

void ds_window_open(DsWindow *self, GFile *const *files, int count)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(count, g_free, TRUE);
    for (int i = 0; i < count; i++) {
        if (!g_file_peek_path(files[i])) {
            g_autofree char *name = g_file_get_parse_name(files[i]);
            g_autofree char *message = g_strdup_printf("“%s” is not on this computer. Download it first", name);
            ds_alert(GTK_WINDOW(self), "Cannot Open", message);
            return;
        }
        g_ptr_array_add(paths, g_file_get_path(files[i]));
    }
    open_paths(GTK_WIDGET(self), (const char *const *)paths->pdata);
}

static gboolean on_drop(DsWindow *self, const GValue *value)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (const GSList *link = g_value_get_boxed(value); link; link = link->next)
        g_ptr_array_add(files, link->data);
    if (files->len > 0)
        ds_window_open(self, (GFile *const *)files->pdata, (int)files->len);
    return files->len > 0;
}

static void on_open_failed(DsWindow *self, const char *message)
{
    ds_alert(GTK_WINDOW(self), "Cannot Open", message);
}

static void on_passed_over(DsWindow *self, guint count)
{
    g_autofree char *text = count == 1 ? g_strdup("Skipped 1 file that is not a video")
                                       : g_strdup_printf("Skipped %u files that are not videos", count);
    show_toast(self, text, "Show Log", "app.show-log");
}

static void on_job_ended(DsWindow *self, DsJob *job)
{
    if (gtk_toggle_button_get_active(self->queue_button))
        return;
    g_autofree char *name = g_filename_display_basename(job->destination);
    const char *done = ds_job_has_warnings(job) ? "is done, with warnings" : "is done";
    g_autofree char *text = g_strdup_printf("“%s” %s", name, job->state == DS_JOB_DONE ? done : "needs attention");
    show_toast(self, text, "Show Queue", "win.queue");
}

static void start_queue(DsWindow *self)
{
    ds_queue_start(self->queue);
    gtk_toggle_button_set_active(self->queue_button, TRUE);
}

static void on_submitted(GtkWindow *window, guint count)
{
    DsWindow *self = DS_WINDOW(window);
    self->is_submitting = FALSE;
    if (count > 0 && self->starts_queue) {
        start_queue(self);
    } else if (count > 0) {
        g_autofree char *text =
            count == 1 ? g_strdup("Added to the queue") : g_strdup_printf("Added %u videos to the queue", count);
        show_toast(self, text, "Show Queue", "win.queue");
    }
}

/* A number that is being typed counts only once its field is left, which a shortcut does not do. */
static gboolean settle_typing(DsWindow *self)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
    GtkWidget *spin = focus ? gtk_widget_get_ancestor(focus, GTK_TYPE_SPIN_BUTTON) : NULL;
    if (spin)
        gtk_spin_button_update(GTK_SPIN_BUTTON(spin));
    return !find_problem(self);
}

static gboolean is_queued(DsWindow *self)
{
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->queue)); i++) {
        g_autoptr(DsJob) job = g_list_model_get_item(G_LIST_MODEL(self->queue), i);
        if (ds_job_is_pending(job) && json_equal(job->json, ds_document_get_job(self->document)))
            return TRUE;
    }
    return FALSE;
}

static void on_submit(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    DsWindow *self = data;
    if (!settle_typing(self))
        return;
    const char *name = g_action_get_name(G_ACTION(action));
    const gboolean is_start = g_str_equal(name, "start");
    /* Start after Add means to run what was added, even if that is still on its way to the queue. */
    if (self->is_submitting) {
        self->starts_queue |= is_start;
        return;
    }
    if (is_start && is_queued(self)) {
        start_queue(self);
        return;
    }
    GListModel *open = G_LIST_MODEL(self->selection);
    g_autoptr(GListStore) chosen = g_list_store_new(DS_TYPE_DOCUMENT);
    for (guint i = 0; i < g_list_model_get_n_items(open); i++) {
        g_autoptr(DsDocument) document = g_list_model_get_item(open, i);
        if (document != self->document) {
            if (!g_str_equal(name, "add-all"))
                continue;
            ds_document_follow(document, self->document);
            ds_destination_place(self->destination, document);
        }
        g_list_store_append(chosen, document);
    }
    self->is_submitting = TRUE;
    self->starts_queue = is_start;
    ds_submit(GTK_WINDOW(self), self->queue, G_LIST_MODEL(chosen), open, on_submitted);
}

static void on_estimate(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    DsWindow *self = data;
    if (ds_estimator_is_running(self->estimator))
        ds_estimator_cancel(self->estimator);
    else if (settle_typing(self))
        ds_estimator_start(self->estimator);
    update(self);
}

static void on_estimate_failed(DsWindow *self, const char *message)
{
    ds_alert(GTK_WINDOW(self), "Cannot Estimate", message);
}

static void on_open(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    DsWindow *self = data;
    g_autofree char *folder = self->document ? g_path_get_dirname(ds_document_get_path(self->document)) : NULL;
    g_autoptr(GtkFileFilter) videos = gtk_file_filter_new();
    gtk_file_filter_set_name(videos, "Videos");
    gtk_file_filter_add_mime_type(videos, "video/*");
    const DsPick files = { .title = "Open Videos", .several = TRUE, .filter = videos, .folder = folder };
    const DsPick folders = { .title = "Open Folder",
                             .action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                             .folder = folder };
    ds_pick_file(GTK_WIDGET(self), g_str_equal(g_action_get_name(G_ACTION(action)), "open") ? &files : &folders,
                 open_paths);
}

static void on_step(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GtkSingleSelection *selection = DS_WINDOW(data)->selection;
    const int step = g_str_equal(g_action_get_name(G_ACTION(action)), "next") ? 1 : -1;
    gtk_single_selection_set_selected(selection, gtk_single_selection_get_selected(selection) + step);
}

static void on_copy_command(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    DsWindow *self = data;
    g_autofree char *line = settle_typing(self) ? ds_command_line(self->presets, self->document) : NULL;
    if (!line)
        return;
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), line);
    show_toast(self, "Command copied", NULL, NULL);
}

static void on_edit_name(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    ds_destination_edit_name(DS_WINDOW(self)->destination);
}

static void on_choose_folder(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    ds_destination_choose_folder(DS_WINDOW(self)->destination);
}

static void on_cancel_opening(DsWindow *self)
{
    ds_sources_cancel(self->sources);
}

static void on_problem_clicked(DsWindow *self)
{
    if (ds_document_get_problem(self->document))
        ds_settings_reveal(self->settings, ds_document_get_problem_key(self->document));
    else
        ds_destination_edit_name(self->destination);
}

static gboolean ds_window_close_request(GtkWindow *window)
{
    if (!ds_queue_is_busy(DS_WINDOW(window)->queue))
        return GTK_WINDOW_CLASS(ds_window_parent_class)->close_request(window);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        window, "Stop Encoding?", "A video is being encoded. The queue is kept, and can be resumed next time."));
    adw_message_dialog_add_responses(dialog, "cancel", "_Keep Encoding", "quit", "_Stop and Quit", NULL);
    adw_message_dialog_set_response_appearance(dialog, "quit", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "cancel");
    g_signal_connect_swapped(dialog, "response::quit", G_CALLBACK(g_application_quit), g_application_get_default());
    gtk_window_present(GTK_WINDOW(dialog));
    return TRUE;
}

static void ds_window_dispose(GObject *object)
{
    DsWindow *self = DS_WINDOW(object);
    gpointer emitters[] = { self->document, self->selection, self->sources, self->queue, self->estimator };
    for (size_t i = 0; i < G_N_ELEMENTS(emitters); i++) {
        if (emitters[i])
            g_signal_handlers_disconnect_by_data(emitters[i], self);
    }
    g_clear_weak_pointer(&self->toast);
    g_clear_object(&self->document);
    g_clear_object(&self->selection);
    g_clear_object(&self->sources);
    g_clear_object(&self->estimator);
    g_clear_object(&self->queue);
    g_clear_object(&self->presets);
    G_OBJECT_CLASS(ds_window_parent_class)->dispose(object);
}

static void ds_window_class_init(DsWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = ds_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = ds_window_close_request;

    g_type_ensure(DS_TYPE_DESTINATION);
    g_type_ensure(DS_TYPE_SETTINGS);
    g_type_ensure(DS_TYPE_SOURCE_LIST);
    g_type_ensure(DS_TYPE_VIEWER);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/downshift/Downshift/window.ui");
    gtk_widget_class_bind_template_child(widget_class, DsWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, title);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, source_tools);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, back_button);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, scan_spinner);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, add_all_button);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, problem_button);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, estimate_button);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, start_button);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, queue_button);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, queue_badge);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, result_label);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, problem_label);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, picker_bin);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, queue_bin);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, source_list);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, viewer);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, settings);
    gtk_widget_class_bind_template_child(widget_class, DsWindow, destination);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_cancel_opening);
    gtk_widget_class_bind_template_callback(widget_class, on_problem_clicked);
}

static void ds_window_init(DsWindow *self)
{
    static const GActionEntry actions[] = {
        { .name = "open", .activate = on_open },           { .name = "open-folder", .activate = on_open },
        { .name = "previous", .activate = on_step },       { .name = "next", .activate = on_step },
        { .name = "edit-name", .activate = on_edit_name }, { .name = "choose-folder", .activate = on_choose_folder },
        { .name = "start", .activate = on_submit },        { .name = "add", .activate = on_submit },
        { .name = "add-all", .activate = on_submit },      { .name = "copy-command", .activate = on_copy_command },
        { .name = "estimate", .activate = on_estimate },
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GPropertyAction) queue = g_property_action_new("queue", self->queue_button, "active");
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(queue));

    self->sources = g_object_new(DS_TYPE_SOURCES, NULL);
    self->selection = gtk_single_selection_new(g_object_ref(ds_sources_get_documents(self->sources)));
    ds_source_list_set_selection(self->source_list, self->selection);
    g_signal_connect_swapped(self->selection, "notify::selected-item", G_CALLBACK(on_selected), self);
    g_signal_connect_swapped(self->sources, "changed", G_CALLBACK(update), self);
    g_signal_connect_swapped(self->sources, "failed", G_CALLBACK(on_open_failed), self);
    g_signal_connect_swapped(self->sources, "passed-over", G_CALLBACK(on_passed_over), self);

    self->estimator = g_object_new(DS_TYPE_ESTIMATOR, NULL);
    g_signal_connect_swapped(self->estimator, "changed", G_CALLBACK(update), self);
    g_signal_connect_swapped(self->estimator, "failed", G_CALLBACK(on_estimate_failed), self);

    /* Before the entries, which would take a file for its name. */
    GtkEventController *drop = GTK_EVENT_CONTROLLER(gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY));
    gtk_event_controller_set_propagation_phase(drop, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(drop, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->pages), drop);
}

DsWindow *ds_window_new(GtkApplication *application, DsQueue *queue, DsPresetStore *presets)
{
    DsWindow *self = g_object_new(DS_TYPE_WINDOW, "application", application, NULL);
    self->queue = g_object_ref(queue);
    self->presets = g_object_ref(presets);
    adw_bin_set_child(self->picker_bin, ds_preset_picker_new(presets));
    adw_bin_set_child(self->queue_bin, ds_queue_view_new(queue));
    g_signal_connect_swapped(queue, "notify", G_CALLBACK(update_badge), self);
    g_signal_connect_swapped(queue, "notify::busy", G_CALLBACK(update), self);
    g_signal_connect_swapped(queue, "job-ended", G_CALLBACK(on_job_ended), self);
    update_badge(self);
    update(self);
    return self;
}
