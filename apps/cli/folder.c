#include "folder.h"

#include "audio_flags.h"
#include "blocks.h"
#include "console.h"
#include "interrupt.h"
#include "keys.h"
#include "libhb/job/json_path.h"
#include "progress.h"

#include <strings.h>
#include <sys/stat.h>

typedef struct tally {
    const request_t *request;
    bool has_progress;
    hb_folder_progress_t progress;
    json_t *failures; /* Texts. */
} tally_t;

static bool has_video_extension(const char *name)
{
    static const char *const extensions[] = { ".mp4", ".m4v", ".mkv", ".webm", ".mov", ".avi", NULL };
    const char *dot = strrchr(name, '.');
    for (const char *const *extension = extensions; dot && *extension; extension++) {
        if (strcasecmp(dot, *extension) == 0)
            return true;
    }
    return false;
}

bool folder_is_asked_for(const request_t *request)
{
    struct stat file;
    if (!request->input || !request->output || request->scan || request->title != TITLE_NOT_GIVEN ||
        request->main_feature || stat(request->input, &file) != 0 || !S_ISDIR(file.st_mode))
        return false;
    if (stat(request->output, &file) == 0 && !S_ISREG(file.st_mode))
        return S_ISDIR(file.st_mode);
    return !has_video_extension(request->output);
}

static void log_file(tally_t *self, const hb_folder_file_t *file)
{
    hb_error_t failure;
    if (file->outcome == HB_FOLDER_FAILED) {
        console_set_error(&failure, "%s", file->message);
        if (!strstr(file->message, file->source)) {
            hb_error_t cause = failure;
            request_blame_flag(self->request, &cause);
            console_set_error(&failure, "%s: %s", file->source, cause.message);
        }
        console_error(&failure);
        json_array_append_new(self->failures, json_string_nocheck(failure.message));
    } else if (file->outcome == HB_FOLDER_CONVERTED || file->outcome == HB_FOLDER_TO_CONVERT) {
        console_info("%s: %s to %s", file->outcome == HB_FOLDER_CONVERTED ? "Converted" : "To convert", file->source,
                     file->destination);
    } else if (self->request->log_level >= HB_LOG_VERBOSE || self->request->dry_run) {
        const bool is_done = file->outcome == HB_FOLDER_ALREADY_DONE;
        console_info("%s: %s: %s", is_done ? "Already done" : "Passed over", file->source,
                     is_done ? file->destination : file->message);
    }
}

static void show_file(void *opaque, const hb_folder_file_t *file)
{
    static const char *const outcomes[] = { "Converted", "AlreadyDone", "PassedOver", "Failed", "ToConvert" };
    tally_t *self = opaque;
    log_file(self, file);
    if (self->request->json && !self->request->dry_run)
        blocks_print("File: ",
                     json_pack("{so so ss si so}", "Source", hb_json_path(file->source), "Destination",
                               file->destination ? hb_json_path(file->destination) : json_null(), "Outcome",
                               outcomes[file->outcome], "Error", file->status, "Message", json_string(file->message)));
}

static void show_progress(void *opaque, const hb_folder_progress_t *progress)
{
    tally_t *self = opaque;
    self->has_progress = true;
    self->progress = *progress;
    progress_folder(progress);
}

static void show_message(void *opaque, const char *source, hb_log_level_t level, const char *message)
{
    const tally_t *self = opaque;
    if (level == HB_LOG_WARNING)
        console_warning("%s: %s", source, message);
    else if (self->request->log_level >= HB_LOG_VERBOSE)
        console_info("%s: %s", source, message);
}

static bool is_canceled(void *unused)
{
    (void)unused;
    return interrupt_has_come();
}

static bool is_paused(void *unused)
{
    (void)unused;
    return keys_ask_for_pause();
}

static void print_summary(const tally_t *self)
{
    const hb_folder_progress_t *counts = &self->progress;
    console_info("Summary: %d converted, %d already done, %d passed over, %d failed, %d left", counts->converted,
                 counts->already_done, counts->passed_over, counts->failed, counts->left);
    for (size_t i = 0; i < json_array_size(self->failures); i++)
        console_info("  failed: %s", json_string_value(json_array_get(self->failures, i)));
}

hb_status_t folder_run(const request_t *request, const char *json, json_t *listing, hb_error_t *error)
{
    tally_t self = { .request = request, .failures = json_array() };
    const hb_folder_params_t params = {
        .size = sizeof params,
        .lists_only = listing != NULL,
        .opaque = &self,
        .on_file = show_file,
        .on_progress = show_progress,
        .is_canceled = is_canceled,
        .on_log = show_message,
        .is_paused = is_paused,
    };
    if (request->stats != STATS_NONE)
        console_warning("--stats has no effect on a folder");
    hb_folder_t *folder = NULL;
    hb_status_t status = hb_folder_parse(json, &folder, error);
    if (status == HB_OK && listing &&
        json_array_append_new(listing, json_pack("{so}", "Folder", json_loads(json, 0, NULL))) != 0)
        status = cli_fail_memory(error);
    interrupt_expect_run();
    keys_set_polled(true);
    if (status == HB_OK)
        status = hb_folder_run(folder, &params, error);
    keys_set_polled(false);
    interrupt_detach(status);
    progress_end_job(status);
    if (self.has_progress)
        print_summary(&self);
    hb_folder_close(&folder);
    json_decref(self.failures);
    return status;
}

static char *describe(const request_t *request)
{
    json_t *job = json_pack("{si so so sO si si}", "Version", 1, "Source", hb_json_path(request->input), "Destination",
                            hb_json_path(request->output), "Preset", request->preset, "MinDuration",
                            request->min_duration, "MaxDuration", request->max_duration);
    char *json = json_dumps(job, 0);
    json_decref(job);
    return json;
}

static void warn_of_files_for_one_video(const request_t *request)
{
    static const char *const keys[] = { "DownshiftSrtFiles", "DownshiftSsaFiles", "DownshiftChapterNames" };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *flag = request_flag(request, keys[i]);
        if (flag && json_array_size(json_object_get(request->preset, keys[i])) > 0)
            console_warning("%s gives every video in the folder the same text", flag);
    }
}

hb_status_t folder_convert(const request_t *request, hb_error_t *error)
{
    if (audio_flags_have_items_by_track(request))
        return cli_fail(error, HB_ERR_INVALID,
                        "--all-audio: for a folder, give each audio flag one value, or name the tracks with -a");
    warn_of_files_for_one_video(request);
    progress_open(request, !request->dry_run);
    progress_begin_job(1, 1);
    if (!request->dry_run)
        keys_watch();

    char *json = describe(request);
    json_t *listing = request->dry_run ? json_array() : NULL;
    const bool is_whole = json && (listing || !request->dry_run);
    const hb_status_t status = is_whole ? folder_run(request, json, listing, error) : cli_fail_memory(error);
    if (json_array_size(listing) > 0)
        blocks_print("", json_incref(listing));
    json_decref(listing);
    free(json);
    return status == HB_OK && request->dry_run ? console_flush(error) : status;
}
