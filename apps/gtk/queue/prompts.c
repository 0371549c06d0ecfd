#include "apps/gtk/queue/prompts.h"

#include "apps/gtk/queue/log.h"
#include "apps/gtk/queue/wording.h"

#define SECONDS_WORTH_ASKING 60

typedef struct {
    const char *heading, *decline, *accept;
    AdwResponseAppearance appearance;
    void (*act)(DsQueue *queue, DsJob *job);
} Question;

void ds_prompt_notice(GtkWindow *parent, const char *heading, const char *body)
{
    GtkWidget *dialog = adw_message_dialog_new(parent, heading, body);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", "_Close");
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_accepted(GObject *dialog, const char *response, DsQueue *queue)
{
    const Question *question = g_object_get_data(dialog, "question");
    question->act(queue, g_object_get_data(dialog, "job"));
}

static void ask(GtkWindow *parent, const Question *question, const char *body, DsQueue *queue, DsJob *job)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, question->heading, body));
    adw_message_dialog_add_responses(dialog, "close", question->decline, "accept", question->accept, NULL);
    adw_message_dialog_set_response_appearance(dialog, "accept", question->appearance);
    adw_message_dialog_set_default_response(dialog,
                                            question->appearance == ADW_RESPONSE_SUGGESTED ? "accept" : "close");
    g_object_set_data_full(G_OBJECT(dialog), "question", g_memdup2(question, sizeof *question), g_free);
    if (job)
        g_object_set_data_full(G_OBJECT(dialog), "job", g_object_ref(job), g_object_unref);
    g_signal_connect_object(dialog, "response::accept", G_CALLBACK(on_accepted), queue, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void resume(DsQueue *queue, DsJob *job)
{
    ds_queue_start(queue);
}

void ds_prompt_resume(GtkWindow *parent, DsQueue *queue)
{
    static const Question question = { "Resume the Queue?", "_Not Now", "_Resume", ADW_RESPONSE_SUGGESTED, resume };
    g_autofree char *jobs = ds_describe_job_count(ds_queue_get_pending(queue));
    g_autofree char *body =
        g_strdup_printf("Downshift closed with %s unfinished. Parts that were already encoded are used again.", jobs);
    ask(parent, &question, body, queue, NULL);
}

void ds_prompt_replace(GtkWindow *parent, DsQueue *queue, DsJob *job)
{
    static const Question question = { "Replace File?", "_Cancel", "_Replace", ADW_RESPONSE_DESTRUCTIVE,
                                       ds_queue_retry };
    g_autofree char *name = g_filename_display_name(job->result);
    g_autofree char *body = g_strdup_printf("“%s” will be lost when this job finishes.", name);
    ask(parent, &question, body, queue, job);
}

static void give_up(GtkWindow *parent, const Question *question, DsQueue *queue, DsJob *job)
{
    const gboolean has_run_long = job->state == DS_JOB_RUNNING &&
                                  g_get_monotonic_time() - job->start_time > SECONDS_WORTH_ASKING * G_TIME_SPAN_SECOND;
    if (!has_run_long && !(job->interrupted && ds_job_is_pending(job))) {
        question->act(queue, job);
        return;
    }
    g_autofree char *name = ds_job_describe_name(job);
    g_autofree char *body = g_strdup_printf("What has been encoded of “%s” will be lost.", name);
    ask(parent, question, body, queue, job);
}

void ds_prompt_cancel(GtkWindow *parent, DsQueue *queue, DsJob *job)
{
    static const Question question = { "Cancel Job?", "_Keep Job", "_Cancel Job", ADW_RESPONSE_DESTRUCTIVE,
                                       ds_queue_cancel };
    give_up(parent, &question, queue, job);
}

void ds_prompt_remove(GtkWindow *parent, DsQueue *queue, DsJob *job)
{
    static const Question question = { "Remove Job?", "_Keep Job", "_Remove", ADW_RESPONSE_DESTRUCTIVE,
                                       ds_queue_remove };
    give_up(parent, &question, queue, job);
}

static void on_imported(GObject *queue, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    if (ds_queue_import_finish(DS_QUEUE(queue), result, &error) > 0)
        return;
    const char *reason = error ? error->message : "The file holds no jobs.";
    ds_log_add("Nothing was imported: %s", reason);
    ds_prompt_notice(gtk_application_get_active_window(GTK_APPLICATION(g_application_get_default())),
                     "Nothing Was Imported", reason);
}

static void on_file_chosen(GtkFileChooser *chooser, int response, DsQueue *queue)
{
    g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (file && g_file_peek_path(file))
        ds_queue_import_async(queue, g_file_peek_path(file), on_imported, NULL);
    else if (file)
        ds_prompt_notice(gtk_native_dialog_get_transient_for(GTK_NATIVE_DIALOG(chooser)), "Nothing Was Imported",
                         "Only files on this computer or on a mounted drive can be read.");
    g_object_unref(chooser);
}

void ds_prompt_import(GtkWindow *parent, DsQueue *queue)
{
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new("Import Queue", parent, GTK_FILE_CHOOSER_ACTION_OPEN, "_Import", NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_file_chosen), queue, 0);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
