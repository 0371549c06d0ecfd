#include "libhb/engine/subtitle/plan.h"

#include "libhb/base/log.h"
#include "libhb/job/video_copy.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/bprint.h>

static bool is_bitmap(enum AVCodecID codec)
{
    const AVCodecDescriptor *about = avcodec_descriptor_get(codec);
    return about && (about->props & AV_CODEC_PROP_BITMAP_SUB);
}

/* MP4's own timed text is converted too, since its samples have to be cut and joined. */
static bool container_takes(hb_mux_t mux, enum AVCodecID codec)
{
    if (mux == HB_MUX_WEBM)
        return false;
    return codec == AV_CODEC_ID_DVD_SUBTITLE ||
           (mux == HB_MUX_MKV && (codec == AV_CODEC_ID_SUBRIP || codec == AV_CODEC_ID_ASS ||
                                  codec == AV_CODEC_ID_HDMV_PGS_SUBTITLE || codec == AV_CODEC_ID_DVB_SUBTITLE));
}

static bool asks_to_burn(const hb_job_t *job)
{
    for (int i = 0; i < job->subtitle_count; i++) {
        if (job->subtitles[i].burn)
            return true;
    }
    return false;
}

static hb_subtitle_fate_t choose_fate(const hb_subtitles_t *subtitles, const hb_subtitle_track_t *track)
{
    const hb_job_t *job = subtitles->context->job;
    const enum AVCodecID codec = hb_subtitle_codec(track);
    if (!track->choice->burn && container_takes(job->mux, codec))
        return HB_SUBTITLE_COPIED;
    if (!avcodec_find_decoder(codec))
        return HB_SUBTITLE_LEFT_OUT;
    if (track->choice->burn)
        return HB_SUBTITLE_BURNED;
    if (!is_bitmap(codec))
        return HB_SUBTITLE_CONVERTED;
    return subtitles->burned || asks_to_burn(job) || hb_copies_video(job) ? HB_SUBTITLE_LEFT_OUT : HB_SUBTITLE_BURNED;
}

/* In a track that is marked as forced, every cue is. */
static bool wants_some_cues(const hb_subtitle_track_t *track)
{
    return track->choice->forced_only && !(track->source.disposition & AV_DISPOSITION_FORCED);
}

hb_status_t hb_subtitle_plan(hb_subtitles_t *subtitles, hb_subtitle_track_t *track, hb_error_t *error)
{
    const enum AVCodecID codec = hb_subtitle_codec(track);
    track->fate = choose_fate(subtitles, track);
    if (track->choice->burn && track->fate != HB_SUBTITLE_BURNED)
        return hb_fail(error, HB_ERR_INVALID, "cannot burn in subtitle %s: there is no decoder for %s", track->label,
                       avcodec_get_name(codec));
    if (track->fate == HB_SUBTITLE_BURNED)
        subtitles->burned = track;

    bool is_script = codec == AV_CODEC_ID_ASS && track->source.codec->extradata_size > 0;
    if (track->fate == HB_SUBTITLE_COPIED || (track->fate == HB_SUBTITLE_BURNED && is_script))
        track->form = HB_CUE_PACKET;
    else
        track->form = is_bitmap(codec) ? HB_CUE_BITMAP : HB_CUE_PLAIN;
    track->drops_unforced =
        wants_some_cues(track) && (codec == AV_CODEC_ID_HDMV_PGS_SUBTITLE || codec == AV_CODEC_ID_DVD_SUBTITLE);
    return HB_OK;
}

static bool are_alike(const hb_subtitle_track_t *a, const hb_subtitle_track_t *b)
{
    return a->fate == b->fate && hb_subtitle_codec(a) == hb_subtitle_codec(b) &&
           wants_some_cues(a) == wants_some_cues(b);
}

static void log_fate(const hb_subtitle_track_t *track, const char *labels, const hb_job_t *job)
{
    const hb_mux_t mux = job->mux;
    const enum AVCodecID codec = hb_subtitle_codec(track);
    const char *name = avcodec_get_name(codec), *container = hb_mux_title(mux);
    const char *hint = container_takes(HB_MUX_MKV, codec) ? " (MKV can)" : "";
    const char *forced = track->drops_unforced    ? ", forced cues only"
                         : wants_some_cues(track) ? ", whole, since it does not mark cues as forced"
                                                  : "";
    if (track->fate == HB_SUBTITLE_COPIED ||
        (track->fate == HB_SUBTITLE_CONVERTED && codec == hb_subtitle_text_codec(mux)))
        hb_log(HB_LOG_INFO, "Subtitles: %s kept as %s%s", labels, name, forced);
    else if (track->fate == HB_SUBTITLE_CONVERTED)
        hb_log(HB_LOG_INFO, "Subtitles: %s converted from %s to %s%s", labels, name,
               avcodec_get_name(hb_subtitle_text_codec(mux)), forced);
    else if (track->choice->burn)
        hb_log(HB_LOG_INFO, "Subtitles: %s burned in%s", labels, forced);
    else if (track->fate == HB_SUBTITLE_BURNED)
        hb_log(HB_LOG_WARNING, "subtitle %s burned in%s: %s cannot hold %s%s", labels, forced, container, name, hint);
    else if (avcodec_find_decoder(codec))
        hb_log(HB_LOG_WARNING, "subtitle %s left out: %s cannot hold %s%s, and %s", labels, container, name, hint,
               hb_copies_video(job) ? "nothing can be burned into copied video" : "only one track can be burned in");
    else
        hb_log(HB_LOG_WARNING, "subtitle %s left out: there is no decoder for %s", labels, name);
}

void hb_subtitles_log_plan(const hb_subtitles_t *subtitles)
{
    const hb_subtitle_track_t *tracks = subtitles->tracks;
    for (int first = 0, next; first < subtitles->count; first = next) {
        AVBPrint labels;
        av_bprint_init(&labels, 0, AV_BPRINT_SIZE_AUTOMATIC);
        for (next = first; next < subtitles->count && are_alike(&tracks[first], &tracks[next]); next++)
            av_bprintf(&labels, "%s%s", next > first ? ", " : "", tracks[next].label);
        log_fate(&tracks[first], labels.str, subtitles->context->job);
    }
}
