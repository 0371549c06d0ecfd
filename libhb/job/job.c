#include "libhb/job/job.h"

#include "libhb/base/error.h"
#include "libhb/base/path.h"
#include "libhb/job/filter/frame.h"
#include "libhb/job/geometry.h"
#include "libhb/job/video_copy.h"

#include <handbrake/estimate.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Calls `visit` on each string that the job owns, and returns whether every call succeeded. */
static bool visit_strings(hb_job_t *job, bool (*visit)(char **string))
{
    char **strings[] = { &job->source,         &job->destination,        &job->video.preset,
                         &job->video.tune,     &job->video.profile,      &job->video.level,
                         &job->video.options,  &job->execution.work_dir, &job->picture.filters.lut.file,
                         &job->cluster.setting };
    bool ok = true;
    for (size_t i = 0; i < HB_COUNT(strings); i++)
        ok &= visit(strings[i]);
    for (int i = 0; job->chapter_names && i < job->chapter_name_count; i++)
        ok &= visit(&job->chapter_names[i]);
    for (int i = 0; job->audio && i < job->audio_count; i++)
        ok &= visit(&job->audio[i].name);
    for (int i = 0; job->subtitles && i < job->subtitle_count; i++) {
        ok &= visit(&job->subtitles[i].name);
        ok &= visit(&job->subtitles[i].path);
        ok &= visit(&job->subtitles[i].codeset);
    }
    return ok;
}

static bool free_string(char **string)
{
    free(*string);
    return true;
}

static bool duplicate_string(char **string)
{
    if (!*string)
        return true;
    *string = strdup(*string);
    return *string != NULL;
}

bool hb_job_runs_alone(const hb_job_t *job)
{
    const hb_video_encoder_t *encoder = job->video.encoder;
    return encoder && encoder->family->runs_alone;
}

bool hb_job_is_estimate(const hb_job_t *job)
{
    return job->is_estimate;
}

void hb_job_close(hb_job_t **job)
{
    hb_job_t *self = *job;
    if (!self)
        return;
    visit_strings(self, free_string);
    free((void *)self->chapter_names);
    free(self->audio);
    free(self->subtitles);
    av_dict_free(&self->metadata);
    free(self);
    *job = NULL;
}

static void *duplicate_array(const void *items, int count, size_t size)
{
    void *copy = calloc((size_t)count + 1, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

hb_status_t hb_job_copy(const hb_job_t *job, hb_job_t **copy, hb_error_t *error)
{
    hb_job_t *self = malloc(sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    *self = *job;
    self->metadata = NULL;
    self->chapter_names =
        (char **)duplicate_array((const void *)job->chapter_names, job->chapter_name_count, sizeof *job->chapter_names);
    self->audio = duplicate_array(job->audio, job->audio_count, sizeof *job->audio);
    self->subtitles = duplicate_array(job->subtitles, job->subtitle_count, sizeof *job->subtitles);

    if (!visit_strings(self, duplicate_string) || !self->chapter_names || !self->audio || !self->subtitles ||
        av_dict_copy(&self->metadata, job->metadata, 0) < 0) {
        hb_job_close(&self);
        return hb_fail_memory(error);
    }
    *copy = self;
    return HB_OK;
}

hb_status_t hb_job_take_source_size(hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    hb_job_picture_t *picture = &job->picture;
    if (picture->width)
        return HB_OK;
    const hb_title_video_t video = hb_video_turned(&title->video, &picture->filters.rotate);
    picture->width = HB_CLAMP(video.width & ~1, 2, HB_MAX_SIDE);
    picture->height = HB_CLAMP(video.height & ~1, 2, HB_MAX_SIDE);
    if (!picture->sar.num)
        picture->sar = hb_sar_storable(video.sar.num, video.sar.den);
    return hb_pad_fit(picture, error);
}

static hb_status_t check_track(const char *kind, int index, int track, int count, hb_error_t *error)
{
    if (track < count)
        return HB_OK;
    return hb_fail(error, HB_ERR_INVALID,
                   "%s.%sList[%d].Track: there is no track %d; the source has %d, counted from 0", kind, kind, index,
                   track, count);
}

static hb_status_t check_range(const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    if (title->duration_us > 0 && job->range.start_us >= title->duration_us)
        return hb_fail(error, HB_ERR_INVALID, "Source.Range.Start: %.3f s is past the end of the %s, at %.3f s",
                       (double)job->range.start_us / 1e6, hb_title_noun(title), (double)title->duration_us / 1e6);

    /* A source without chapters is one chapter. */
    int count = HB_MAX(title->chapter_count, 1);
    int64_t highest = HB_MAX(job->chapters.first, job->chapters.last);
    if (highest > count)
        return hb_fail(error, HB_ERR_INVALID, "Source.Range: there is no chapter %" PRId64 "; the source's last is %d",
                       highest, count);
    return HB_OK;
}

hb_status_t hb_job_check_against(const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    const hb_title_video_t video = hb_video_turned(&title->video, &job->picture.filters.rotate);
    if (hb_copies_video(job))
        HB_TRY(hb_video_copy_check_job(job, title, error));
    HB_TRY(hb_crop_check(job->picture.crop, video.width, video.height, error));
    if (hb_check_count("its output", HB_MAX(job->audio_count, job->subtitle_count), HB_MAX_OUTPUT_TRACKS,
                       job->audio_count > job->subtitle_count ? "audio tracks" : "subtitle tracks", error) != HB_OK)
        return hb_error_prefix(error, HB_ERR_INVALID, "%s", title->path);
    for (int i = 0; i < job->audio_count; i++)
        HB_TRY(check_track("Audio", i, job->audio[i].track, title->audio_count, error));
    for (int i = 0; i < job->subtitle_count; i++) {
        const hb_job_subtitle_t *subtitle = &job->subtitles[i];
        HB_TRY(check_track("Subtitle", i, subtitle->track, title->subtitle_count, error));
        if (subtitle->path && hb_path_is_same_file(subtitle->path, job->destination))
            return hb_fail(error, HB_ERR_INVALID, "the output %s is the subtitle file %s; choose another name",
                           job->destination, subtitle->path);
    }
    const hb_lut_settings_t *lut = &job->picture.filters.lut;
    if (lut->on && hb_path_is_same_file(lut->file, job->destination))
        return hb_fail(error, HB_ERR_INVALID, "the output %s is the look-up table %s; choose another name",
                       job->destination, lut->file);
    return check_range(job, title, error);
}
