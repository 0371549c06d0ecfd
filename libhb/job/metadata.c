#include "libhb/job/metadata.h"

#include "libhb/job/json.h"

#include <string.h>

enum {
    FFMPEG,
    HANDBRAKE
};

/* Any other key is the same on both sides. */
static const char *const keys[][2] = {
    { "title", "Name" },
    { "artist", "Artist" },
    { "album_artist", "AlbumArtist" },
    { "album", "Album" },
    { "composer", "Composer" },
    { "comment", "Comment" },
    { "description", "Description" },
    { "synopsis", "LongDescription" },
    { "genre", "Genre" },
    { "date", "ReleaseDate" },
    { "copyright", "Copyright" },
    { "creation_time", "CreationTime" },
    { "location", "Location" },
};

static const char *translate(const char *key, int into)
{
    for (size_t i = 0; i < HB_COUNT(keys); i++) {
        if (strcmp(keys[i][!into], key) == 0)
            return keys[i][into];
    }
    return key;
}

void hb_metadata_read(const hb_fields_t *fields, AVDictionary **metadata)
{
    for (void *at = json_object_iter(fields->object); at; at = json_object_iter_next(fields->object, at)) {
        const char *key = json_object_iter_key(at), *text = hb_field_text(fields, key, NULL);
        if (text && av_dict_set(metadata, translate(key, FFMPEG), text, 0) < 0)
            hb_fields_out_of_memory(fields);
    }
}

json_t *hb_metadata_json(const AVDictionary *metadata)
{
    json_t *object = json_object();
    for (const AVDictionaryEntry *tag = NULL; (tag = av_dict_get(metadata, "", tag, AV_DICT_IGNORE_SUFFIX));)
        object = hb_json_with(object, translate(tag->key, HANDBRAKE), hb_json_label(tag->value, strlen(tag->value)));
    return object;
}
