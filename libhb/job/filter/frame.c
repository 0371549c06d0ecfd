/* The filters that change the picture's frame. */
#include "libhb/job/filter/frame.h"

#include "libhb/base/log.h"
#include "libhb/job/filter/tables.h"
#include "libhb/job/geometry.h"
#include "libhb/job/json.h"

#include <libavutil/avstring.h>
#include <libavutil/parseutils.h>

#include <stdlib.h>
#include <string.h>

static const hb_choice_t angles[] = { { "0", 0 }, { "90", 90 }, { "180", 180 }, { "270", 270 }, { 0 } };

static const hb_filter_key_t rotate_keys[] = {
    { KEY("angle", CHOICE, rotate, angle), .choices = angles },
    { KEY("hflip", INT, rotate, hflip), RANGE(0, 1, 0) },
    { 0 },
};

static void read_rotate(const hb_fields_t *fields, void *settings)
{
    (void)fields;
    hb_rotate_settings_t *rotate = settings;
    rotate->on = rotate->on && (rotate->angle || rotate->hflip);
}

const hb_filter_spec_t hb_rotate_spec = {
    FILTER("rotate", 12, rotate),
    .slot = &(hb_filter_slot_t){ .custom = "PictureRotate" },
    .keys = rotate_keys,
    .read = read_rotate,
};

static hb_orientation_t followed_by(hb_orientation_t first, hb_orientation_t then)
{
    return (hb_orientation_t){
        .transpose = first.transpose != then.transpose,
        .flip_x = (then.transpose ? first.flip_y : first.flip_x) != then.flip_x,
        .flip_y = (then.transpose ? first.flip_x : first.flip_y) != then.flip_y,
    };
}

hb_title_video_t hb_video_turned(const hb_title_video_t *video, const hb_rotate_settings_t *rotate)
{
    hb_title_video_t turned = *video;
    if (!rotate->on)
        return turned;

    /* As in HandBrake, the mirror comes before the turn. */
    const int angle = rotate->angle;
    const hb_orientation_t turn =
        followed_by((hb_orientation_t){ .flip_x = rotate->hflip },
                    (hb_orientation_t){
                        .transpose = angle % 180 != 0, .flip_x = angle == 90 || angle == 180, .flip_y = angle >= 180 });
    turned.orientation = followed_by(video->orientation, turn);
    turned.auto_crop = hb_crop_turned(video->auto_crop, turn);
    turned.loose_crop = hb_crop_turned(video->loose_crop, turn);
    if (turn.transpose) {
        turned.width = video->height;
        turned.height = video->width;
        turned.sar = av_inv_q(video->sar);
    }
    return turned;
}

/* Once hb_pad_fit() has set the four sides, they stand for the size and the position. */
static const hb_filter_key_t pad_keys[] = {
    { .name = "width", .type = HB_KEY_OWN },
    { .name = "height", .type = HB_KEY_OWN },
    { .name = "color", .type = HB_KEY_OWN },
    { .name = "x", .type = HB_KEY_OWN },
    { .name = "y", .type = HB_KEY_OWN },
    { KEY("top", INT, pad, top), RANGE(0, HB_MAX_SIDE, 0) },
    { KEY("bottom", INT, pad, bottom), RANGE(0, HB_MAX_SIDE, 0) },
    { KEY("left", INT, pad, left), RANGE(0, HB_MAX_SIDE, 0) },
    { KEY("right", INT, pad, right), RANGE(0, HB_MAX_SIDE, 0) },
    { 0 },
};

static bool parse_color(const char *text, int *color)
{
    const uint8_t *rgb;
    const char *name;
    for (int i = 0; (name = av_get_known_color_name(i, &rgb)); i++) {
        if (av_strcasecmp(name, text) == 0) {
            *color = rgb[0] << 16 | rgb[1] << 8 | rgb[2];
            return true;
        }
    }
    const bool is_hex = av_strstart(text, "#", &text) || av_stristart(text, "0x", &text);
    const size_t digits = strspn(text, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    const long number = strtol(text, NULL, is_hex ? 16 : 10);
    *color = (int)(number & 0xFFFFFF);
    return digits > 0 && !text[digits] && number == *color;
}

int hb_pad_color_read(const hb_fields_t *fields, const char *key)
{
    if (json_is_number(json_object_get(fields->object, key)))
        return hb_field_int(fields, key, 0, 0xFFFFFF, 0);
    if (hb_field_is(fields, key, "blur"))
        return HB_PAD_BLUR;
    int color = 0;
    const char *text = hb_field_text(fields, key, "black");
    if (!parse_color(text, &color))
        hb_field_reject(fields, key, "\"%.80s\" is not a colour; choose blur, an HTML name such as navy, or 0xRRGGBB",
                        text);
    return color;
}

static void read_pad(const hb_fields_t *fields, void *settings)
{
    hb_pad_settings_t *pad = settings;
    pad->color = hb_pad_color_read(fields, "color");
    pad->asked = (hb_region_t){
        .x = hb_field_int(fields, "x", -1, HB_MAX_SIDE, -1),
        .y = hb_field_int(fields, "y", -1, HB_MAX_SIDE, -1),
        .width = hb_field_int(fields, "width", 0, HB_MAX_SIDE, 0),
        .height = hb_field_int(fields, "height", 0, HB_MAX_SIDE, 0),
    };
}

static json_t *write_pad(json_t *object, const void *settings)
{
    const hb_pad_settings_t *pad = settings;
    const hb_region_t *asked = &pad->asked;
    if (asked->width)
        object = hb_json_with(hb_json_with(object, "width", json_integer(asked->width)), "x", json_integer(asked->x));
    if (asked->height)
        object = hb_json_with(hb_json_with(object, "height", json_integer(asked->height)), "y", json_integer(asked->y));
    const int color = pad->color;
    return hb_json_with(object, "color", color == HB_PAD_BLUR ? json_string("blur") : json_sprintf("0x%06x", color));
}

const hb_filter_spec_t hb_pad_spec = {
    FILTER("pad", 18, pad), .slot = &(hb_filter_slot_t){ .custom = "PicturePad" }, .keys = pad_keys, .read = read_pad,
    .write = write_pad,
};

/* Bars that are given beat a size. Both ends are rounded down to whole chroma samples. */
static void fit_axis(int length, int padded_length, int position, int *before, int *after)
{
    const bool by_bars = *before || *after;
    const int room = (by_bars ? *before + *after : HB_MAX(padded_length - length, 0)) & ~1;
    if (!by_bars)
        *before = position < 0 ? room / 2 : position;
    *before = HB_MIN(*before, room) & ~1;
    *after = room - *before;
}

hb_status_t hb_pad_fit(hb_job_picture_t *picture, hb_error_t *error)
{
    hb_pad_settings_t *pad = &picture->filters.pad;
    if (!pad->on)
        return HB_OK;
    const hb_region_t asked = pad->asked;
    if ((asked.width && asked.width < picture->width) || (asked.height && asked.height < picture->height))
        hb_log(HB_LOG_WARNING,
               "padding cannot shrink the picture, which is %dx%d; -X, -Y and --non-anamorphic fit it into a box",
               picture->width, picture->height);

    fit_axis(picture->width, asked.width, asked.x, &pad->left, &pad->right);
    fit_axis(picture->height, asked.height, asked.y, &pad->top, &pad->bottom);
    const int width = picture->width + pad->left + pad->right, height = picture->height + pad->top + pad->bottom;
    if (width > HB_MAX_SIDE || height > HB_MAX_SIDE)
        return hb_fail(error, HB_ERR_INVALID, "the padded picture would be %dx%d, and no side can be over %d", width,
                       height, HB_MAX_SIDE);
    pad->asked.width = pad->asked.height = 0;
    pad->on = width != picture->width || height != picture->height;
    return HB_OK;
}
