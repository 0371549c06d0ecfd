#include "libhb/engine/context.h"

#include "libhb/base/error.h"

#include <string.h>

static hb_colorimetry_t output_color(const hb_job_t *job, const hb_title_t *title)
{
    /* Limited range and left-sited chroma are what every player gets right. */
    hb_colorimetry_t usual = title->video.color;
    usual.range = AVCOL_RANGE_MPEG;
    usual.chroma_location = AVCHROMA_LOC_LEFT;
    return hb_colorimetry_or(job->video.color, usual);
}

hb_status_t hb_context_open(hb_context_t *self, const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    HB_TRY(hb_job_copy(job, &self->job, error));
    if (title && strcmp(title->path, job->source) == 0)
        self->title = hb_title_ref(title);
    else
        HB_TRY(hb_title_scan(job->source, 0, &self->title, error));
    HB_TRY(hb_job_check_against(job, self->title, error));

    self->timeline = hb_timeline_for(self->title, job->range);
    self->length_us = HB_MIN(self->timeline.range.end_us, self->title->duration_us) - self->timeline.range.start_us;
    self->video = (hb_video_format_t){
        .width = job->picture.width,
        .height = job->picture.height,
        .depth = job->video.depth,
        .sar = job->picture.sar,
        .color = output_color(job, self->title),
        .time_base = self->timeline.time_base,
        .frame_rate = self->title->video.frame_rate,
        .constant_rate = self->timeline.constant,
    };
    return HB_OK;
}

hb_status_t hb_context_start_compute(hb_context_t *self, hb_error_t *error)
{
    HB_TRY(hb_compute_open(&self->job->compute, &self->compute, error));
    hb_compute_expect(self->compute, av_rescale_q(self->length_us, AV_TIME_BASE_Q, av_inv_q(self->video.frame_rate)));
    return HB_OK;
}

void hb_context_close(hb_context_t *self)
{
    hb_compute_close(&self->compute);
    hb_title_close(&self->title);
    hb_job_close(&self->job);
}
