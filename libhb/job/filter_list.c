#include "libhb/job/filter_list.h"

#include "libhb/job/filter/frame.h"
#include "libhb/job/filter/spec.h"
#include "libhb/job/filter_numbering.h"
#include "libhb/job/json.h"
#include "libhb/job/video_settings.h"

#include <handbrake/constants.h>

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

static bool is_listed(const hb_fields_t *filters, const hb_numbering_t *numbering, int count, int id)
{
    for (int i = 0; i < count; i++) {
        hb_fields_t entry = hb_field_item(filters, "FilterList", i);
        if (hb_numbering_read_id(numbering, &entry) == id)
            return true;
    }
    return false;
}

/* Up to 1.2 another deblocker had one number for its strength, which HandBrake now converts in this way. */
static void read_old_deblock(const hb_fields_t *settings, hb_filters_t *filters)
{
    const int qp = hb_field_int(settings, "qp", 0, 63, 0);
    filters->deblock =
        (hb_deblock_settings_t){ .on = qp >= 5, .strong = true, .thresh = qp > 6 ? 50 : 20, .blocksize = 8 };
}

static void read_entry(const hb_fields_t *filters, const hb_numbering_t *numbering, int index, hb_job_t *job)
{
    hb_fields_t entry = hb_field_item(filters, "FilterList", index), settings = hb_field_object(&entry, "Settings");
    const int id = hb_numbering_read_id(numbering, &entry);
    const hb_filter_spec_t *spec = hb_filter_spec_for(id);

    /* HB_FILTER_RENDER_SUB needs nothing: the list of subtitles says what is burned in. */
    if (is_listed(filters, numbering, index, id))
        hb_field_reject(&entry, "ID", "this filter is listed twice");
    else if (spec == &hb_deblock_spec && hb_field_present(&settings, "qp"))
        read_old_deblock(&settings, &job->picture.filters);
    else if (spec)
        hb_filter_read(spec, &settings, &job->picture.filters);
    else if (id == HB_FILTER_VFR)
        hb_frame_rate_read(&settings, "mode", "rate", &job->video);
    else if (id == HB_FILTER_CROP_SCALE)
        read_crop_scale(&settings, job);
}

/* Restates the crop, the size and the pixel aspect for a picture that is turned first. */
static void turn_geometry(hb_job_picture_t *picture)
{
    const hb_title_video_t before = {
        .width = picture->width, .height = picture->height, .sar = picture->sar, .auto_crop = picture->crop
    };
    const hb_title_video_t after = hb_video_turned(&before, &picture->filters.rotate);
    picture->width = after.width;
    picture->height = after.height;
    picture->sar = after.sar;
    picture->crop = after.auto_crop;
}

void hb_filter_list_read(const hb_fields_t *filters, hb_job_t *job)
{
    const int count = hb_field_count(filters, "FilterList");
    const hb_numbering_t *numbering = hb_numbering_of(filters);
    for (int i = 0; i < count && hb_fields_ok(filters); i++)
        read_entry(filters, numbering, i, job);
    if (hb_numbering_turns_last(numbering))
        turn_geometry(&job->picture);

    const hb_filters_t *chosen = &job->picture.filters;
    hb_error_t fault;
    if (chosen->decomb.on + chosen->yadif.on + chosen->bwdif.on > 1)
        hb_field_reject(filters, "FilterList", "a job can have only one of decomb, deinterlace and bwdif");
    else if (hb_fields_ok(filters) && job->picture.width && hb_pad_fit(&job->picture, &fault) != HB_OK)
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
    json_t *list = with_filter(json_array(), HB_FILTER_VFR, rate_json(&job->video));
    if (picture->width)
        list = with_filter(list, HB_FILTER_CROP_SCALE,
                           json_pack("{si si si si si si}", "width", picture->width, "height", picture->height,
                                     "crop-top", crop->top, "crop-bottom", crop->bottom, "crop-left", crop->left,
                                     "crop-right", crop->right));
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++)
        if (hb_filter_is_on(*spec, &picture->filters))
            list = with_filter(list, (*spec)->id, hb_filter_json(*spec, &picture->filters));
    return hb_json_with(json_object(), "FilterList", list);
}
