#include "libhb/engine/folder/likeness.h"

#include <handbrake/job.h>
#include <handbrake/preview.h>

#include "libhb/base/log.h"
#include "libhb/job/title.h"

#include <stdlib.h>

#define LENGTH_TOLERANCE_US 250000

/* Pictures are compared at this many places, by the mean difference of their 8-bit samples. */
#define PLACES         3
#define MAX_DIFFERENCE 8

#define THUMBNAIL_PRESET                                                                                               \
    "{\"PictureForceWidth\": 32, \"PictureForceHeight\": 32, \"PictureKeepRatio\": false, "                            \
    "\"DownshiftBackend\": \"simd\", \"DownshiftHardwareDecode\": \"off\", \"AudioTrackSelectionBehavior\": \"none\"}"

typedef struct video {
    hb_title_t *title;
    hb_previewer_t *previewer;
    char *job;
} video_t;

static bool is_canceled(void *interrupt)
{
    return hb_interrupt_check(interrupt, &(hb_error_t){ 0 }) != HB_OK;
}

static bool scan_goes_on(void *interrupt, int preview, int preview_count)
{
    (void)preview;
    (void)preview_count;
    return !is_canceled(interrupt);
}

static bool open_video(video_t *self, const char *path, hb_interrupt_t *interrupt)
{
    const hb_scan_params_t params = {
        .size = sizeof params, .flags = HB_SCAN_FIND_CROP, .on_progress = scan_goes_on, .opaque = interrupt
    };
    hb_error_t ignored;
    return hb_title_scan_with(path, &params, &self->title, &ignored) == HB_OK && !self->title->cut_short &&
           self->title->duration_us > 0 &&
           hb_job_resolve(self->title, THUMBNAIL_PRESET, &self->job, &ignored) == HB_OK &&
           hb_previewer_open(self->title, &self->previewer, &ignored) == HB_OK;
}

static void close_video(video_t *self)
{
    hb_previewer_close(&self->previewer);
    hb_title_close(&self->title);
    free(self->job);
}

/* NULL if there is none. */
static hb_preview_t *thumbnail(const video_t *self, int64_t time_us, hb_interrupt_t *interrupt)
{
    const hb_preview_params_t params = {
        .size = sizeof params,
        .view = HB_PREVIEW_UNFILTERED,
        .job_json = self->job,
        .time_us = time_us,
        .is_canceled = is_canceled,
        .opaque = interrupt,
    };
    hb_preview_t *preview = NULL;
    hb_previewer_render(self->previewer, &params, &preview, &(hb_error_t){ 0 });
    return preview;
}

static bool look_alike(const hb_preview_t *a, const hb_preview_t *b)
{
    if (!a || !b || a->width != b->width || a->height != b->height)
        return false;
    int difference = 0;
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < 4 * a->width; x++)
            difference += abs(a->pixels[y * a->stride + x] - b->pixels[y * b->stride + x]);
    }
    return difference <= MAX_DIFFERENCE * 3 * a->width * a->height;
}

bool hb_videos_are_alike(const char *first, const char *second, hb_interrupt_t *interrupt)
{
    const hb_log_scope_t scope = hb_log_enter((hb_log_scope_t){ hb_log_current_scope().channel, .is_hushed = true });
    video_t a = { 0 }, b = { 0 };
    bool are_alike = open_video(&a, first, interrupt) && open_video(&b, second, interrupt) &&
                     llabs(a.title->duration_us - b.title->duration_us) <= LENGTH_TOLERANCE_US;
    for (int place = 1; are_alike && place <= PLACES; place++) {
        const int64_t time_us = a.title->duration_us / (PLACES + 1) * place;
        hb_preview_t *of_a = thumbnail(&a, time_us, interrupt), *of_b = thumbnail(&b, time_us, interrupt);
        are_alike = look_alike(of_a, of_b);
        hb_preview_close(&of_a);
        hb_preview_close(&of_b);
    }
    close_video(&a);
    close_video(&b);
    hb_log_enter(scope);
    return are_alike;
}
