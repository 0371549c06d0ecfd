#include "libhb/job/title.h"

#include "libhb/base/path.h"
#include "libhb/job/json.h"
#include "libhb/job/language.h"
#include "libhb/job/metadata.h"

#include <libavcodec/codec_desc.h>
#include <libavformat/avformat.h>
#include <libavutil/channel_layout.h>

#include <stdlib.h>
#include <string.h>

/* HandBrake's "Type" of a title that is a plain file. */
enum {
    TITLE_TYPE_FILE = 3
};

hb_title_t *hb_title_ref(const hb_title_t *title)
{
    /* The count is the one member that changes in a title that is otherwise constant. */
    union {
        const hb_title_t *shared;
        hb_title_t *owned;
    } handle = { .shared = title };
    atomic_fetch_add(&handle.owned->references, 1);
    return handle.owned;
}

static void clear_track(hb_track_t *track)
{
    avcodec_parameters_free(&track->codec);
    free(track->name);
    av_dict_free(&track->tags);
}

static void free_tracks(hb_track_t *tracks, int count)
{
    for (int i = 0; i < count; i++)
        clear_track(&tracks[i]);
    free(tracks);
}

void hb_title_close(hb_title_t **title)
{
    hb_title_t *self = *title;
    *title = NULL;
    if (!self || atomic_fetch_sub(&self->references, 1) > 1)
        return;
    clear_track(&self->video.track);
    free_tracks(self->audio, self->audio_count);
    free_tracks(self->subtitles, self->subtitle_count);
    free_tracks(self->attachments, self->attachment_count);
    for (int i = 0; i < self->chapter_count; i++)
        free(self->chapters[i].name);
    free(self->chapters);
    av_dict_free(&self->metadata);
    free(self->path);
    free(self);
}

static json_t *crop_json(hb_crop_t crop)
{
    return json_pack("[iiii]", crop.top, crop.bottom, crop.left, crop.right);
}

static json_t *duration_json(int64_t duration_us)
{
    json_int_t ticks = hb_ticks_from_us(duration_us), seconds = ticks / HB_TICKS_PER_SECOND;
    return json_pack("{sI sI sI sI}", "Hours", seconds / 3600, "Minutes", seconds / 60 % 60, "Seconds", seconds % 60,
                     "Ticks", ticks);
}

static json_t *stem_json(const char *path)
{
    const char *name = hb_path_name(path);
    const char *dot = strrchr(name, '.');
    return hb_json_label(name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

static json_t *color_json(const hb_title_video_t *video)
{
    const hb_colorimetry_t *color = &video->color;
    return json_pack("{si si si si si si}", "Format", video->pixel_format, "Primary", color->primaries, "Transfer",
                     color->transfer, "Matrix", color->matrix, "Range", color->range, "ChromaLocation",
                     color->chroma_location);
}

/* What audio and subtitle tracks have in common, added to `object`. */
static json_t *with_track(json_t *object, const hb_track_t *track, int number)
{
    const char *language = hb_language_name(track->language);
    object = hb_json_with(object, "TrackNumber", json_integer(number));
    object = hb_json_with(object, "LanguageCode", hb_json_label(track->language, strlen(track->language)));
    object = hb_json_with(object, "Language", hb_json_label(language, strlen(language)));
    object = hb_json_with(object, "Attributes",
                          json_pack("{sb sb sb}", "Default", track->disposition & AV_DISPOSITION_DEFAULT, "Forced",
                                    track->disposition & AV_DISPOSITION_FORCED, "Commentary",
                                    track->disposition & AV_DISPOSITION_COMMENT));
    return track->name ? hb_json_with(object, "Name", hb_json_label(track->name, strlen(track->name))) : object;
}

static json_t *audio_json(const AVCodecParameters *codec)
{
    char layout[128] = "";
    av_channel_layout_describe(&codec->ch_layout, layout, sizeof layout);
    return json_pack("{ss sI si si ss}", "CodecName", avcodec_get_name(codec->codec_id), "BitRate",
                     (json_int_t)codec->bit_rate, "SampleRate", codec->sample_rate, "ChannelCount",
                     codec->ch_layout.nb_channels, "ChannelLayoutName", layout);
}

static json_t *subtitle_json(const AVCodecParameters *codec)
{
    const AVCodecDescriptor *kind = avcodec_descriptor_get(codec->codec_id);
    return json_pack("{ss ss}", "SourceName", avcodec_get_name(codec->codec_id), "Format",
                     kind && kind->props & AV_CODEC_PROP_BITMAP_SUB ? "bitmap" : "text");
}

static json_t *tracks_json(const hb_track_t *tracks, int count, json_t *(*describe)(const AVCodecParameters *codec))
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        list = hb_json_append(list, with_track(describe(tracks[i].codec), &tracks[i], i + 1));
    return list;
}

/* As in HandBrake, a source without chapters is one chapter. */
static json_t *chapters_json(const hb_title_t *title)
{
    json_t *list = json_array();
    for (int i = 0; i < HB_MAX(title->chapter_count, 1); i++) {
        hb_chapter_t chapter = i < title->chapter_count ? title->chapters[i] : (hb_chapter_t){ 0 };
        int64_t end_us = i + 1 < title->chapter_count ? title->chapters[i + 1].start_us : title->duration_us;
        json_t *entry = hb_json_with(json_object(), "Duration", duration_json(HB_MAX(end_us - chapter.start_us, 0)));
        json_t *name =
            chapter.name ? hb_json_label(chapter.name, strlen(chapter.name)) : json_sprintf("Chapter %d", i + 1);
        list = hb_json_append(list, hb_json_with(entry, "Name", name));
    }
    return list;
}

char *hb_title_describe(const hb_title_t *title, bool is_interlaced)
{
    const hb_title_video_t *video = &title->video;
    json_t *geometry = json_pack("{si si}", "Width", video->width, "Height", video->height);

    json_t *root =
        json_pack("{si si si si ss ss}", "Index", 1, "Type", TITLE_TYPE_FILE, "Playlist", -1, "AngleCount", 1,
                  "Container", title->container, "VideoCodec", avcodec_get_name(video->track.codec->codec_id));
    root = hb_json_with(root, "Path", hb_json_path(title->path));
    root = hb_json_with(root, "Name", stem_json(title->path));
    root = hb_json_with(root, "Duration", duration_json(title->duration_us));
    root = hb_json_with(root, "Geometry", hb_json_with(geometry, "PAR", hb_json_ratio(video->sar)));
    root = hb_json_with(root, "FrameRate", hb_json_ratio(video->frame_rate));
    root = hb_json_with(root, "Crop", crop_json(video->auto_crop));
    root = hb_json_with(root, "LooseCrop", crop_json(video->loose_crop));
    root = hb_json_with(root, "Color", color_json(video));
    root = hb_json_with(root, "InterlaceDetected", json_boolean(is_interlaced));
    root = hb_json_with(root, "AudioList", tracks_json(title->audio, title->audio_count, audio_json));
    root = hb_json_with(root, "SubtitleList", tracks_json(title->subtitles, title->subtitle_count, subtitle_json));
    root = hb_json_with(root, "ChapterList", chapters_json(title));
    return hb_json_dump(hb_json_with(root, "Metadata", hb_metadata_json(title->metadata)));
}
