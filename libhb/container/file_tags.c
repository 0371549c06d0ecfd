#include "libhb/container/file_tags.h"

#include "libhb/base/ffmpeg.h"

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

static int add_chapters(AVFormatContext *format, const hb_muxer_params_t *params)
{
    format->chapters = av_calloc(params->chapter_count, sizeof(AVChapter *));
    if (!format->chapters)
        return AVERROR(ENOMEM);

    for (int i = 0; i < params->chapter_count; i++) {
        AVChapter *chapter = av_mallocz(sizeof *chapter);
        if (!chapter)
            return AVERROR(ENOMEM);
        format->chapters[format->nb_chapters++] = chapter;
        chapter->id = i + 1;
        chapter->time_base = AV_TIME_BASE_Q;
        chapter->start = params->chapters[i].start_us;
        chapter->end = HB_MAX(chapter->start,
                              i + 1 < params->chapter_count ? params->chapters[i + 1].start_us : params->length_us);

        int code = av_dict_set(&chapter->metadata, "title", params->chapters[i].name, 0);
        if (code < 0)
            return code;
    }
    return 0;
}

int hb_tag_file(AVFormatContext *format, const hb_muxer_params_t *params)
{
    int code = av_dict_copy(&format->metadata, params->job->metadata, 0);
    if (code >= 0)
        code = tag_video(format->streams[0], params->video);
    return code >= 0 && params->chapter_count > 0 ? add_chapters(format, params) : code;
}
