#include "libhb/engine/scan/subtitles.h"

#include "libhb/base/error.h"
#include "libhb/engine/scan/tracks.h"

#include <stdlib.h>
#include <string.h>

/* An MP4's chapter names are a track too, which libavformat has already turned into chapters. */
static bool is_attachment(const AVFormatContext *format, const AVStream *stream, const hb_title_t *title)
{
    const enum AVMediaType type = stream->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_DATA)
        return !(format->nb_chapters > 0 && stream->codecpar->codec_id == AV_CODEC_ID_BIN_DATA &&
                 stream->discard == AVDISCARD_ALL);
    return type == AVMEDIA_TYPE_ATTACHMENT ||
           (type == AVMEDIA_TYPE_VIDEO && stream->index != title->video.track.stream_index);
}

static hb_status_t describe_attachment(const AVStream *stream, hb_track_t *track, hb_error_t *error)
{
    static const char *const keys[] = { "filename", "mimetype" };
    HB_TRY(hb_describe_track(stream, track, error));
    for (size_t i = 0; i < HB_COUNT(keys); i++) {
        const AVDictionaryEntry *tag = av_dict_get(stream->metadata, keys[i], NULL, 0);
        if (tag && av_dict_set(&track->tags, keys[i], tag->value, 0) < 0)
            return hb_fail_memory(error);
    }
    return HB_OK;
}

static hb_status_t describe_captions(const hb_track_t *video, hb_track_t *track, hb_error_t *error)
{
    *track = (hb_track_t){
        .stream_index = video->stream_index,
        .codec = avcodec_parameters_alloc(),
        .time_base = video->time_base,
        .disposition = AV_DISPOSITION_CAPTIONS,
    };
    if (!track->codec)
        return hb_fail_memory(error);
    memcpy(track->language, video->language, sizeof track->language);
    track->codec->codec_type = AVMEDIA_TYPE_SUBTITLE;
    track->codec->codec_id = AV_CODEC_ID_EIA_608;
    return HB_OK;
}

hb_status_t hb_list_subtitles(const AVFormatContext *format, const AVFrame *first_frame, hb_title_t *title,
                              hb_error_t *error)
{
    title->subtitles = calloc(format->nb_streams + 1, sizeof *title->subtitles);
    title->attachments = calloc(format->nb_streams, sizeof *title->attachments);
    if (!title->subtitles || !title->attachments)
        return hb_fail_memory(error);
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVStream *stream = format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
            HB_TRY(hb_describe_track(stream, &title->subtitles[title->subtitle_count++], error));
        else if (is_attachment(format, stream, title))
            HB_TRY(describe_attachment(stream, &title->attachments[title->attachment_count++], error));
    }
    if (av_frame_get_side_data(first_frame, AV_FRAME_DATA_A53_CC))
        return describe_captions(&title->video.track, &title->subtitles[title->subtitle_count++], error);
    return HB_OK;
}
