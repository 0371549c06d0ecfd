#include "libhb/engine/scan/tracks.h"

#include "libhb/base/error.h"
#include "libhb/base/text.h"

#include <stdlib.h>
#include <string.h>

bool hb_stream_is_film(const AVStream *stream)
{
    /* libavformat shows any text file as a film of a terminal. */
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && stream->codecpar->codec_id != AV_CODEC_ID_ANSI &&
           !(stream->disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS));
}

/* The one marked as the default, and then the largest. */
static int64_t film_rank(const AVStream *stream)
{
    int64_t area = (int64_t)stream->codecpar->width * stream->codecpar->height;
    return stream->disposition & AV_DISPOSITION_DEFAULT ? area + INT32_MAX : area;
}

/* A transport stream may announce sound that it never carries. */
static bool is_sound(const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    return codec->codec_type == AVMEDIA_TYPE_AUDIO && codec->ch_layout.nb_channels > 0 && codec->sample_rate > 0;
}

hb_status_t hb_describe_track(const AVStream *stream, hb_track_t *track, hb_error_t *error)
{
    *track = (hb_track_t){ .stream_index = stream->index,
                           .time_base = stream->time_base,
                           .language = "und",
                           .disposition = stream->disposition };

    const AVDictionaryEntry *language = av_dict_get(stream->metadata, "language", NULL, 0);
    if (language && strspn(language->value, "abcdefghijklmnopqrstuvwxyz") == 3)
        memcpy(track->language, language->value, 3);

    const AVDictionaryEntry *name = av_dict_get(stream->metadata, "title", NULL, 0);
    track->name = name ? hb_utf8_mend(strdup(name->value)) : NULL;
    track->codec = avcodec_parameters_alloc();
    if ((name && !track->name) || !track->codec || avcodec_parameters_copy(track->codec, stream->codecpar) < 0)
        return hb_fail_memory(error);
    return HB_OK;
}

hb_status_t hb_list_tracks(const AVFormatContext *format, hb_title_t *title, hb_error_t *error)
{
    title->audio = calloc(format->nb_streams + 1, sizeof *title->audio);
    if (!title->audio)
        return hb_fail_memory(error);

    const AVStream *film = NULL;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVStream *stream = format->streams[i];
        if (hb_stream_is_film(stream) && (!film || film_rank(stream) > film_rank(film)))
            film = stream;
        else if (is_sound(stream))
            HB_TRY(hb_describe_track(stream, &title->audio[title->audio_count++], error));
        else if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            title->has_lost_part |=
                !(format->iformat->flags & AVFMT_TS_DISCONT) && !(format->ctx_flags & AVFMTCTX_NOHEADER);
    }
    if (!film && title->audio_count > 0)
        return hb_fail(error, HB_ERR_INVALID, "%s has sound but no video", title->path);
    if (!film)
        return hb_fail(error, HB_ERR_INVALID, "%s is not a video file", title->path);
    return hb_describe_track(film, &title->video.track, error);
}
