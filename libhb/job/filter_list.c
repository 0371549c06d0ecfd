#include "libhb/job/filter_list.h"

#include "libhb/job/json.h"
#include "libhb/job/unsharp_settings.h"
#include "libhb/job/video_settings.h"

#include <limits.h>

enum {
    FILTER_RATE = 7,
    FILTER_CROP_SCALE = 14,
    FILTER_UNSHARP = 16
};

static void read_rate(const hb_fields_t *settings, hb_job_t *job)
{
    hb_frame_rate_read(settings, "mode", "rate", &job->video);
}

static int read_side(const hb_fields_t *settings, const char *key)
{
    hb_field_require(settings, key);
    int side = hb_field_int(settings, key, 2, HB_MAX_SIDE, 2);
    if (side % 2)
        hb_field_reject(settings, key, "%d is odd, which 4:2:0 cannot hold; the nearest is %d", side, side + 1);
    return side;
}

static void read_crop_scale(const hb_fields_t *settings, hb_job_t *job)
{
    static const char *const keys[] = { "width", "height", "crop-top", "crop-bottom", "crop-left", "crop-right", NULL };
    hb_fields_allow_only(settings, keys);
    hb_job_picture_t *picture = &job->picture;
    picture->width = read_side(settings, "width");
    picture->height = read_side(settings, "height");
    picture->crop.top = hb_field_int(settings, "crop-top", 0, HB_MAX_SIDE, 0);
    picture->crop.bottom = hb_field_int(settings, "crop-bottom", 0, HB_MAX_SIDE, 0);
    picture->crop.left = hb_field_int(settings, "crop-left", 0, HB_MAX_SIDE, 0);
    picture->crop.right = hb_field_int(settings, "crop-right", 0, HB_MAX_SIDE, 0);
}

static void read_unsharp(const hb_fields_t *settings, hb_job_t *job)
{
    job->picture.sharpen = true;
    job->picture.unsharp = hb_unsharp_settings_read(settings);
}

/* By ID. One with no reader is refused by name. */
static const struct {
    const char *name;
    void (*read)(const hb_fields_t *settings, hb_job_t *job);
} filters_by_id[] = {
    [2] = { .name = "detelecine" },
    [3] = { .name = "comb-detect" },
    [4] = { .name = "decomb" },
    [5] = { .name = "deinterlace" },
    [6] = { .name = "bwdif" },
    [FILTER_RATE] = { .name = "frame rate", .read = read_rate },
    [8] = { .name = "deblock" },
    [9] = { .name = "hqdn3d" },
    [10] = { .name = "nlmeans" },
    [11] = { .name = "chroma-smooth" },
    [12] = { .name = "rotate" },
    [13] = { .name = "subtitle burn-in" },
    [FILTER_CROP_SCALE] = { .name = "crop and scale", .read = read_crop_scale },
    [15] = { .name = "lapsharp" },
    [FILTER_UNSHARP] = { .name = "unsharp", .read = read_unsharp },
    [17] = { .name = "grayscale" },
    [18] = { .name = "pad" },
    [19] = { .name = "colorspace" },
};

static int read_id(const hb_fields_t *entry)
{
    hb_field_require(entry, "ID");
    return hb_field_int(entry, "ID", 0, INT_MAX, 0);
}

/* HandBrake's releases number the filters differently, and only the ID of the one that crops tells them apart. */
static void check_numbering(const hb_fields_t *filters, int count)
{
    for (int i = 0; i < count; i++) {
        hb_fields_t entry = hb_field_item(filters, "FilterList", i);
        hb_fields_t settings = hb_field_object(&entry, "Settings");
        int id = read_id(&entry);
        if (hb_field_present(&settings, "crop-top") && id != FILTER_CROP_SCALE)
            hb_field_reject(&entry, "ID", "crop and scale is %d, not %d: only HandBrake 1.6's numbering is supported",
                            id, FILTER_CROP_SCALE);
    }
}

void hb_filter_list_read(const hb_fields_t *filters, hb_job_t *job)
{
    int count = hb_field_count(filters, "FilterList");
    check_numbering(filters, count);

    bool seen[HB_COUNT(filters_by_id)] = { false };
    for (int i = 0; i < count; i++) {
        hb_fields_t entry = hb_field_item(filters, "FilterList", i);
        hb_fields_t settings = hb_field_object(&entry, "Settings");
        int id = read_id(&entry);
        if (id >= (int)HB_COUNT(filters_by_id) || !filters_by_id[id].name) {
            hb_field_reject(&entry, "ID", "there is no filter %d", id);
        } else if (!filters_by_id[id].read) {
            hb_field_reject(&entry, "ID", "the %s filter is not supported", filters_by_id[id].name);
        } else if (seen[id]) {
            hb_field_reject(&entry, "ID", "the %s filter is listed twice", filters_by_id[id].name);
        } else {
            seen[id] = true;
            filters_by_id[id].read(&settings, job);
        }
    }
    if (!seen[FILTER_CROP_SCALE])
        hb_field_reject(filters, "FilterList", "crop and scale (ID %d) is required", FILTER_CROP_SCALE);
}

static json_t *with_filter(json_t *list, int id, json_t *settings)
{
    return hb_json_append(list, hb_json_with(json_pack("{si}", "ID", id), "Settings", settings));
}

static json_t *rate_json(const hb_job_video_t *video)
{
    json_t *settings = json_pack("{si}", "mode", video->rate_mode);
    if (!video->rate.num)
        return settings;
    return hb_json_with(settings, "rate", json_sprintf("%d/%d", video->rate.num, video->rate.den));
}

json_t *hb_filter_list_json(const hb_job_t *job)
{
    const hb_job_picture_t *picture = &job->picture;
    const hb_crop_t *crop = &picture->crop;
    json_t *list = with_filter(json_array(), FILTER_RATE, rate_json(&job->video));
    list = with_filter(list, FILTER_CROP_SCALE,
                       json_pack("{si si si si si si}", "width", picture->width, "height", picture->height, "crop-top",
                                 crop->top, "crop-bottom", crop->bottom, "crop-left", crop->left, "crop-right",
                                 crop->right));
    if (picture->sharpen)
        list = with_filter(list, FILTER_UNSHARP, hb_unsharp_settings_json(&picture->unsharp));
    return hb_json_with(json_object(), "FilterList", list);
}
