#include "libhb/job/filter_numbering.h"

#include "libhb/job/filter/spec.h"

#include <handbrake/constants.h>

#include <limits.h>

enum {
    FIRST_ID = HB_FILTER_DETELECINE,
    LAST_ID = HB_FILTER_COLORSPACE,
    FIRST_OWN_ID = HB_FILTER_BLUR
};

struct hb_numbering {
    const char *releases;
    unsigned char ids[LAST_ID - FIRST_ID + 1]; /* In 1.6's order; 0 for a filter that did not exist. */
};

// clang-format off
/* Of two that suit a job equally well, the earlier is taken. */
static const hb_numbering_t numberings[] = {
    { "1.6",         { 2, 3, 4, 5, 6,  7,  8,  9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19 } },
    { "1.8 to 1.11", { 3, 4, 6, 7, 9, 11, 12, 13, 14, 15, 17, 19, 20, 22, 24, 26, 28, 30 } },
    { "1.7",         { 3, 4, 5, 6, 8, 10, 11, 12, 13, 14, 16, 18, 19, 21, 23, 25, 27, 29 } },
    { "1.4 and 1.5", { 2, 3, 4, 5, 0,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15, 16, 17, 18 } },
    { "1.3",         { 2, 3, 4, 5, 0,  6,  7,  8,  9, 10, 15, 11, 12, 13, 14, 16, 17, 18 } },
    { "1.1 and 1.2", { 2, 3, 4, 5, 0,  6,  7,  8,  9,  0, 14, 10, 11, 12, 13, 15, 16,  0 } },
    { "1.0",         { 2, 3, 4, 5, 0,  6,  7,  8,  9,  0, 12, 10, 11,  0,  0, 13, 14,  0 } },
};
// clang-format on

static int old_id(const hb_numbering_t *numbering, int id)
{
    return numbering->ids[id - FIRST_ID];
}

/* 0 if there is no such filter. */
static int current_id(const hb_numbering_t *numbering, int old)
{
    if (old >= FIRST_OWN_ID)
        return hb_filter_spec_for(old) ? old : 0;
    for (int id = FIRST_ID; old && id <= LAST_ID; id++) {
        if (old_id(numbering, id) == old)
            return id;
    }
    return 0;
}

static int read_id(const hb_fields_t *entry)
{
    hb_field_require(entry, "ID");
    return hb_field_int(entry, "ID", 0, INT_MAX, 0);
}

/* Positive if the settings look like this filter's. HandBrake spells them out for every filter that has any. */
static int likeness(int id, const hb_fields_t *settings)
{
    const hb_filter_spec_t *spec = hb_filter_spec_for(id);
    if (!spec)
        return id ? 1 : -1;
    if (json_object_size(settings->object) == 0)
        return !spec->keys;

    hb_filter_key_names_t names;
    hb_filter_key_names(spec, &names);
    size_t known = 0;
    for (const char *const *name = names.list; *name; name++)
        known += json_object_get(settings->object, *name) != NULL;
    return known == json_object_size(settings->object) ? 1 : -1;
}

static int total_likeness(const hb_numbering_t *numbering, const hb_fields_t *filters)
{
    int total = 0;
    for (int i = 0; i < hb_field_count(filters, "FilterList"); i++) {
        const hb_fields_t entry = hb_field_item(filters, "FilterList", i);
        const hb_fields_t settings = hb_field_object(&entry, "Settings");
        total += likeness(current_id(numbering, read_id(&entry)), &settings);
    }
    return total;
}

/* The ID of crop and scale settles it, except that 1.0 and 1.1 share theirs. */
static const hb_numbering_t *best_numbering(const hb_fields_t *filters, const hb_fields_t *crop_entry)
{
    const int crop_id = read_id(crop_entry);
    const hb_numbering_t *best = NULL;
    for (size_t i = 0; i < HB_COUNT(numberings); i++) {
        const hb_numbering_t *candidate = &numberings[i];
        if (old_id(candidate, HB_FILTER_CROP_SCALE) == crop_id &&
            (!best || total_likeness(candidate, filters) > total_likeness(best, filters)))
            best = candidate;
    }
    if (!best)
        hb_field_reject(crop_entry, "ID", "crop and scale is %d in no HandBrake from 1.0 to 1.11", crop_id);
    return best ? best : numberings;
}

static bool crops(const hb_fields_t *entry)
{
    const hb_fields_t settings = hb_field_object(entry, "Settings");
    return hb_field_present(&settings, "crop-top") || hb_field_present(&settings, "crop-bottom") ||
           hb_field_present(&settings, "crop-left") || hb_field_present(&settings, "crop-right");
}

const hb_numbering_t *hb_numbering_of(const hb_fields_t *filters)
{
    for (int i = 0; i < hb_field_count(filters, "FilterList"); i++) {
        const hb_fields_t entry = hb_field_item(filters, "FilterList", i);
        if (crops(&entry))
            return best_numbering(filters, &entry);
    }
    return numberings;
}

int hb_numbering_read_id(const hb_numbering_t *numbering, const hb_fields_t *entry)
{
    const int old = read_id(entry), id = current_id(numbering, old);
    if (!id)
        hb_field_reject(entry, "ID", "there is no filter %d in the numbering of HandBrake %s", old,
                        numbering->releases);
    return id;
}

bool hb_numbering_turns_last(const hb_numbering_t *numbering)
{
    return old_id(numbering, HB_FILTER_ROTATE) > old_id(numbering, HB_FILTER_CROP_SCALE);
}
