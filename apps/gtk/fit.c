#include "apps/gtk/fit.h"

#include <handbrake/constants.h>
#include <handbrake/job.h>

#include <string.h>

#define CROP_CUSTOM 3

static const struct {
    const char *list, *entry;
} audio_lists[] = {
    { "DownshiftAudioEncoders", "AudioEncoder" },
    { "DownshiftAudioBitrates", "AudioBitrate" },
    { "DownshiftAudioMixdowns", "AudioMixdown" },
    { "DownshiftAudioSamplerates", "AudioSamplerate" },
    { "DownshiftAudioGains", "AudioTrackGainSlider" },
    { "DownshiftAudioQualities", "AudioTrackQuality" },
    { "DownshiftAudioCompressions", "AudioCompressionLevel" },
    { "DownshiftAudioDRCs", "AudioTrackDRCSlider" },
    { "DownshiftAudioNormalizeMix", "AudioNormalizeMixLevel" },
    { "DownshiftAudioDithers", "AudioDitherMethod" },
};

static int int_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

/* As in libhb, a list that is already there wins over AudioList. */
static json_t *audio_value(const json_t *settings, size_t kind, size_t output)
{
    json_t *list = json_object_get(settings, audio_lists[kind].list);
    json_t *value = json_is_array(list) ? json_array_get(list, output) : list;
    if (value && !json_is_null(value))
        return value;
    const json_t *entry = json_array_get(json_object_get(settings, "AudioList"), output);
    value = json_object_get(entry, audio_lists[kind].entry);
    const gboolean is_idle = g_str_equal(audio_lists[kind].entry, "AudioTrackQuality") &&
                             !json_is_true(json_object_get(entry, "AudioTrackQualityEnable"));
    return value && !is_idle ? value : json_null();
}

void ds_fit_audio(json_t *settings)
{
    const json_t *tracks = json_object_get(settings, "DownshiftAudioTracks");
    if (!json_is_integer(json_array_get(tracks, 0)))
        return;
    const size_t outputs = MAX(json_array_size(json_object_get(settings, "AudioList")), 1);
    const size_t later_outputs = json_is_false(json_object_get(settings, "AudioSecondaryEncoderMode")) ? outputs : 1;

    json_t *numbers = json_array(), *lists = json_object();
    for (size_t track = 0; track < json_array_size(tracks); track++) {
        for (size_t output = 0; output < (track == 0 ? outputs : later_outputs); output++) {
            json_array_append(numbers, json_array_get(tracks, track));
            for (size_t kind = 0; kind < G_N_ELEMENTS(audio_lists); kind++) {
                if (json_array_size(numbers) == 1)
                    json_object_set_new(lists, audio_lists[kind].list, json_array());
                json_array_append(json_object_get(lists, audio_lists[kind].list), audio_value(settings, kind, output));
            }
        }
    }
    json_object_set_new(settings, "DownshiftAudioTracks", numbers);
    json_object_update_new(settings, lists);
}

const json_t *ds_find_filter(const json_t *job, int id)
{
    const json_t *list = json_object_get(json_object_get(job, "Filters"), "FilterList");
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (int_at(json_array_get(list, i), "ID") == id)
            return json_object_get(json_array_get(list, i), "Settings");
    }
    return NULL;
}

gboolean ds_fit_limit(json_t *settings, const json_t *job)
{
    const int width = int_at(settings, "PictureWidth"), height = int_at(settings, "PictureHeight");
    const json_t *size = ds_find_filter(job, HB_FILTER_CROP_SCALE), *pixel = json_object_get(job, "PAR");
    const gboolean is_upright =
        (double)int_at(size, "width") * int_at(pixel, "Num") < (double)int_at(size, "height") * int_at(pixel, "Den");
    /* Bars are there to fill the limit as it stands. */
    const char *bars = json_string_value(json_object_get(settings, "PicturePadMode"));
    if (!is_upright || height <= 0 || width <= height || ds_find_filter(job, HB_FILTER_PAD) ||
        (bars && !g_str_equal(bars, "none")))
        return FALSE;
    json_object_update_new(settings, json_pack("{si si}", "PictureWidth", height, "PictureHeight", width));
    return TRUE;
}

static gboolean has_square_pixels(const json_t *object)
{
    const json_t *pixel = json_object_get(object, "PAR");
    return int_at(pixel, "Num") == int_at(pixel, "Den");
}

gboolean ds_fit_pixels(json_t *settings, const json_t *job, const json_t *geometry)
{
    const char *mode = json_string_value(json_object_get(settings, "PicturePAR"));
    if (g_strcmp0(mode, "custom") == 0 || !has_square_pixels(geometry) || has_square_pixels(job))
        return FALSE;
    json_object_set_new(settings, "PicturePAR", json_string("off"));
    return TRUE;
}

/* Of text such as "angle=90:hflip=1". */
static int rotation_part(const char *rotation, const char *name)
{
    const char *part = rotation ? strstr(rotation, name) : NULL;
    return part ? (int)g_ascii_strtoll(part + strlen(name), NULL, 10) : 0;
}

static int quarter_turns(const char *rotation)
{
    return rotation_part(rotation, "angle=") / 90 & 3;
}

static const char *rotation_of(const json_t *settings)
{
    return json_string_value(json_object_get(settings, "PictureRotate"));
}

gboolean ds_fit_without_enlarging(json_t *settings, const json_t *job, const json_t *geometry)
{
    const json_t *size = ds_find_filter(job, HB_FILTER_CROP_SCALE);
    const gboolean is_on_its_side = quarter_turns(rotation_of(settings)) % 2;
    const int width =
        int_at(geometry, is_on_its_side ? "Height" : "Width") - int_at(size, "crop-left") - int_at(size, "crop-right");
    const int height =
        int_at(geometry, is_on_its_side ? "Width" : "Height") - int_at(size, "crop-top") - int_at(size, "crop-bottom");
    if (int_at(settings, "PictureForceWidth") <= width && int_at(settings, "PictureForceHeight") <= height)
        return FALSE;
    json_object_update_new(settings, json_pack("{si si}", "PictureForceWidth", 0, "PictureForceHeight", 0));
    return TRUE;
}

/* Where a side of the source ends up, counting clockwise from the top. The mirror comes before the turn. */
static int place_of(int side, const char *rotation)
{
    return ((rotation_part(rotation, "hflip=") ? 4 - side : side) + quarter_turns(rotation)) % 4;
}

void ds_fit_crop(json_t *settings, const char *before)
{
    static const char *const keys[] = { "PictureTopCrop", "PictureRightCrop", "PictureBottomCrop", "PictureLeftCrop" };
    if (int_at(settings, "PictureCropMode") != CROP_CUSTOM)
        return;
    json_t *turned = json_object();
    for (int side = 0; side < 4; side++)
        json_object_set_new(turned, keys[place_of(side, rotation_of(settings))],
                            json_integer(int_at(settings, keys[place_of(side, before)])));
    json_object_update_new(settings, turned);
}

gboolean ds_copies_video(const json_t *settings)
{
    const char *encoder = json_string_value(json_object_get(settings, "VideoEncoder"));
    return encoder && g_ascii_strcasecmp(encoder, "copy") == 0;
}

void ds_fit_copy(json_t *settings)
{
    if (!ds_copies_video(settings))
        return;
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (settings, next, key, value) {
        if (hb_preset_key_needs_encoder(key))
            json_object_del(settings, key);
    }
}
