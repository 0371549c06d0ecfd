#include "libhb/job/geometry.h"

#include "libhb/base/error.h"

#include <libavutil/mathematics.h>

#include <inttypes.h>
#include <math.h>

/* Beyond any size that can be asked for, and small enough to multiply by a pixel aspect. */
enum {
    UNLIMITED = 1 << 24
};

typedef struct extent {
    int64_t width, height;
} extent_t;

/* What ties one side of the output to the other. */
typedef struct proportions {
    AVRational display; /* Width to height, as shown. */
    AVRational pixel;   /* The pixel aspect aimed at. */
    int modulus;
} proportions_t;

static int64_t round_down(int64_t size, int modulus)
{
    return HB_CLAMP(size, HB_ROUND_UP(HB_MIN_SIDE, modulus), UNLIMITED) / modulus * modulus;
}

static int64_t round_up(int64_t size, int modulus)
{
    return round_down(size + modulus - 1, modulus);
}

static int64_t round_near(int64_t size, int modulus)
{
    return round_down(size + modulus / 2, modulus);
}

static int64_t times(int64_t size, AVRational ratio)
{
    return av_rescale_rnd(size, ratio.num, HB_MAX(ratio.den, 1), AV_ROUND_DOWN);
}

static int64_t width_for(int64_t height, const proportions_t *shape)
{
    return round_up(times(height, av_div_q(shape->display, shape->pixel)), shape->modulus);
}

static int64_t height_for(int64_t width, const proportions_t *shape)
{
    return round_near(times(times(width, shape->pixel), av_inv_q(shape->display)), shape->modulus);
}

AVRational hb_sar_storable(int64_t num, int64_t den)
{
    AVRational sar;
    av_reduce(&sar.num, &sar.den, num, den, HB_MAX_SAR_TERM);
    return (AVRational){ HB_MAX(sar.num, 1), HB_MAX(sar.den, 1) };
}

static int64_t box_side(int maximum, int64_t cropped, const hb_geometry_rules_t *rules)
{
    bool may_enlarge = rules->allow_upscaling || rules->width || rules->height;
    int64_t limit = maximum ? maximum : UNLIMITED;
    return round_down(may_enlarge ? limit : HB_MIN(limit, cropped), rules->modulus);
}

static extent_t starting_size(const hb_dimensions_t *source, extent_t cropped, const hb_geometry_rules_t *rules)
{
    if (rules->width || rules->height || !rules->use_maximum_size)
        return (extent_t){ rules->width ? rules->width : source->width,
                           rules->height ? rules->height : source->height };
    if (rules->allow_upscaling)
        return (extent_t){ rules->max_width ? rules->max_width : cropped.width,
                           rules->max_height ? rules->max_height : cropped.height };
    return cropped;
}

static AVRational pixel_aim(const hb_dimensions_t *source, const hb_geometry_rules_t *rules)
{
    if (rules->anamorphic == HB_PAR_NONE)
        return (AVRational){ 1, 1 };
    return rules->anamorphic == HB_PAR_CUSTOM ? rules->sar : source->sar;
}

static extent_t fit_in_proportion(extent_t size, extent_t box, bool height_leads, const proportions_t *shape)
{
    if (height_leads)
        size.width = width_for(size.height, shape);
    else
        size.height = height_for(size.width, shape);

    /* A side that was raised to the minimum takes the other with it. */
    int64_t least = round_up(HB_MIN_SIDE, shape->modulus);
    if (height_leads && size.width == least)
        size.height = HB_MAX(size.height, height_for(least, shape));
    if (!height_leads && size.height == least)
        size.width = HB_MAX(size.width, width_for(least, shape));

    if (size.width > box.width)
        size = (extent_t){ box.width, height_for(box.width, shape) };
    if (size.height > box.height)
        size = (extent_t){ width_for(box.height, shape), box.height };
    return size;
}

static hb_status_t check_crop_axis(int first, int second, int size, const char *sides, const char *lines,
                                   hb_error_t *error)
{
    if ((int64_t)first + second < size)
        return HB_OK;
    return hb_fail(error, HB_ERR_INVALID,
                   "a crop of %d and %d at %s leaves none of the picture's %d %s; the most is %d in all", first, second,
                   sides, size, lines, size - 1);
}

hb_crop_t hb_crop_turned(hb_crop_t crop, hb_orientation_t turn)
{
    if (turn.transpose)
        crop = (hb_crop_t){ .top = crop.left, .bottom = crop.right, .left = crop.top, .right = crop.bottom };
    return (hb_crop_t){
        .top = turn.flip_y ? crop.bottom : crop.top,
        .bottom = turn.flip_y ? crop.top : crop.bottom,
        .left = turn.flip_x ? crop.right : crop.left,
        .right = turn.flip_x ? crop.left : crop.right,
    };
}

hb_status_t hb_crop_check(hb_crop_t crop, int width, int height, hb_error_t *error)
{
    HB_TRY(check_crop_axis(crop.top, crop.bottom, height, "top and bottom", "rows", error));
    return check_crop_axis(crop.left, crop.right, width, "left and right", "columns", error);
}

static hb_status_t fit(const hb_dimensions_t *source, hb_crop_t crop, const hb_geometry_rules_t *rules,
                       hb_dimensions_t *output, hb_error_t *error)
{
    HB_TRY(hb_crop_check(crop, source->width, source->height, error));
    extent_t cropped = { source->width - crop.left - crop.right, source->height - crop.top - crop.bottom };
    extent_t box = { box_side(rules->max_width, cropped.width, rules),
                     box_side(rules->max_height, cropped.height, rules) };
    extent_t start = starting_size(source, cropped, rules);

    proportions_t shape = { .pixel = pixel_aim(source, rules), .modulus = rules->modulus };
    if (rules->keep_display_aspect)
        shape.display = av_mul_q(source->sar, av_make_q((int)cropped.width, (int)cropped.height));
    else
        shape.display = av_mul_q(shape.pixel, av_make_q((int)start.width, (int)start.height));

    extent_t size = { round_up(start.width, rules->modulus), round_up(start.height, rules->modulus) };
    if (rules->keep_display_aspect && rules->anamorphic != HB_PAR_AUTO)
        size = fit_in_proportion(size, box, rules->height != 0, &shape);
    size = (extent_t){ HB_MIN(size.width, box.width), HB_MIN(size.height, box.height) };
    if (size.width > HB_MAX_SIDE || size.height > HB_MAX_SIDE)
        return hb_fail(error, HB_ERR_INVALID,
                       "the picture would be %" PRId64 "x%" PRId64 ", and the limit is %d pixels a side", size.width,
                       size.height, HB_MAX_SIDE);

    *output = (hb_dimensions_t){ .width = (int)size.width, .height = (int)size.height };
    if (rules->anamorphic == HB_PAR_AUTO || rules->anamorphic == HB_PAR_LOOSE)
        output->sar = hb_sar_storable(shape.display.num * size.height, shape.display.den * size.width);
    else if (rules->anamorphic == HB_PAR_CUSTOM && !rules->keep_display_aspect && rules->display_width)
        output->sar = hb_sar_storable(rules->display_width, size.width);
    else
        output->sar = hb_sar_storable(shape.pixel.num, shape.pixel.den);
    return HB_OK;
}

static AVRational itu_pixel_aspect(const hb_dimensions_t *source)
{
    static const struct {
        int height;
        AVRational stated, itu;
    } discs[] = {
        { 480, { 8, 9 }, { 10, 11 } },
        { 480, { 32, 27 }, { 40, 33 } },
        { 576, { 16, 15 }, { 12, 11 } },
        { 576, { 64, 45 }, { 16, 11 } },
    };
    for (size_t i = 0; source->width == 720 && i < HB_COUNT(discs); i++) {
        /* Containers round it. */
        if (source->height == discs[i].height && fabs(av_q2d(source->sar) - av_q2d(discs[i].stated)) < 0.005)
            return discs[i].itu;
    }
    return source->sar;
}

hb_status_t hb_geometry_fit(const hb_dimensions_t *source, hb_crop_t crop, const hb_geometry_rules_t *rules,
                            hb_dimensions_t *output, hb_error_t *error)
{
    const hb_dimensions_t seen = { source->width, source->height,
                                   rules->itu_par ? itu_pixel_aspect(source) : source->sar };
    const hb_geometry_rules_t strict = {
        .anamorphic = HB_PAR_LOOSE,
        .max_width = rules->max_width,
        .max_height = rules->max_height,
        .modulus = 2,
        .use_maximum_size = true,
        .keep_display_aspect = true,
    };
    return fit(&seen, crop, rules->anamorphic == HB_PAR_STRICT ? &strict : rules, output, error);
}
