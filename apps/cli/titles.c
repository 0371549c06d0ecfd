#include "titles.h"

#include "blocks.h"
#include "console.h"
#include "progress.h"
#include "report.h"
#include "title_text.h"

#include <string.h>

typedef struct search {
    const request_t *request;
    char **files;
    bool is_folder;
    int first, last; /* The titles to look at, counted from 1. */
    int current, preview;
    int longest; /* Of those found so far; 0 if there is none. */
    double longest_seconds;
} search_t;

static bool show_preview(void *opaque, int preview, int preview_count)
{
    search_t *self = opaque;
    if (preview != self->preview)
        progress_scanning(self->current - self->first + 1, self->last - self->first + 1, preview, preview_count);
    self->preview = preview;
    return true;
}

/* Those who name a file want that file, as in HandBrake. */
static hb_status_t check_duration(const search_t *self, const char *file, double seconds, hb_error_t *error)
{
    const request_t *request = self->request;
    const bool is_short = seconds < request->min_duration;
    if (seconds == 0 || !(is_short || (request->max_duration && seconds > request->max_duration)))
        return HB_OK;
    console_set_error(error, "%s lasts %.1f s, which is %s", file, seconds,
                      is_short ? "under --min-duration" : "over --max-duration");
    if (self->is_folder)
        return HB_ERR_INVALID;
    console_warning("%s; that applies only to the files of a folder", error->message);
    return HB_OK;
}

static hb_status_t scan(search_t *self, int number, unsigned flags, hb_title_t **title, hb_error_t *error)
{
    const request_t *request = self->request;
    hb_scan_params_t params = request->scan_params;
    params.size = sizeof params;
    params.flags = flags;
    params.on_progress = show_preview;
    params.opaque = self;
    const char *file = self->files[number - 1];
    self->current = number;
    self->preview = -1;
    show_preview(self, 0, 1);

    *title = NULL;
    hb_status_t status = hb_title_scan_with(file, &params, title, error);
    if (status == HB_OK)
        status = check_duration(self, file, hb_title_seconds(*title), error);
    if (status != HB_OK)
        hb_title_close(title);
    return status;
}

static hb_status_t add_description(json_t *list, const hb_title_t *title, int number, hb_error_t *error)
{
    json_t *description = report_take_json(hb_title_json(title));
    if (json_array_append_new(list, description) != 0 ||
        json_object_set_new(description, "Index", json_integer(number)) != 0)
        return cli_fail_memory(error);
    return HB_OK;
}

/* Finds the longest title, and describes each in `list` unless that is NULL. Of several files, some may be no videos.
 */
static hb_status_t scan_all(search_t *self, json_t *list, hb_error_t *error)
{
    for (int number = self->first; number <= self->last; number++) {
        hb_title_t *title;
        hb_status_t status = scan(self, number, list ? HB_SCAN_FIND_CROP : 0, &title, error);
        if (status == HB_ERR_INVALID && self->first < self->last) {
            console_info("Skipped: %s", error->message);
            continue;
        }
        if (status == HB_OK && (!self->longest || hb_title_seconds(title) > self->longest_seconds)) {
            self->longest = number;
            self->longest_seconds = hb_title_seconds(title);
        }
        if (status == HB_OK && list)
            status = add_description(list, title, number, error);
        hb_title_close(&title);
        if (status != HB_OK)
            return status;
    }
    return self->longest ? HB_OK
                         : cli_fail(error, HB_ERR_INVALID, "every file of %s was skipped", self->request->input);
}

static hb_status_t begin(search_t *self, hb_error_t *error)
{
    const request_t *request = self->request;
    const hb_status_t status = hb_title_files(request->input, &self->files, error);
    if (status != HB_OK)
        return status;
    int count = 0;
    while (self->files[count])
        count++;
    if (count == 0)
        return cli_fail(error, HB_ERR_INVALID, "%s is a folder with no files", request->input);

    self->is_folder = strcmp(self->files[0], request->input) != 0;
    self->first = 1;
    self->last = count;
    if (request->title == 0 || request->main_feature)
        return HB_OK;
    if (request->title == TITLE_NOT_GIVEN && count > 1)
        console_warning("only the first of the %d files of %s is used; %s", count, request->input,
                        request->scan ? "-t 0 scans them all"
                                      : "-t chooses another, and a folder as the output converts them all");
    if (request->title == TITLE_NOT_GIVEN)
        self->last = 1;
    else if (request->title <= count)
        self->first = self->last = request->title;
    else if (self->is_folder)
        return cli_fail(error, HB_ERR_INVALID, "--title: %s has no title %d; its last is %d", request->input,
                        request->title, count);
    else
        console_warning("--title: a file has only title 1, which is used");
    return HB_OK;
}

/* Scripts look for HandBrakeCLI's words. */
static hb_status_t finish(search_t *self, hb_status_t status, hb_error_t *error)
{
    hb_title_files_close(&self->files);
    console_end_progress();
    if (status != HB_ERR_INVALID)
        return status;
    const hb_error_t cause = *error;
    return cli_fail(error, status, "%s. No title found.", cause.message);
}

hb_status_t titles_choose(const request_t *request, hb_title_t **title, hb_error_t *error)
{
    search_t self = { .request = request };
    hb_status_t status = begin(&self, error);
    if (status == HB_OK && self.first < self.last) {
        status = scan_all(&self, NULL, error);
        self.first = self.last = self.longest;
        if (status == HB_OK)
            console_info("Found main feature title %d", self.longest);
    }
    if (status == HB_OK)
        status = scan(&self, self.first, request->scan_params.flags, title, error);
    return finish(&self, status, error);
}

hb_status_t titles_report(const request_t *request, hb_error_t *error)
{
    json_t *list = json_array();
    if (!list)
        return cli_fail_memory(error);
    progress_open(request, true);
    search_t self = { .request = request };
    hb_status_t status = begin(&self, error);
    if (status == HB_OK)
        status = scan_all(&self, list, error);
    status = finish(&self, status, error);

    const int main_feature = request->main_feature ? self.longest : 0;
    console_info("libhb: scan thread found %zu valid title(s)", json_array_size(list));
    if (status == HB_OK && request->json)
        blocks_print("JSON Title Set: ", json_pack("{si sO}", "MainFeature", main_feature, "TitleList", list));
    else if (status == HB_OK)
        title_text_print(stderr, list, main_feature);
    json_decref(list);
    return status == HB_OK ? console_flush(error) : status;
}
