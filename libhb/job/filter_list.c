#include "libhb/job/filter_list.h"

#include "libhb/job/filter/frame.h"
#include "libhb/job/filter/spec.h"
#include "libhb/job/json.h"
#include "libhb/job/video_settings.h"

#include <limits.h>

enum {
    FILTER_RATE = 7,
    FILTER_BURN_IN = 13,
    FILTER_CROP_SCALE = 14
};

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

static bool is_listed(const hb_fields_t *filters, int count, int id)
{
    for (int i = 0; i < count; i++) {
        hb_fields_t entry = hb_field_item(filters, "FilterList", i);
        if (read_id(&entry) == id)
            return true;
    }
    return false;
}

static void read_entry(const hb_fields_t *filters, int index, hb_job_t *job)
{
    hb_fields_t entry = hb_field_item(filters, "FilterList", index), settings = hb_field_object(&entry, "Settings");
    const int id = read_id(&entry);
    const hb_filter_spec_t *spec = hb_filter_spec_for(id);
    if (is_listed(filters, index, id))
        hb_field_reject(&entry, "ID", "filter %d is listed twice", id);
    else if (spec)
        hb_filter_read(spec, &settings, &job->picture.filters);
    else if (id == FILTER_RATE)
        hb_frame_rate_read(&settings, "mode", "rate", &job->video);
    else if (id == FILTER_CROP_SCALE)
        read_crop_scale(&settings, job);
    else if (id != FILTER_BURN_IN) /* The list of subtitles says what is burned in. */
        hb_field_reject(&entry, "ID", "there is no filter %d", id);
}

void hb_filter_list_read(const hb_fields_t *filters, hb_job_t *job)
{
    int count = hb_field_count(filters, "FilterList");
    check_numbering(filters, count);
    for (int i = 0; i < count && hb_fields_ok(filters); i++)
        read_entry(filters, i, job);

    const hb_filters_t *chosen = &job->picture.filters;
    hb_error_t fault;
    if (hb_fields_ok(filters) && !is_listed(filters, count, FILTER_CROP_SCALE))
        hb_field_reject(filters, "FilterList", "crop and scale (ID %d) is required", FILTER_CROP_SCALE);
    else if (chosen->decomb.on + chosen->yadif.on + chosen->bwdif.on > 1)
        hb_field_reject(filters, "FilterList", "a job can have only one of decomb, deinterlace and bwdif");
    else if (hb_fields_ok(filters) && hb_pad_fit(&job->picture, &fault) != HB_OK)
        hb_field_reject(filters, "FilterList", "%s", fault.message);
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
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++)
        if (hb_filter_is_on(*spec, &picture->filters))
            list = with_filter(list, (*spec)->id, hb_filter_json(*spec, &picture->filters));
    return hb_json_with(json_object(), "FilterList", list);
}
