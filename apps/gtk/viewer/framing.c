#include "apps/gtk/viewer/framing.h"

#include <math.h>
#include <stdlib.h>

#define TICKS_PER_SECOND 90000

static int int_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static int64_t time_of_ticks(json_int_t ticks)
{
    return llround((double)ticks * DS_SECOND / TICKS_PER_SECOND);
}

static int64_t duration_of(const json_t *object)
{
    return time_of_ticks(json_integer_value(json_object_get(json_object_get(object, "Duration"), "Ticks")));
}

static int64_t time_of_frames(const json_t *title, json_int_t frames)
{
    const json_t *rate = json_object_get(title, "FrameRate");
    return llround((double)frames * DS_SECOND * int_at(rate, "Den") / MAX(int_at(rate, "Num"), 1));
}

static int64_t time_of_chapters(const json_t *title, json_int_t chapters)
{
    int64_t time = 0;
    for (json_int_t i = 0; i < chapters; i++)
        time += duration_of(json_array_get(json_object_get(title, "ChapterList"), (size_t)i));
    return time;
}

DsClock ds_framing_get_clock(DsDocument *document)
{
    const json_t *title = ds_document_get_title_json(document);
    return (DsClock){ duration_of(title), CLAMP(time_of_frames(title, 1), DS_SECOND / 1000, 10 * DS_SECOND) };
}

DsCrop ds_framing_get_crop(DsDocument *document)
{
    const json_t *geometry = json_object_get(ds_document_get_title_json(document), "Geometry");
    const json_t *crop = ds_document_get_filter(document, DS_FILTER_CROP_SCALE);
    const char *angle = json_string_value(json_object_get(ds_document_get_filter(document, DS_FILTER_ROTATE), "angle"));
    const bool is_on_its_side = angle && strtol(angle, NULL, 10) % 180 != 0;
    return (DsCrop){
        .source = { int_at(geometry, is_on_its_side ? "Height" : "Width"),
                    int_at(geometry, is_on_its_side ? "Width" : "Height") },
        .top = int_at(crop, "crop-top"),
        .bottom = int_at(crop, "crop-bottom"),
        .left = int_at(crop, "crop-left"),
        .right = int_at(crop, "crop-right"),
    };
}

void ds_framing_set_crop(DsDocument *document, DsCrop crop)
{
    ds_document_update(document, json_pack("{si si si si si}", "PictureCropMode", DS_FRAMING_CUSTOM, "PictureTopCrop",
                                           crop.top, "PictureBottomCrop", crop.bottom, "PictureLeftCrop", crop.left,
                                           "PictureRightCrop", crop.right));
}

DsSize ds_framing_get_output_size(DsDocument *document)
{
    const json_t *size = ds_document_get_filter(document, DS_FILTER_CROP_SCALE),
                 *pad = ds_document_get_filter(document, DS_FILTER_PAD);
    return (DsSize){ int_at(size, "width") + int_at(pad, "left") + int_at(pad, "right"),
                     int_at(size, "height") + int_at(pad, "top") + int_at(pad, "bottom") };
}

DsRange ds_framing_get_range(DsDocument *document)
{
    const json_t *title = ds_document_get_title_json(document);
    const json_t *range = json_object_get(json_object_get(ds_document_get_job(document), "Source"), "Range");
    const char *type = json_string_value(json_object_get(range, "Type"));
    const json_int_t start = json_integer_value(json_object_get(range, "Start"));
    const json_int_t end = json_integer_value(json_object_get(range, "End"));

    DsRange result = { time_of_ticks(start), time_of_ticks(end) };
    if (g_strcmp0(type, "frame") == 0)
        result = (DsRange){ time_of_frames(title, start - 1), time_of_frames(title, end) };
    else if (g_strcmp0(type, "chapter") == 0)
        result = (DsRange){ time_of_chapters(title, start - 1), time_of_chapters(title, end) };
    if (!end)
        result.end = DS_TIME_END;
    return result;
}

gboolean ds_framing_has_range_problem(DsDocument *document)
{
    static const char *const keys[] = { "DownshiftStartAt", "DownshiftStopAt", "DownshiftStartAtPreview",
                                        "DownshiftChapters", NULL };
    return g_strv_contains(keys, ds_document_get_problem_key(document));
}

static json_t *amount_json(int64_t time)
{
    return time > 0 ? json_pack("[sf]", "seconds", (double)time / DS_SECOND) : json_null();
}

void ds_framing_set_range(DsDocument *document, DsRange range)
{
    const int64_t length = range.end == DS_TIME_END ? 0 : range.end - range.start;
    ds_document_update(document,
                       json_pack("{so so sn sn}", "DownshiftStartAt", amount_json(range.start), "DownshiftStopAt",
                                 amount_json(length), "DownshiftStartAtPreview", "DownshiftChapters"));
}
