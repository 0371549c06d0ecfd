#include "libhb/engine/scan/tags.h"

#include "libhb/base/error.h"
#include "libhb/base/text.h"

#include <stdlib.h>
#include <string.h>

/* What is about the content rather than the old file, with the name that Apple's devices use where it differs. */
static const struct {
    const char *key, *alias;
} kept_tags[] = {
    { "title", "com.apple.quicktime.title" },
    { "artist", "com.apple.quicktime.artist" },
    { "album_artist", NULL },
    { "album", NULL },
    { "composer", NULL },
    { "comment", "com.apple.quicktime.comment" },
    { "description", "com.apple.quicktime.description" },
    { "synopsis", NULL },
    { "genre", NULL },
    { "date", "date_released" },
    { "copyright", NULL },
    { "show", NULL },
    { "season_number", NULL },
    { "episode_id", NULL },
    { "episode_sort", NULL },
    { "network", NULL },
    { "creation_time", "com.apple.quicktime.creationdate" },
    { "location", "com.apple.quicktime.location.ISO6709" },
};

static hb_status_t read_metadata(const AVFormatContext *format, hb_title_t *title, hb_error_t *error)
{
    for (size_t i = 0; i < HB_COUNT(kept_tags); i++) {
        const AVDictionaryEntry *tag = av_dict_get(format->metadata, kept_tags[i].key, NULL, 0);
        if (!tag && kept_tags[i].alias)
            tag = av_dict_get(format->metadata, kept_tags[i].alias, NULL, 0);
        if (tag && tag->value[0] && av_dict_set(&title->metadata, kept_tags[i].key, tag->value, 0) < 0)
            return hb_fail_memory(error);
    }
    return HB_OK;
}

static int compare_chapters(const void *a, const void *b)
{
    int64_t first = ((const hb_chapter_t *)a)->start_us, second = ((const hb_chapter_t *)b)->start_us;
    return (first > second) - (first < second);
}

static hb_status_t read_chapters(const AVFormatContext *format, hb_title_t *title, hb_error_t *error)
{
    title->chapters = calloc(format->nb_chapters + 1, sizeof *title->chapters);
    if (!title->chapters)
        return hb_fail_memory(error);

    for (unsigned i = 0; i < format->nb_chapters; i++) {
        const AVChapter *source = format->chapters[i];
        const AVDictionaryEntry *name = av_dict_get(source->metadata, "title", NULL, 0);
        int64_t start_us =
            av_sat_sub64(av_rescale_q(source->start, source->time_base, AV_TIME_BASE_Q), title->origin_us);

        hb_chapter_t *chapter = &title->chapters[title->chapter_count++];
        *chapter = (hb_chapter_t){ .start_us = HB_MAX(0, start_us) };
        chapter->name = name ? hb_utf8_mend(strdup(name->value)) : NULL;
        if (name && !chapter->name)
            return hb_fail_memory(error);
    }
    qsort(title->chapters, title->chapter_count, sizeof *title->chapters, compare_chapters);
    return HB_OK;
}

hb_status_t hb_read_tags(const AVFormatContext *format, hb_title_t *title, hb_error_t *error)
{
    HB_TRY(read_metadata(format, title, error));
    return read_chapters(format, title, error);
}
