/* The job speaks of the upright picture, but turning it is cheaper after a reduction, and a crop costs nothing before
 * one. So crop, size and chroma siting are translated to the stored picture's axes, and the turn follows the scale. */
#include "libhb/filter/recipe.h"

#include <libavutil/mathematics.h>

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

static bool encoder_takes(hb_format_t format, int depth)
{
    return format.depth == depth && format.shift == 0 && format.chroma_shift_x == 1 && format.chroma_shift_y == 1;
}

hb_recipe_t hb_recipe_for(const hb_job_picture_t *picture, const hb_title_video_t *source,
                          const hb_video_format_t *output, const hb_shape_t *input, hb_colorimetry_t color)
{
    const hb_orientation_t orientation = source->orientation;
    hb_scale_params_t scale = {
        /* NV12 is x264's own layout. */
        .output = { .format = { (uint8_t)output->depth, 0, 1, 1, .interleaved = output->depth == 8 },
                    output->width,
                    output->height },
        .from = side_of(color),
        .to = stored_side(side_of(output->color), orientation),
        .scaler = picture->scaler,
    };
    int title_width = source->width, title_height = source->height;
    if (orientation.transpose) {
        swap(&title_width, &title_height);
        swap(&scale.output.width, &scale.output.height);
    }

    hb_recipe_t recipe = { .view.format = input->format };
    hb_crop_t crop = stored_crop(picture->crop, orientation);
    crop_axis(crop.left, crop.right, title_width, input->width, input->format.chroma_shift_x, &recipe.x,
              &recipe.view.width, &scale.skip_x);
    crop_axis(crop.top, crop.bottom, title_height, input->height, input->format.chroma_shift_y, &recipe.y,
              &recipe.view.height, &scale.skip_y);

    /* Siting alone is no reason to resample: a picture that is only turned keeps every sample. */
    if (scale.skip_x || scale.skip_y || recipe.view.width != scale.output.width ||
        recipe.view.height != scale.output.height || scale.from.full_range != scale.to.full_range ||
        !encoder_takes(input->format, output->depth))
        recipe.steps[recipe.step_count++] = (hb_step_t){ HB_KERNEL_SCALE, .scale = scale };
    if (orientation.transpose || orientation.flip_x || orientation.flip_y)
        recipe.steps[recipe.step_count++] = (hb_step_t){ HB_KERNEL_ORIENT, .orient = { orientation } };
    if (picture->sharpen)
        recipe.steps[recipe.step_count++] = (hb_step_t){ HB_KERNEL_UNSHARP, .unsharp = picture->unsharp };
    return recipe;
}
