#include "libhb/filter/output_format.h"

hb_status_t hb_picture_output_format(const hb_job_t *job, const hb_title_t *title, hb_video_format_t *format,
                                     hb_error_t *error)
{
    (void)error;
    /* Limited range and left-sited chroma are what every player gets right. */
    hb_colorimetry_t usual = title->video.color;
    usual.range = AVCOL_RANGE_MPEG;
    usual.chroma_location = AVCHROMA_LOC_LEFT;

    *format = (hb_video_format_t){
        .width = job->picture.width,
        .height = job->picture.height,
        .depth = job->video.depth,
        .sar = job->picture.sar,
        .color = hb_colorimetry_or(job->video.color, usual),
        .hdr = title->video.hdr,
    };
    return HB_OK;
}
