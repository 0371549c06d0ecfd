#include "libhb/engine/summary.h"

#include "libhb/base/byte_size.h"
#include "libhb/base/log.h"
#include "libhb/engine/copy/plan.h"
#include "libhb/job/filter/spec.h"

#include <libavutil/bprint.h>
#include <libavutil/pixdesc.h>

#include <inttypes.h>

static void log_line(AVBPrint *line)
{
    hb_log(HB_LOG_INFO, "%s", line->str);
    av_bprint_finalize(line, NULL);
}

static void add_size(AVBPrint *line, int width, int height, AVRational sar)
{
    int shown_width = (int)av_rescale(width, sar.num, sar.den);
    av_bprintf(line, "%dx%d", width, height);
    if (shown_width != width)
        av_bprintf(line, " (shown as %dx%d)", shown_width, height);
}

static void log_source(const hb_title_t *title)
{
    const hb_title_video_t *video = &title->video;
    int64_t tenths = av_rescale(title->duration_us, 10, AV_TIME_BASE);

    AVBPrint line;
    av_bprint_init(&line, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&line, "Source: %s, %s %s, ", title->path, avcodec_get_name(video->track.codec->codec_id),
               av_get_pix_fmt_name(video->pixel_format));
    add_size(&line, video->width, video->height, video->sar);
    av_bprintf(&line, ", %s%.5g fps, %" PRId64 ":%02d:%04.1f", video->constant_rate ? "" : "about ",
               av_q2d(video->frame_rate), tenths / 36000, (int)(tenths / 600 % 60), (double)(tenths % 600) / 10);
    log_line(&line);

    if (video->color_guessed)
        hb_log(HB_LOG_INFO, "Colour: the source is not fully tagged; assuming primaries %s, transfer %s, matrix %s",
               av_color_primaries_name(video->color.primaries), av_color_transfer_name(video->color.transfer),
               av_color_space_name(video->color.matrix));
}

static void log_video(const hb_context_t *context)
{
    const hb_job_picture_t *picture = &context->job->picture;
    const hb_job_video_t *video = &context->job->video;
    const hb_orientation_t turn = context->title->video.orientation;
    const hb_crop_t crop = picture->crop;

    AVBPrint line;
    av_bprint_init(&line, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&line, "Video: ");
    add_size(&line, context->video.width, context->video.height, picture->sar);
    if (turn.transpose || turn.flip_x || turn.flip_y)
        av_bprintf(&line, ", turned upright");
    /* Scripts read the crop in this form, which is HandBrake's. */
    av_bprintf(&line, ", crop (%d/%d/%d/%d): %dx%d kept", crop.top, crop.bottom, crop.left, crop.right,
               context->source.width - crop.left - crop.right, context->source.height - crop.top - crop.bottom);
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++)
        if (hb_filter_is_on(*spec, &picture->filters))
            av_bprintf(&line, ", %s", (*spec)->name);
    if (context->timeline.mode != HB_RATE_VARIABLE)
        av_bprintf(&line, ", %s%.5g fps", context->timeline.mode == HB_RATE_PEAK ? "at most " : "",
                   av_q2d(context->timeline.peak_rate));
    av_bprintf(&line, ", %s %s, %d bits, ", video->encoder->name, video->preset, video->encoder->depth);
    if (video->target_bytes > 0)
        av_bprintf(&line, "to fit %s", hb_byte_size_text(video->target_bytes).text);
    else if (video->bitrate_kbps > 0)
        av_bprintf(&line, "%d kbit/s%s", video->bitrate_kbps, hb_is_two_pass(context->job) ? " in two passes" : "");
    else if (video->quality == 0 && video->encoder->family->library == HB_VIDEO_X264)
        av_bprintf(&line, "lossless");
    else
        av_bprintf(&line, "%s %g", video->encoder->family->quality_name, video->quality);
    log_line(&line);
}

void hb_log_plan(const hb_context_t *context)
{
    log_source(context->title);
    if (context->copy) {
        hb_log(HB_LOG_INFO, "Video: copied as %s", avcodec_get_name(context->title->video.track.codec->codec_id));
        hb_copy_plan_log(context);
    } else {
        log_video(context);
    }
}

void hb_log_result(const hb_context_t *context, double seconds)
{
    int64_t frames = context->tally.frames;
    hb_log(HB_LOG_INFO, "Wrote %s: %" PRId64 " frame%s in %.1f s (%.1f fps), %s%s", context->job->destination, frames,
           frames == 1 ? "" : "s", seconds, (double)frames / seconds, context->copy ? "copied" : "filtered on ",
           context->copy ? "" : hb_compute_describe(context->compute));
}

void hb_log_joined(const hb_context_t *context, double seconds)
{
    const int64_t frames = context->tally.frames;
    hb_log(HB_LOG_INFO, "Wrote %s: %" PRId64 " frame%s, joined in %.1f s", context->job->destination, frames,
           frames == 1 ? "" : "s", seconds);
}
