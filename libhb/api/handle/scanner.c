/* A handle's scans. */
#include "kernels/common.h"
#include "libhb/api/handle/private.h"
#include "libhb/base/log.h"
#include "libhb/job/json.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_PREVIEWS 10
#define MAX_PREVIEWS   1000

typedef struct scan {
    hb_handle_t *h;
    hb_scan_request_t request;
    unsigned number;
    hb_state_t state;
    hb_list_t found;
} scan_t;

static void clear_list(hb_list_t *list)
{
    for (int i = 0; i < hb_list_count(list); i++)
        hb_title_close(&list->titles[i]);
    free((void *)list->titles);
    json_decref(list->descriptions);
    *list = (hb_list_t){ 0 };
}

static void forget_titles(hb_scanner_t *scanner)
{
    clear_list(&scanner->list);
    free(scanner->path);
    scanner->set.path = scanner->path = NULL;
}

static bool report_progress(void *opaque, int preview, int preview_count)
{
    scan_t *self = opaque;
    hb_handle_t *h = self->h;
    __typeof__(self->state.param.scanning) *scanning = &self->state.param.scanning;
    const float of_title = preview_count > 0 ? (float)preview / (float)preview_count : 0;
    const float progress = ((float)scanning->title_cur - 1 + of_title) / (float)scanning->title_count;

    pthread_mutex_lock(&h->lock);
    const bool goes_on = self->number == h->scanner.number && !h->scanner.is_stopping && !h->is_closing;
    scanning->preview_cur = preview;
    if (goes_on && progress > scanning->progress) {
        scanning->progress = progress;
        hb_handle_announce(h, &self->state, NULL);
    }
    pthread_mutex_unlock(&h->lock);
    return goes_on;
}

/* Consumes `title`. */
static hb_status_t keep_title(scan_t *self, hb_title_t *title, int index, hb_error_t *error)
{
    char *text = hb_title_json(title);
    json_t *description = hb_json_with(text ? json_loads(text, 0, NULL) : NULL, "Index", json_integer(index));
    free(text);
    if (json_array_append_new(self->found.descriptions, description) != 0) {
        hb_title_close(&title);
        return hb_fail_memory(error);
    }
    self->found.titles[hb_list_count(&self->found) - 1] = title;
    return HB_OK;
}

static hb_status_t scan_file(scan_t *self, const char *file, int index, hb_error_t *error)
{
    if (!report_progress(self, 0, 0))
        return hb_fail(error, HB_ERR_CANCELED, "canceled");
    hb_title_t *title;
    HB_TRY(hb_title_scan_with(file, &self->request.params, &title, error));

    const double seconds = hb_title_seconds(title), least = self->request.least_seconds;
    if (strcmp(file, self->request.path) == 0 || self->request.title_index > 0 || seconds == 0 || seconds >= least)
        return keep_title(self, title, index, error);
    hb_title_close(&title);
    return hb_fail(error, HB_ERR_INVALID, "%s is shorter than %g s", file, least);
}

static hb_status_t scan_files(scan_t *self, char *const *files, hb_error_t *error)
{
    int count = 0;
    while (files[count])
        count++;
    /* As in HandBrake, a file is its own title whatever number is asked for. */
    const bool is_file = count == 1 && strcmp(files[0], self->request.path) == 0;
    const int only = is_file ? 1 : self->request.title_index;
    if (only > count)
        return hb_fail(error, HB_ERR_INVALID, "%s has no title %d; it has %d files", self->request.path, only, count);
    self->found = (hb_list_t){ (hb_title_t **)calloc((size_t)count + 1, sizeof(hb_title_t *)), json_array() };
    if (!self->found.titles || !self->found.descriptions)
        return hb_fail_memory(error);

    self->state.param.scanning.title_count = only > 0 ? 1 : count;
    if (only > 0)
        return scan_file(self, files[only - 1], only, error);
    for (int i = 0; i < count; i++) {
        self->state.param.scanning.title_cur = i + 1;
        const hb_status_t status = scan_file(self, files[i], i + 1, error);
        if (status == HB_ERR_INVALID)
            hb_log(HB_LOG_INFO, "Left out: %s", error->message);
        else
            HB_TRY(status);
    }
    return hb_list_count(&self->found) ? HB_OK
                                       : hb_fail(error, HB_ERR_INVALID, "%s holds no title", self->request.path);
}

static void publish(scan_t *self, hb_status_t status, const hb_error_t *error)
{
    hb_scanner_t *scanner = &self->h->scanner;
    if (status == HB_OK) {
        scanner->list = self->found;
        self->found = (hb_list_t){ 0 };
    }
    scanner->set.path = scanner->path = self->request.path;
    self->request.path = NULL;
    self->state.state = HB_STATE_SCANDONE;
    self->state.param.scanning.progress = 1;
    hb_handle_announce(self->h, &self->state, &(hb_outcome_t){ (hb_error_code)status, error->message });
}

/* It has the frames of a title that is gone, and keeps its file open. */
static void close_previewer(hb_handle_t *h)
{
    pthread_mutex_lock(&h->preview_lock);
    hb_previewer_close(&h->previewer);
    pthread_mutex_unlock(&h->preview_lock);
}

/* Called with the lock held, which it lets go of meanwhile. */
static void serve_request(hb_handle_t *h)
{
    scan_t self = {
        .h = h, .request = h->scanner.request, .number = h->scanner.number, .state.state = HB_STATE_SCANNING
    };
    h->scanner.request.path = NULL;
    pthread_mutex_unlock(&h->lock);
    close_previewer(h);
    self.request.params.on_progress = report_progress;
    self.request.params.opaque = &self;
    self.state.param.scanning.title_cur = 1;
    self.state.param.scanning.preview_count = self.request.params.previews;

    hb_error_t error;
    char **files;
    hb_status_t status = hb_title_files(self.request.path, &files, &error);
    if (status == HB_OK)
        status = scan_files(&self, files, &error);
    hb_title_files_close(&files);
    if (status != HB_OK && status != HB_ERR_CANCELED)
        hb_handle_fail(h, &error);

    pthread_mutex_lock(&h->lock);
    if (self.number == h->scanner.number)
        publish(&self, status, &error);
    clear_list(&self.found);
    free(self.request.path);
}

void *hb_scanner_main(void *handle)
{
    hb_handle_t *h = handle;
    pthread_mutex_lock(&h->lock);
    while (!h->is_closing) {
        if (h->scanner.request.path)
            serve_request(h);
        else
            pthread_cond_wait(&h->changed, &h->lock);
    }
    free(h->scanner.request.path);
    forget_titles(&h->scanner);
    pthread_mutex_unlock(&h->lock);
    return NULL;
}

void hb_scan2(hb_handle_t *h, const char *path, int title_index, int preview_count, int store_previews,
              uint64_t min_duration, int crop_threshold_frames, int crop_threshold_pixels)
{
    (void)store_previews;
    const hb_scan_request_t request = {
        .path = strdup(path ? path : ""),
        .title_index = title_index,
        .least_seconds = (double)min_duration / HB_TICKS_PER_SECOND,
        .params = {
            .size = sizeof(hb_scan_params_t),
            .flags = HB_SCAN_FIND_CROP | HB_SCAN_DETECT_INTERLACE,
            .previews = preview_count > 0 ? HB_MIN(preview_count, MAX_PREVIEWS) : USUAL_PREVIEWS,
            .crop_threshold_frames = HB_MAX(crop_threshold_frames, 0),
            .crop_threshold_pixels = HB_MAX(crop_threshold_pixels, 0),
        },
    };

    hb_scanner_t *scanner = &h->scanner;
    pthread_mutex_lock(&h->lock);
    forget_titles(scanner);
    free(scanner->request.path);
    scanner->request = request;
    scanner->number++;
    scanner->is_stopping = false;
    scanner->preview_count = request.params.previews;
    const hb_state_t state = {
        .state = request.path ? HB_STATE_SCANNING : HB_STATE_SCANDONE,
        .param.scanning = { .preview_count = scanner->preview_count, .title_cur = 1, .title_count = 1 },
    };
    hb_handle_announce(h, &state, request.path ? NULL : &(hb_outcome_t){ HB_ERROR_UNKNOWN, "out of memory" });
    pthread_mutex_unlock(&h->lock);
}

void hb_scan(hb_handle_t *h, const char *path, int title_index, int preview_count, int store_previews,
             uint64_t min_duration)
{
    hb_scan2(h, path, title_index, preview_count, store_previews, min_duration, 0, 0);
}

void hb_scan_stop(hb_handle_t *h)
{
    pthread_mutex_lock(&h->lock);
    h->scanner.is_stopping = true;
    pthread_mutex_unlock(&h->lock);
}
