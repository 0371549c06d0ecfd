#include "libhb/filter/output_format.h"

#include "libhb/base/log.h"
#include "libhb/filter/blur.h"
#include "libhb/filter/color/dolby_vision.h"
#include "libhb/filter/color/output.h"
#include "libhb/filter/pad.h"

static hb_interlace_t output_interlace(const hb_job_t *job, const hb_title_video_t *source)
{
    const hb_job_picture_t *picture = &job->picture;
    if (source->interlace == HB_PROGRESSIVE)
        return HB_PROGRESSIVE;

    const hb_crop_t crop = picture->crop;
    const char *obstacle = NULL;
    if (!job->video.encoder->family->codes_fields)
        obstacle = "only x264 encodes fields";
    else if (source->orientation.transpose)
        obstacle = "it is turned on its side";
    else if (picture->height != source->height - crop.top - crop.bottom)
        obstacle = "its height is scaled";
    else if (picture->height % 4 != 0 || hb_padded_height(picture) % 4 != 0)
        obstacle = "H.264 needs a height that is a multiple of 4 for that";
    if (obstacle) {
        hb_log(HB_LOG_WARNING, "the picture is not deinterlaced, and cannot stay marked as interlaced: %s", obstacle);
        return HB_PROGRESSIVE;
    }

    const hb_pad_settings_t *pad = &picture->filters.pad;
    const int top_bar = hb_pad_place(picture, source->interlace).y;
    if (pad->on && top_bar != pad->top)
        hb_log(HB_LOG_WARNING,
               "the top bar is %d rows high, not %d: an interlaced picture must start on a multiple of 4", top_bar,
               pad->top);

    const int stored_top_row = source->orientation.flip_y ? source->height - 1 - crop.top : crop.top;
    const bool top_first = (source->interlace == HB_TOP_FIELD_FIRST) == (stored_top_row % 2 == 0);
    return top_first ? HB_TOP_FIELD_FIRST : HB_BOTTOM_FIELD_FIRST;
}

hb_status_t hb_picture_output_format(const hb_job_t *job, const hb_title_video_t *source, const hb_field_plan_t *fields,
                                     hb_video_format_t *format, hb_error_t *error)
{
    HB_TRY(hb_dolby_vision_check_track(source, error));
    HB_TRY(hb_blur_check(&job->picture, source, error));

    *format = (hb_video_format_t){
        .width = hb_padded_width(&job->picture),
        .height = hb_padded_height(&job->picture),
        .depth = job->video.encoder->depth,
        .needs_planar = !job->video.encoder->family->takes_nv12,
        .sar = job->picture.sar,
        .interlace = fields->leaves_fields ? output_interlace(job, source) : HB_PROGRESSIVE,
    };
    return hb_choose_output_color(job, source, format, error);
}
