#include "libhb/engine/context.h"

#include "libhb/base/error.h"
#include "libhb/engine/copy/plan.h"
#include "libhb/engine/range.h"
#include "libhb/engine/scan/combing.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/engine/video/filters.h"
#include "libhb/filter/output_format.h"
#include "libhb/job/filter/frame.h"
#include "libhb/job/video_copy.h"

#include <stdlib.h>
#include <string.h>

static hb_status_t plan_fields(hb_context_t *self, hb_error_t *error)
{
    const hb_title_video_t *source = &self->title->video;
    const bool needs_survey = hb_field_plan_needs_survey(&self->job->picture, source);
    if (needs_survey && !self->has_survey)
        HB_TRY(hb_survey_fields(self->title, &self->interrupt, &self->survey, error));
    self->has_survey |= needs_survey;
    self->fields =
        hb_field_plan_for(&self->job->picture, source, needs_survey ? self->survey : (hb_field_survey_t){ 0 });
    self->announced_deinterlacing = hb_deinterlacing_is_foreseen(&self->fields, source);
    return HB_OK;
}

hb_status_t hb_context_plan_video(hb_context_t *self, hb_time_range_t range, hb_error_t *error)
{
    const hb_job_t *job = self->job;
    self->source = hb_video_turned(&self->title->video, &job->picture.filters.rotate);
    HB_TRY(plan_fields(self, error));
    self->timeline = hb_timeline_for(self->title, &job->video, &self->fields, range);
    if (job->align_av_start)
        hb_timeline_open_at_zero(&self->timeline);
    self->length_us = HB_MIN(self->timeline.range.end_us, self->title->duration_us) - self->timeline.range.start_us;
    HB_TRY(hb_picture_output_format(self->job, &self->source, &self->fields, &self->video, error));
    if (hb_check_picture_size("its output", self->video.width, self->video.height, error) != HB_OK)
        return hb_error_prefix(error, HB_ERR_INVALID, "%s", self->title->path);
    self->video.time_base = self->timeline.time_base;
    self->video.frame_rate = self->timeline.frame_rate;
    self->video.constant_rate = self->timeline.constant;
    return HB_OK;
}

static bool scan_goes_on(void *interrupt, int preview, int preview_count)
{
    (void)preview;
    (void)preview_count;
    hb_error_t ignored;
    return hb_interrupt_check(interrupt, &ignored) == HB_OK;
}

hb_status_t hb_context_open(hb_context_t *self, const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    self->team = hb_team_create();
    self->demuxers = hb_demuxer_pool_create();
    if (!self->team || !self->demuxers)
        return hb_fail_memory(error);
    HB_TRY(hb_job_copy(job, &self->job, error));
    if (self->job->picture.filters.lut.on)
        HB_TRY(hb_cube_read(self->job->picture.filters.lut.file, &self->cube, error));
    const hb_scan_params_t scan = { .size = sizeof scan, .on_progress = scan_goes_on, .opaque = &self->interrupt };
    if (title && strcmp(title->path, job->source) == 0)
        self->title = hb_title_ref(title);
    else
        HB_TRY(hb_title_scan_with(job->source, &scan, &self->title, error));
    HB_TRY(hb_job_take_source_size(self->job, self->title, error));
    HB_TRY(hb_job_check_against(job, self->title, error));

    if (!self->has_range)
        HB_TRY(hb_resolve_range(job, self->title, &self->interrupt, &self->range, error));
    self->has_range = true;
    hb_time_range_t range = self->range;
    HB_TRY(hb_copies_video(job) ? hb_copy_plan_open(self, range, error) : hb_context_plan_video(self, range, error));
    HB_TRY(hb_output_chapters(self->job, self->title, self->timeline.range.start_us, self->length_us, &self->chapters,
                              error));
    return hb_subtitles_open(self, &self->subtitles, error);
}

hb_status_t hb_context_start_compute(hb_context_t *self, hb_error_t *error)
{
    /* Hardware does not report all the damage that it conceals, and saves little if the CPU is to filter its frames. */
    hb_job_compute_t settings = self->job->compute;
    const bool needs_host = self->video.interlace != HB_PROGRESSIVE ||
                            hb_frame_is_chosen(hb_frames_for_host(self), self->title->video.interlace);
    if ((self->job->strict || needs_host) && settings.hw_decode == HB_HW_DECODE_AUTO)
        settings.hw_decode = HB_HW_DECODE_OFF;
    if (self->copy)
        hb_job_compute_avoid_gpu(&settings);
    HB_TRY(hb_compute_open_with(&settings, &self->interrupt, &self->compute, error));
    hb_compute_check_device(self->compute);
    hb_compute_expect(self->compute, av_rescale_q(self->length_us, AV_TIME_BASE_Q, av_inv_q(self->video.frame_rate)));
    return HB_OK;
}

void hb_context_close(hb_context_t *self)
{
    hb_subtitles_close(&self->subtitles);
    hb_copy_plan_close(&self->copy);
    free(self->chapters.entries);
    hb_compute_close(&self->compute);
    free(self->cube);
    hb_team_close(&self->team);
    hb_demuxer_pool_close(&self->demuxers);
    hb_title_close(&self->title);
    hb_job_close(&self->job);
}
