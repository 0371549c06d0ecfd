#include "apps/gtk/queue/wording.h"

#include <string.h>

char *ds_job_describe_name(DsJob *job)
{
    return *job->destination ? g_filename_display_basename(job->destination) : g_strdup("Job without a destination");
}

char *ds_job_describe_origin(DsJob *job)
{
    g_autofree char *source = *job->source ? g_filename_display_basename(job->source) : g_strdup("no source");
    g_autofree char *preset = job->preset_name ? g_utf8_make_valid(job->preset_name, -1) : NULL;
    return g_strconcat("From ", source, preset ? " · " : NULL, preset, NULL);
}

static void add_duration(GString *text, double seconds)
{
    const int whole = (int)CLAMP(seconds + 0.5, 1, G_MAXINT), minutes = whole / 60;
    if (minutes >= 60)
        g_string_append_printf(text, "%d h %d min", minutes / 60, minutes % 60);
    else if (minutes >= 10)
        g_string_append_printf(text, "%d min", minutes);
    else if (minutes > 0)
        g_string_append_printf(text, "%d min %d s", minutes, whole % 60);
    else
        g_string_append_printf(text, "%d s", whole);
}

static void add_progress(GString *text, const DsProgress *progress, gboolean paused)
{
    if (!*progress->device) {
        g_string_append(text, paused ? "Paused" : "Starting…");
        return;
    }
    g_string_append_printf(text, paused ? "Paused at %d%%" : "%d%%", (int)(progress->fraction * 100));
    if (progress->pass_count > 1)
        g_string_append_printf(text, " · pass %d of %d", progress->pass, progress->pass_count);
    if (paused)
        return;
    if (progress->seconds_left >= 0) {
        g_string_append(text, " · ");
        add_duration(text, progress->seconds_left);
        g_string_append_printf(text, " left%s · %.*f fps", progress->pass < progress->pass_count ? " in this pass" : "",
                               progress->rate < 10, progress->rate);
    }
    g_string_append_printf(text, " · %s", progress->device);
}

/* libhb gives whole paths. Those of the job's own files are shorter, and as clear, as names in quotes. */
static void add_message(GString *text, DsJob *job)
{
    const char *const paths[] = { job->result, job->destination, job->source };
    for (const char *at = job->message; *at;) {
        const char *path = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
            if (paths[i] && g_str_has_prefix(at, paths[i]) && strlen(paths[i]) > (path ? strlen(path) : 0))
                path = paths[i];
        }
        if (path) {
            g_autofree char *name = g_filename_display_basename(path);
            g_string_append_printf(text, "“%s”", name);
            at += strlen(path);
        } else {
            g_string_append_c(text, *at++);
        }
    }
}

static void add_hold(GString *text, DsJob *job)
{
    g_autofree char *name = g_filename_display_basename(job->result);
    if (job->interrupted)
        g_string_append_printf(text, "“%s” already exists. This job may have finished just before Downshift closed.",
                               name);
    else
        g_string_append_printf(text, "“%s” already exists, and has not been replaced", name);
}

static void add_warnings(GString *text, const char *warnings)
{
    const guint most = 3;
    g_auto(GStrv) lines = g_strsplit(warnings ? warnings : "", "\n", 0);
    for (guint i = 0; lines[i] && i <= most; i++)
        g_string_append_printf(text, "\n%s", i < most ? lines[i] : "There is more in the log");
}

char *ds_job_describe_state(DsJob *job, gboolean paused)
{
    g_autoptr(GString) text = g_string_new(NULL);
    switch (job->state) {
    case DS_JOB_WAITING:
        g_string_append(text, job->interrupted ? "Interrupted, waiting to resume" : "Waiting");
        add_warnings(text, job->setup_warnings);
        break;
    case DS_JOB_CANCELED:
        return g_strdup("Canceled");
    case DS_JOB_RUNNING:
        add_progress(text, &job->progress, paused);
        break;
    case DS_JOB_DONE:
        g_string_append(text, "Finished in ");
        add_duration(text, job->seconds);
        add_warnings(text, job->setup_warnings);
        add_warnings(text, job->warnings);
        break;
    case DS_JOB_INCOMPLETE:
    case DS_JOB_FAILED:
        g_string_append(text, job->state == DS_JOB_FAILED ? "Failed: " : "Incomplete: ");
        add_message(text, job);
        break;
    case DS_JOB_HELD:
        add_hold(text, job);
        break;
    }
    return g_utf8_make_valid(text->str, -1);
}

char *ds_describe_job_count(guint count)
{
    return g_strdup_printf("%u job%s", count, count == 1 ? "" : "s");
}
