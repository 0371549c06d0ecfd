#include "libhb/filter/pad.h"

#include "libhb/filter/color/graphics.h"

#include <math.h>

/* A backdrop is blurred while it is small: at this many samples to the output's longer side, and by this sigma there.
 * Less blur would let the grid of the enlargement show. */
#define BACKDROP_SIDE  120.0
#define BACKDROP_SIGMA 2.5

int hb_padded_width(const hb_job_picture_t *picture)
{
    const hb_pad_settings_t *pad = &picture->filters.pad;
    return picture->width + (pad->on ? pad->left + pad->right : 0);
}

int hb_padded_height(const hb_job_picture_t *picture)
{
    const hb_pad_settings_t *pad = &picture->filters.pad;
    return picture->height + (pad->on ? pad->top + pad->bottom : 0);
}

static int first_row(int wanted, hb_interlace_t interlace)
{
    return wanted & (interlace == HB_PROGRESSIVE ? -2 : -4);
}

hb_region_t hb_pad_place(const hb_job_picture_t *picture, hb_interlace_t interlace)
{
    const hb_pad_settings_t *pad = &picture->filters.pad;
    return (hb_region_t){ pad->on ? pad->left : 0, pad->on ? first_row(pad->top, interlace) : 0, picture->width,
                          picture->height };
}

/* The length and the sigma of one side of the backdrop, which would ideally be `reduction` times the picture's. */
static int backdrop_side(int length, double reduction, double *sigma)
{
    const int side = (int)HB_MIN(2 * ceil(length * reduction / 2), length);
    *sigma = fmin(BACKDROP_SIGMA * side / (length * reduction), HB_BLUR_MAX_SIGMA);
    return side;
}

static void make_backdrop(const hb_video_format_t *output, const hb_shape_t *scaled, hb_step_t steps[2])
{
    const double zoom = fmax((double)output->width / scaled->width, (double)output->height / scaled->height);
    const double reduction = zoom * BACKDROP_SIDE / HB_MAX(output->width, output->height);
    hb_blur_params_t blur = { 0 };
    blur.right = backdrop_side(scaled->width, reduction, &blur.sigma_x);
    blur.bottom = backdrop_side(scaled->height, reduction, &blur.sigma_y);

    const hb_scale_side_t side = { HB_SITING_CENTER, HB_SITING_CENTER, false };
    const hb_scale_params_t scale = {
        .output = { { .depth = (uint8_t)output->depth, .chroma_shift_x = 1, .chroma_shift_y = 1 },
                    blur.right,
                    blur.bottom },
        .from = side,
        .to = side,
        .scaler = HB_SCALER_BILINEAR,
    };
    steps[0] = (hb_step_t){ HB_KERNEL_SCALE, .scale = scale };
    steps[1] = (hb_step_t){ HB_KERNEL_BLUR, .blur = blur };
}

int hb_pad_steps(const hb_job_picture_t *picture, const hb_video_format_t *output, const hb_shape_t *scaled,
                 hb_step_t *steps)
{
    if (scaled->width == output->width && scaled->height == output->height)
        return 0;

    const hb_region_t place = hb_pad_place(picture, output->interlace);
    const int color = picture->filters.pad.on ? picture->filters.pad.color : 0;
    hb_pad_params_t pad = {
        .width = output->width,
        .height = output->height,
        .x = place.x + (place.width - scaled->width) / 4 * 2,
        .y = place.y + first_row((place.height - scaled->height) / 2, output->interlace),
        .has_backdrop = color == HB_PAD_BLUR,
    };
    if (pad.has_backdrop) {
        make_backdrop(output, scaled, steps);
        steps[2] = (hb_step_t){ HB_KERNEL_PAD, .pad = pad, .second_from = 2 };
        return 3;
    }

    const hb_coded_color_t coded = hb_graphics_color(output, (uint32_t)color);
    for (size_t i = 0; i < HB_COUNT(pad.color); i++)
        pad.color[i] = (int)lrint(ldexp(coded.value[i], output->depth - 16));
    steps[0] = (hb_step_t){ HB_KERNEL_PAD, .pad = pad };
    return 1;
}
