/* HandBrake's geometry calls, in terms of the rules that presets follow. */
#include <handbrake/geometry.h>

#include "libhb/api/global.h"
#include "libhb/job/fields.h"
#include "libhb/job/geometry.h"
#include "libhb/job/json.h"

#include <limits.h>

/* HandBrake's front-ends pass this for no limit. */
#define MAX_GIVEN_SIDE 1000000
#define MAX_MODULUS    64

enum {
    TOP,
    BOTTOM,
    LEFT,
    RIGHT
};

static AVRational usable_par(hb_rational_t par)
{
    return par.num > 0 && par.den > 0 ? hb_sar_storable(par.num, par.den) : (AVRational){ 1, 1 };
}

static int given_side(int side)
{
    return HB_CLAMP(side, 0, MAX_GIVEN_SIDE);
}

/* Unlike a preset's size, one that is asked for here does not in itself allow enlarging. */
static int largest_side(const hb_geometry_settings_t *settings, int maximum, int bars, int cropped)
{
    maximum = given_side(maximum);
    if (maximum && (settings->keep & HB_KEEP_PAD))
        maximum = HB_MAX(maximum - bars, HB_MIN_SIDE);
    if (settings->flags & HB_GEO_SCALE_UP)
        return maximum;
    return maximum ? HB_MIN(maximum, cropped) : cropped;
}

static hb_geometry_rules_t rules_for(const hb_geometry_settings_t *settings, int cropped_width, int cropped_height)
{
    static const hb_anamorphic_t modes[] = {
        [HB_ANAMORPHIC_NONE] = HB_PAR_NONE,   [HB_ANAMORPHIC_STRICT] = HB_PAR_STRICT,
        [HB_ANAMORPHIC_LOOSE] = HB_PAR_LOOSE, [HB_ANAMORPHIC_CUSTOM] = HB_PAR_CUSTOM,
        [HB_ANAMORPHIC_AUTO] = HB_PAR_AUTO,
    };
    const int *pad = settings->pad;
    hb_geometry_rules_t rules = {
        .anamorphic = modes[settings->mode],
        .max_width =
            largest_side(settings, settings->maxWidth, given_side(pad[LEFT]) + given_side(pad[RIGHT]), cropped_width),
        .max_height =
            largest_side(settings, settings->maxHeight, given_side(pad[TOP]) + given_side(pad[BOTTOM]), cropped_height),
        .modulus = HB_ROUND_UP(HB_CLAMP(settings->modulus, 2, MAX_MODULUS), 2),
        .use_maximum_size = settings->flags & HB_GEO_SCALE_BEST,
        .allow_upscaling = settings->flags & HB_GEO_SCALE_UP,
        .keep_display_aspect = settings->keep & HB_KEEP_DISPLAY_ASPECT,
        .itu_par = settings->itu_par,
        .sar = usable_par(settings->geometry.par),
        .display_width = settings->keep & HB_KEEP_DISPLAY_WIDTH ? given_side(settings->displayWidth) : 0,
    };
    if (rules.use_maximum_size)
        return rules;

    /* Where one side follows from the other, the rules go by the height if they are given one. */
    const int width = given_side(settings->geometry.width), height = given_side(settings->geometry.height);
    const bool sides_are_tied = rules.keep_display_aspect && rules.anamorphic != HB_PAR_AUTO;
    rules.width = width ? width : cropped_width;
    if (!sides_are_tied || (settings->keep & HB_KEEP_HEIGHT) || !width)
        rules.height = height ? height : cropped_height;
    return rules;
}

static hb_status_t fit(const hb_geometry_t *source, const hb_geometry_settings_t *settings, hb_geometry_t *result,
                       hb_error_t *error)
{
    const hb_crop_t crop = { settings->crop[TOP], settings->crop[BOTTOM], settings->crop[LEFT], settings->crop[RIGHT] };
    if (source->width < 1 || source->height < 1 || source->width > MAX_GIVEN_SIDE || source->height > MAX_GIVEN_SIDE)
        return hb_fail(error, HB_ERR_INVALID, "a source cannot be %dx%d", source->width, source->height);
    if (settings->mode < HB_ANAMORPHIC_NONE || settings->mode > HB_ANAMORPHIC_AUTO)
        return hb_fail(error, HB_ERR_INVALID, "there is no anamorphic mode %d", settings->mode);
    if (crop.top < 0 || crop.bottom < 0 || crop.left < 0 || crop.right < 0)
        return hb_fail(error, HB_ERR_INVALID, "a crop cannot be negative");
    HB_TRY(hb_crop_check(crop, source->width, source->height, error));

    const hb_geometry_rules_t rules =
        rules_for(settings, source->width - crop.left - crop.right, source->height - crop.top - crop.bottom);
    hb_dimensions_t output;
    HB_TRY(hb_geometry_fit(&(hb_dimensions_t){ source->width, source->height, usable_par(source->par) }, crop, &rules,
                           &output, error));
    *result = (hb_geometry_t){ output.width, output.height, { output.sar.num, output.sar.den } };
    return HB_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): HandBrake's signature.
void hb_set_anamorphic_size2(hb_geometry_t *src_geo, hb_geometry_settings_t *geo, hb_geometry_t *result)
{
    hb_error_t error;
    if (fit(src_geo, geo, result, &error) == HB_OK)
        return;
    *result = (hb_geometry_t){ 0 };
    hb_report_failure(&error);
}

static int read_count(const hb_fields_t *fields, const char *key)
{
    return hb_field_int(fields, key, 0, INT_MAX, 0);
}

static hb_geometry_t read_geometry(const hb_fields_t *parent, const char *key)
{
    const hb_fields_t fields = hb_field_object(parent, key), par = hb_field_object(&fields, "PAR");
    return (hb_geometry_t){ read_count(&fields, "Width"),
                            read_count(&fields, "Height"),
                            { read_count(&par, "Num"), read_count(&par, "Den") } };
}

static hb_geometry_settings_t read_settings(const hb_fields_t *fields)
{
    hb_field_require(fields, "AnamorphicMode");
    hb_geometry_settings_t settings = {
        .mode = read_count(fields, "AnamorphicMode"),
        .flags = read_count(fields, "Flags"),
        .keep = read_count(fields, "Keep"),
        .itu_par = hb_field_bool(fields, "ItuPAR", false),
        .modulus = read_count(fields, "Modulus"),
        .maxWidth = read_count(fields, "MaxWidth"),
        .maxHeight = read_count(fields, "MaxHeight"),
        .displayWidth = read_count(fields, "DisplayWidth"),
        .geometry = read_geometry(fields, "Geometry"),
    };
    for (int side = TOP; side <= RIGHT; side++) {
        const hb_fields_t item = hb_fields_at(fields, side);
        settings.crop[side] = read_count(&item, "Crop");
        settings.pad[side] = read_count(&item, "Pad");
    }
    return settings;
}

char *hb_set_anamorphic_size_json(const char *json_param)
{
    hb_error_t error;
    hb_document_t document;
    const hb_fields_t root = hb_document_open(&document, "geometry", json_param ? json_param : "", &error);
    const hb_fields_t asked = hb_field_object(&root, "DestSettings");
    const hb_geometry_t source = read_geometry(&root, "SourceGeometry");
    const hb_geometry_settings_t settings = read_settings(&asked);

    hb_geometry_t result;
    if (hb_document_close(&document) != HB_OK || fit(&source, &settings, &result, &error) != HB_OK) {
        hb_report_failure(&error);
        return NULL;
    }
    return hb_json_dump(json_pack("{si si s{si si}}", "Width", result.width, "Height", result.height, "PAR", "Num",
                                  result.par.num, "Den", result.par.den));
}
