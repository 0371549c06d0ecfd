#include "libhb/engine/preview/staging.h"

#include "libhb/base/error.h"
#include "libhb/engine/subtitle/subtitles.h"
#include "libhb/job/draft.h"
#include "libhb/job/filter/frame.h"
#include "libhb/job/video_copy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Each size that a crop handle is dragged through leaves its weights behind. */
#define MAX_TABLE_BYTES (8 << 20)

static const hb_time_range_t whole_source = { 0, HB_TIME_END };

static void leave_unfiltered(hb_job_t *job, const hb_title_t *title, hb_preview_view_t view)
{
    hb_job_picture_t *picture = &job->picture;
    const hb_filters_t asked = picture->filters;
    free(asked.lut.file);
    picture->filters = (hb_filters_t){ .rotate = asked.rotate };
    picture->deinterlace = false;
    if (view == HB_PREVIEW_UNFILTERED) {
        picture->filters.pad = asked.pad;
        return;
    }

    const hb_title_video_t source = hb_video_turned(&title->video, &asked.rotate);
    picture->crop = (hb_crop_t){ 0 };
    picture->width = HB_ROUND_UP(source.width, 2);
    picture->height = HB_ROUND_UP(source.height, 2);
    picture->sar = source.sar;
}

/* Changes when the file does. NULL if memory ran out. */
static char *file_key(const char *path, const char *more)
{
    struct stat about = { 0 };
    if (path && stat(path, &about) != 0)
        about = (struct stat){ 0 };
    char *key;
    return asprintf(&key, "%s %jd %jd.%ld %s", more, (intmax_t)about.st_size, (intmax_t)about.st_mtim.tv_sec,
                    about.st_mtim.tv_nsec, path ? path : "") < 0
               ? NULL
               : key;
}

/* Keeps `key` in *kept, if `is_valid`; consumes it. */
static void replace_key(char **kept, char *key, bool is_valid)
{
    free(*kept);
    *kept = is_valid ? key : NULL;
    if (!is_valid)
        free(key);
}

static hb_status_t prepare_cube(hb_staging_t *self, const char *path, hb_error_t *error)
{
    char *key = file_key(path, "");
    hb_status_t status = key ? HB_OK : hb_fail_memory(error);
    if (key && (!self->cube_key || strcmp(key, self->cube_key) != 0)) {
        /* The kernels' tables know a cube by its address. */
        hb_compute_close(&self->context.compute);
        free(self->cube);
        self->cube = NULL;
        status = hb_cube_read(path, &self->cube, error);
    }
    replace_key(&self->cube_key, key, status == HB_OK);
    self->context.cube = self->cube;
    return status;
}

static char *subtitle_key(const hb_job_t *job)
{
    char *key = strdup("");
    for (int i = 0; key && i < job->subtitle_count; i++) {
        const hb_job_subtitle_t *track = &job->subtitles[i];
        char *settings;
        const int length =
            asprintf(&settings, "%s\n%d %d %d %d %" PRId64 " %s", key, job->mux, track->track, track->burn,
                     track->forced_only, track->offset_ms, track->codeset ? track->codeset : "");
        free(key);
        if (length < 0)
            return NULL;
        key = file_key(track->path, settings);
        free(settings);
    }
    return key;
}

static hb_status_t reopen_subtitles(hb_staging_t *self, hb_error_t *error)
{
    hb_context_t *context = &self->context;
    hb_subtitles_close(&self->subtitles);
    hb_job_close(&self->subtitle_job);
    HB_TRY(hb_job_copy(context->job, &self->subtitle_job, error));

    hb_job_t *job = context->job;
    context->job = self->subtitle_job;
    const hb_status_t status = hb_subtitles_open(context, &self->subtitles, error);
    context->job = job;
    return status;
}

static hb_status_t prepare_subtitles(hb_staging_t *self, hb_error_t *error)
{
    char *key = subtitle_key(self->context.job);
    hb_status_t status = key ? HB_OK : hb_fail_memory(error);
    /* Reading them may have been interrupted. */
    const bool is_partial = self->subtitles && self->subtitles->burned && !self->subtitles->is_loaded;
    if (key && (is_partial || !self->subtitle_key || strcmp(key, self->subtitle_key) != 0))
        status = reopen_subtitles(self, error);
    replace_key(&self->subtitle_key, key, status == HB_OK);
    self->context.subtitles = self->subtitles;
    return status;
}

hb_status_t hb_staging_prepare(hb_staging_t *self, const char *job_json, hb_preview_view_t view, hb_error_t *error)
{
    hb_context_t *context = &self->context;
    context->subtitles = NULL;
    context->cube = NULL;
    hb_job_close(&context->job);
    HB_TRY(hb_job_parse_draft(job_json, &context->job, error));
    HB_TRY(hb_job_take_source_size(context->job, context->title, error));
    if (hb_copies_video(context->job))
        view = HB_PREVIEW_SOURCE;
    if (view != HB_PREVIEW_RESULT)
        leave_unfiltered(context->job, context->title, view);
    HB_TRY(hb_job_check_against(context->job, context->title, error));
    HB_TRY(hb_context_plan_video(context, whole_source, error));
    context->announced_deinterlacing = true;

    const hb_lut_settings_t *lut = &context->job->picture.filters.lut;
    if (lut->on)
        HB_TRY(prepare_cube(self, lut->file, error));
    if (view == HB_PREVIEW_RESULT)
        HB_TRY(prepare_subtitles(self, error));

    if (context->compute && hb_compute_table_bytes(context->compute) > MAX_TABLE_BYTES)
        hb_compute_close(&context->compute);
    /* Every back end gives the same pictures, and one at a time does not repay starting a device. */
    const hb_job_compute_t cpu = { .backend = HB_BACKEND_SIMD, .opencl_device = -1, .hw_decode = HB_HW_DECODE_OFF };
    return context->compute ? HB_OK : hb_compute_open(&cpu, &context->compute, error);
}

void hb_staging_clear(hb_staging_t *self)
{
    self->context.subtitles = self->subtitles;
    self->context.cube = self->cube;
    hb_context_close(&self->context);
    hb_job_close(&self->subtitle_job);
    free(self->subtitle_key);
    free(self->cube_key);
}
