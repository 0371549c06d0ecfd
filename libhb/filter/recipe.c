/* The job speaks of the upright picture, but turning it is cheaper after a reduction, and a crop costs nothing before
 * one. So crop, size and chroma siting are translated to the stored picture's axes, and the turn follows the scale. */
#include "libhb/filter/recipe.h"

#include "libhb/filter/blur.h"
#include "libhb/filter/denoise.h"
#include "libhb/filter/mask.h"
#include "libhb/filter/pad.h"
#include "libhb/filter/stretch.h"

#include <libavutil/mathematics.h>

#include <math.h>

/* Shapes that differ by less, as 704 and 720 columns do, are the same picture. */
#define SHAPE_TOLERANCE 1.03

static void swap(int *a, int *b)
{
    int kept = *a;
    *a = *b;
    *b = kept;
}

static hb_crop_t stored_crop(hb_crop_t crop, hb_orientation_t orientation)
{
    if (orientation.flip_x)
        swap(&crop.left, &crop.right);
    if (orientation.flip_y)
        swap(&crop.top, &crop.bottom);
    return orientation.transpose
               ? (hb_crop_t){ .top = crop.left, .bottom = crop.right, .left = crop.top, .right = crop.bottom }
               : crop;
}

static hb_scale_side_t side_of(hb_colorimetry_t color)
{
    enum AVChromaLocation at = color.chroma_location;
    bool left = at == AVCHROMA_LOC_LEFT || at == AVCHROMA_LOC_TOPLEFT || at == AVCHROMA_LOC_BOTTOMLEFT;
    hb_scale_side_t side = {
        .siting_x = left ? HB_SITING_FIRST : HB_SITING_CENTER,
        .siting_y = HB_SITING_CENTER,
        .full_range = color.range == AVCOL_RANGE_JPEG,
    };
    if (at == AVCHROMA_LOC_TOPLEFT || at == AVCHROMA_LOC_TOP)
        side.siting_y = HB_SITING_FIRST;
    else if (at == AVCHROMA_LOC_BOTTOMLEFT || at == AVCHROMA_LOC_BOTTOM)
        side.siting_y = HB_SITING_SECOND;
    return side;
}

static hb_scale_side_t stored_side(hb_scale_side_t upright, hb_orientation_t orientation)
{
    hb_siting_t x = orientation.flip_x ? HB_SITING_SECOND - upright.siting_x : upright.siting_x;
    hb_siting_t y = orientation.flip_y ? HB_SITING_SECOND - upright.siting_y : upright.siting_y;
    return (hb_scale_side_t){
        .siting_x = orientation.transpose ? y : x,
        .siting_y = orientation.transpose ? x : y,
        .full_range = upright.full_range,
    };
}

/* One axis of the crop, for a picture `size` long where the title's was `title_size`. Subsampled chroma makes the view
 * start at an even sample; *skip is what is left for the scaler. */
static void crop_axis(int before, int after, int title_size, int size, int chroma_shift, int *start, int *length,
                      int *skip)
{
    int first = (int)HB_MIN(av_rescale(before, size, title_size), size - 1);
    int end = (int)HB_MAX(size - av_rescale(after, size, title_size), first + 1);
    *skip = first & chroma_shift;
    *start = first - *skip;
    *length = end - *start;
}

static bool is_420(hb_format_t format, int depth)
{
    return format.depth == depth && format.chroma_shift_x == 1 && format.chroma_shift_y == 1;
}

/* How much wider the frame's pixels are than the title's. A container that overrules the stream speaks for all of it.
 */
static double pixel_stretch(const hb_title_video_t *source, AVRational sar)
{
    const AVRational in_title = source->orientation.transpose ? av_inv_q(source->sar) : source->sar;
    AVRational in_stream = source->track.codec->sample_aspect_ratio;
    if (in_stream.num <= 0)
        in_stream = (AVRational){ 1, 1 };
    return sar.num > 0 && sar.den > 0 && av_cmp_q(in_title, in_stream) == 0 ? av_q2d(sar) / av_q2d(in_title) : 1;
}

static int even_side(double length)
{
    return 2 * (int)HB_MAX(lrint(length / 2), 1);
}

/* Shrinks one side of `box` for a picture whose shape on screen is `stretch` times as wide as the box's. */
static void fit(hb_shape_t *box, double stretch)
{
    if (stretch > SHAPE_TOLERANCE)
        box->height = even_side(box->height / stretch);
    else if (stretch < 1 / SHAPE_TOLERANCE)
        box->width = even_side(box->width * stretch);
}

/* The scaler would mix the chroma of the two fields if it had to resample it down the columns. */
static void keep_fields_apart(hb_recipe_t *recipe, hb_scale_params_t *scale)
{
    if (recipe->view.height - scale->skip_y != scale->output.height || scale->output.height % 4 != 0)
        return;
    recipe->y += scale->skip_y;
    recipe->view.height -= scale->skip_y;
    recipe->by_field = recipe->y % 4 != 0 || recipe->view.format.chroma_shift_y == 0;
    recipe->view.format.chroma_shift_y = 1;
    scale->skip_y = 0;
    scale->from.siting_y = scale->to.siting_y;
}

/* Lapsharp and the stretch take at most 10 bits. */
static int working_depth(const hb_filters_t *filters, const hb_video_format_t *output)
{
    return filters->lapsharp.on || filters->stretch_contrast.on ? HB_MIN(output->depth, 10) : output->depth;
}

/* Sets the recipe's view, and gives the scale that takes it to the job's size and the output's format, before the turn.
 */
static hb_scale_params_t plan_geometry(hb_recipe_t *recipe, const hb_job_picture_t *picture,
                                       const hb_title_video_t *source, const hb_video_format_t *output,
                                       const hb_picture_kind_t *input)
{
    const hb_orientation_t orientation = source->orientation;
    const hb_shape_t *shape = &input->shape;
    const int depth = working_depth(&picture->filters, output);
    hb_scale_params_t scale = {
        /* NV12 is x264's own layout. */
        .output = { .format = { (uint8_t)depth, 0, 1, 1, .interleaved = depth == 8 && !output->needs_planar },
                    picture->width,
                    picture->height },
        .from = side_of(input->color),
        .to = stored_side(side_of(output->color), orientation),
        .scaler = picture->scaler,
    };
    int title_width = source->width, title_height = source->height;
    if (orientation.transpose) {
        swap(&title_width, &title_height);
        swap(&scale.output.width, &scale.output.height);
    }
    fit(&scale.output, pixel_stretch(source, input->sar) * shape->width / shape->height * title_height / title_width);

    const hb_crop_t crop = stored_crop(picture->crop, orientation);
    recipe->view.format = shape->format;
    crop_axis(crop.left, crop.right, title_width, shape->width, shape->format.chroma_shift_x, &recipe->x,
              &recipe->view.width, &scale.skip_x);
    crop_axis(crop.top, crop.bottom, title_height, shape->height, shape->format.chroma_shift_y, &recipe->y,
              &recipe->view.height, &scale.skip_y);
    if (output->interlace != HB_PROGRESSIVE)
        keep_fields_apart(recipe, &scale);
    return scale;
}

static void add_step(hb_recipe_t *recipe, hb_step_t step)
{
    recipe->steps[recipe->step_count++] = step;
}

/* For pictures that the steps so far leave in a depth or a layout that the encoder does not take. */
static void convert_for_encoder(hb_recipe_t *recipe, hb_shape_t shape, const hb_video_format_t *output)
{
    if (shape.format.depth == output->depth && !(shape.format.interleaved && output->needs_planar))
        return;
    shape.format = (hb_format_t){ .depth = (uint8_t)output->depth, .chroma_shift_x = 1, .chroma_shift_y = 1 };
    const hb_scale_side_t side = side_of(output->color);
    add_step(recipe,
             (hb_step_t){ HB_KERNEL_SCALE,
                          .scale = { .output = shape, .from = side, .to = side, .scaler = HB_SCALER_BILINEAR } });
}

void hb_recipe_make(hb_recipe_t *recipe, const hb_job_picture_t *picture, const hb_title_video_t *source,
                    const hb_video_format_t *output, const hb_cube_t *cube, const hb_picture_kind_t *input)
{
    *recipe = (hb_recipe_t){ 0 };
    hb_scale_params_t scale = plan_geometry(recipe, picture, source, output, input);
    const hb_shape_t *view = &recipe->view;

    if (picture->filters.nlmeans.on)
        add_step(recipe, hb_denoise_step(&picture->filters.nlmeans));
    if (picture->filters.chroma_smooth.on)
        add_step(recipe, (hb_step_t){ HB_KERNEL_UNSHARP, .unsharp = hb_chroma_smooth_params(
                                                             &picture->filters.chroma_smooth, input->color.range) });

    /* The table follows the scale, where there are usually fewer pixels, and takes over the change of range. */
    recipe->color_map = hb_color_map(input->color, &source->hdr, output, &picture->filters.colorspace, cube);
    recipe->color_map.depth = scale.output.format.depth;
    const bool maps_color = hb_color_map_is_needed(&recipe->color_map);
    if (maps_color) {
        scale.output.format = (hb_format_t){ .depth = HB_COLOR_INPUT_DEPTH, .chroma_shift_x = 1, .chroma_shift_y = 1 };
        scale.to.full_range = scale.from.full_range;
    }

    /* Siting alone is no reason to resample: a picture that is only turned keeps every sample. */
    const bool resamples = scale.skip_x || scale.skip_y || view->width != scale.output.width ||
                           view->height != scale.output.height || scale.from.full_range != scale.to.full_range ||
                           !is_420(view->format, scale.output.format.depth);
    if (!resamples)
        scale.to = scale.from;
    hb_shape_t scaled = scale.output;
    if (resamples || (view->format.shift && !maps_color))
        add_step(recipe, (hb_step_t){ HB_KERNEL_SCALE, .scale = scale });
    else
        scaled.format = view->format;
    if (maps_color) {
        add_step(recipe, (hb_step_t){ HB_KERNEL_COLOR, .color = hb_color_map_params(&recipe->color_map) });
        scaled.format = hb_color_output_format(recipe->color_map.depth);
    }

    const hb_orientation_t orientation = source->orientation;
    if (orientation.transpose || orientation.flip_x || orientation.flip_y)
        add_step(recipe, (hb_step_t){ HB_KERNEL_ORIENT, .orient = { orientation } });
    if (picture->filters.lapsharp.on)
        add_step(recipe, (hb_step_t){ HB_KERNEL_LAPSHARP, .lapsharp = hb_lapsharp_params(&picture->filters.lapsharp) });
    if (picture->filters.unsharp.on)
        add_step(recipe, (hb_step_t){ HB_KERNEL_UNSHARP, .unsharp = hb_unsharp_params(&picture->filters.unsharp) });

    if (orientation.transpose)
        swap(&scaled.width, &scaled.height);
    if (picture->filters.blur.on)
        add_step(recipe, hb_blur_step(picture, source, &scaled, output->interlace));
    if (picture->filters.stretch_contrast.on)
        add_step(recipe,
                 hb_stretch_step(&picture->filters.stretch_contrast, output->color, recipe->color_map.peak_nits));
    if (picture->filters.grayscale.on)
        add_step(recipe, (hb_step_t){ HB_KERNEL_UNSHARP, .unsharp = hb_grayscale_params() });
    convert_for_encoder(recipe, scaled, output);
    recipe->step_count += hb_pad_steps(picture, output, &scaled, recipe->steps + recipe->step_count);
}

int hb_recipe_lead_in(const hb_job_picture_t *picture)
{
    const hb_stretch_settings_t *stretch = &picture->filters.stretch_contrast;
    return hb_denoise_lead_in(&picture->filters.nlmeans) + (stretch->on ? stretch->window - 1 : 0);
}
