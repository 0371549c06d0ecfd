#include "libhb/container/file_tags.h"

#include "libhb/base/ffmpeg.h"

#include <stdio.h>

/* A first chapter that starts sooner than this may as well start at zero. */
#define MIN_LEAD_IN_US 100000

static int tag_video(AVStream *stream, const hb_video_format_t *video)
{
    const hb_hdr_t *hdr = &video->hdr;
    stream->avg_frame_rate = video->frame_rate;

    int code = 0;
    if (hdr->display.has_primaries || hdr->display.has_luminance)
        code = hb_av_add_stream_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, &hdr->display,
                                          sizeof hdr->display);
    if (code >= 0 && hdr->light.MaxCLL > 0)
        code = hb_av_add_stream_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &hdr->light, sizeof hdr->light);
    return code;
}

static int add_chapter(AVFormatContext *format, int64_t start_us, int64_t end_us, const char *name)
{
    AVChapter *chapter = av_mallocz(sizeof *chapter);
    if (!chapter)
        return AVERROR(ENOMEM);
    format->chapters[format->nb_chapters++] = chapter;
    chapter->id = format->nb_chapters;
    chapter->time_base = AV_TIME_BASE_Q;
    chapter->start = start_us;
    chapter->end = HB_MAX(start_us, end_us);
    return av_dict_set(&chapter->metadata, "title", name, 0);
}

/* MP4 keeps chapters as a track of names, which starts at zero and has no place for a chapter without one. */
int hb_tag_chapters(AVFormatContext *format, hb_mux_t mux, const hb_chapter_t *chapters, int count, int64_t length_us)
{
    while (count > 0 && chapters[count - 1].start_us >= length_us)
        count--;
    if (count == 0)
        return 0;
    const bool is_mp4 = mux == HB_MUX_MP4;
    format->chapters = av_calloc(count + 1, sizeof(AVChapter *));
    if (!format->chapters)
        return AVERROR(ENOMEM);

    int code =
        is_mp4 && chapters[0].start_us > MIN_LEAD_IN_US ? add_chapter(format, 0, chapters[0].start_us, "Start") : 0;
    for (int i = 0; i < count && code >= 0; i++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "Chapter %d", i + 1);
        code = add_chapter(format, chapters[i].start_us, i + 1 < count ? chapters[i + 1].start_us : length_us,
                           is_mp4 && !chapters[i].name ? numbered : chapters[i].name);
    }
    return code;
}

static int tag_copy(AVStream *stream, const AVStream *source)
{
    /* Without this, players pass over the transparency that VP8 and VP9 have beside their packets. */
    const AVDictionaryEntry *alpha = av_dict_get(source->metadata, "alpha_mode", NULL, 0);
    const int code = alpha ? av_dict_set(&stream->metadata, "alpha_mode", alpha->value, 0) : 0;
    return code < 0 ? code : hb_av_copy_stream_side_data(stream, source);
}

int hb_tag_file(AVFormatContext *format, const hb_muxer_params_t *params)
{
    int code = av_dict_copy(&format->metadata, params->job->metadata, 0);
    if (code >= 0 && params->copied_video)
        code = tag_copy(format->streams[0], params->copied_video);
    return code < 0 ? code : tag_video(format->streams[0], params->video);
}
