#include "libhb/job/title.h"

#include "libhb/base/path.h"
#include "libhb/job/json.h"
#include "libhb/job/metadata.h"
#include "libhb/job/track_json.h"

#include <libavutil/avutil.h>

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

double hb_title_seconds(const hb_title_t *title)
{
    return (double)title->duration_us / AV_TIME_BASE;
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

/* HandBrake counts a frame's length on this clock, and some front-ends take the numerator for granted. */
static json_t *frame_rate_json(AVRational rate)
{
    const int clock = 27000000;
    const int64_t length = rate.num > 0 ? av_rescale(clock, rate.den, rate.num) : 0;
    return hb_json_ratio(length > 0 && length <= INT32_MAX ? (AVRational){ clock, (int)length } : rate);
}

static json_t *chapter_name_json(const hb_title_t *title, int index)
{
    if (index >= title->chapter_count)
        return json_string("");
    const char *name = title->chapters[index].name;
    return name ? hb_json_label(name, strlen(name)) : json_sprintf("Chapter %d", index + 1);
}

/* As in HandBrake, a source without chapters is one chapter. */
static json_t *chapters_json(const hb_title_t *title)
{
    json_t *list = json_array();
    for (int i = 0; i < HB_MAX(title->chapter_count, 1); i++) {
        hb_chapter_t chapter = i < title->chapter_count ? title->chapters[i] : (hb_chapter_t){ 0 };
        int64_t end_us = i + 1 < title->chapter_count ? title->chapters[i + 1].start_us : title->duration_us;
        json_t *entry = hb_json_with(json_object(), "Duration", duration_json(HB_MAX(end_us - chapter.start_us, 0)));
        list = hb_json_append(list, hb_json_with(entry, "Name", chapter_name_json(title, i)));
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
    root = hb_json_with(root, "FrameRate", frame_rate_json(video->frame_rate));
    root = hb_json_with(root, "Crop", crop_json(video->auto_crop));
    root = hb_json_with(root, "LooseCrop", crop_json(video->loose_crop));
    root = hb_json_with(root, "Color", color_json(video));
    root = hb_json_with(root, "InterlaceDetected", json_boolean(is_interlaced));
    root = hb_json_with(root, "AudioList", hb_audio_tracks_json(title));
    root = hb_json_with(root, "SubtitleList", hb_subtitle_tracks_json(title));
    root = hb_json_with(root, "ChapterList", chapters_json(title));
    return hb_json_dump(hb_json_with(root, "Metadata", hb_metadata_json(title->metadata)));
}
