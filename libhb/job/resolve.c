/* Applies a preset to a title. */
#include "libhb/base/log.h"
#include "libhb/job/filter/frame.h"
#include "libhb/job/preset.h"
#include "libhb/job/video_copy.h"

#include <stdlib.h>
#include <string.h>

static hb_crop_t choose_crop(const hb_preset_t *preset, const hb_title_video_t *video)
{
    switch (preset->crop_mode) {
    case HB_CROP_AUTO:
        return video->auto_crop;
    case HB_CROP_CONSERVATIVE:
        return video->loose_crop;
    case HB_CROP_CUSTOM:
        return preset->crop;
    case HB_CROP_NONE:
        break;
    }
    return (hb_crop_t){ 0 };
}

static bool is_below_minimum(int side)
{
    return side > 0 && side < HB_MIN_SIDE;
}

/* HandBrake's rules surprise people in these ways. */
static void explain_geometry(const hb_dimensions_t *source, const hb_geometry_rules_t *rules,
                             const hb_dimensions_t *output)
{
    if (is_below_minimum(rules->width) || is_below_minimum(rules->height) || is_below_minimum(rules->max_width) ||
        is_below_minimum(rules->max_height))
        hb_log(HB_LOG_WARNING, "the output is %dx%d, as no side can be under %d pixels", output->width, output->height,
               HB_MIN_SIDE);
    if (rules->anamorphic == HB_PAR_STRICT && (rules->width || rules->height))
        hb_log(HB_LOG_WARNING, "strict anamorphic keeps the source's size; --loose-anamorphic takes a width or height");
    if (source->sar.num == source->sar.den && output->sar.num != output->sar.den && rules->anamorphic != HB_PAR_CUSTOM)
        hb_log(HB_LOG_WARNING, "the output is %dx%d with non-square pixels (%d:%d); --non-anamorphic keeps them square",
               output->width, output->height, output->sar.num, output->sar.den);
}

static hb_status_t resolve_picture(const hb_preset_t *preset, const hb_title_video_t *video, hb_job_picture_t *picture,
                                   hb_error_t *error)
{
    hb_dimensions_t source = { video->width, video->height, video->sar }, output;
    if (source.sar.num <= 0 || source.sar.den <= 0)
        source.sar = (AVRational){ 1, 1 };

    picture->crop = choose_crop(preset, video);
    if (hb_crop_check(picture->crop, source.width, source.height, error) != HB_OK)
        return hb_error_prefix(error, HB_ERR_INVALID, "PictureCropMode");
    HB_TRY(hb_geometry_fit(&source, picture->crop, &preset->geometry, &output, error));
    explain_geometry(&source, &preset->geometry, &output);
    picture->width = output.width;
    picture->height = output.height;
    picture->sar = output.sar;
    return hb_pad_fit(picture, error);
}

/* Completes the preset's own job. */
static hb_status_t resolve(hb_preset_t *preset, const hb_title_t *title, char **job_json, hb_error_t *error)
{
    hb_job_t *job = preset->job;
    const hb_title_video_t video = hb_video_turned(&title->video, &job->picture.filters.rotate);
    HB_TRY(hb_copies_video(job) ? hb_video_copy_check_preset(preset, title, error)
                                : resolve_picture(preset, &video, &job->picture, error));
    HB_TRY(hb_range_rules_apply(&preset->range, title, job, error));
    HB_TRY(hb_audio_rules_apply(&preset->audio, title, job, error));
    HB_TRY(hb_subtitle_rules_apply(&preset->subtitles, title, job, error));
    if (preset->keeps_color_range)
        job->video.color.range = title->video.color.range;
    if (preset->wanted_dynamic_hdr & title->video.dynamic_hdr)
        hb_log(HB_LOG_WARNING, "the source's %s metadata cannot be kept",
               hb_dynamic_hdr_name(preset->wanted_dynamic_hdr & title->video.dynamic_hdr));
    if (job->chapter_markers && job->chapter_name_count > title->chapter_count)
        hb_log(HB_LOG_WARNING, "there is a name for chapter %d, but the source has %d chapters",
               job->chapter_name_count, title->chapter_count);
    if (preset->keeps_metadata && av_dict_copy(&job->metadata, title->metadata, 0) < 0)
        return hb_fail_memory(error);
    job->source = strdup(title->path);
    *job_json = job->source ? hb_job_json(job) : NULL;
    return *job_json ? HB_OK : hb_fail_memory(error);
}

hb_status_t hb_job_resolve(const hb_title_t *title, const char *preset_json, char **job_json, hb_error_t *error)
{
    hb_preset_t preset;
    hb_status_t status = hb_preset_read(preset_json, &preset, error);
    if (status == HB_OK)
        status = resolve(&preset, title, job_json, error);
    hb_preset_clear(&preset);
    return status;
}
