#include "libhb/filter/blur.h"

#include "kernels/sample.h"
#include "libhb/base/error.h"

/* The part of [start, start + length) that lies in `kept`, once that is `size` long. It is rounded outwards, so nothing
 * that should be hidden shows. */
static hb_span_t map_span(int64_t start, int64_t length, hb_span_t kept, int size)
{
    const int whole = kept.end - kept.first;
    const int64_t first = HB_CLAMP(start - kept.first, 0, whole), end = HB_CLAMP(start + length - kept.first, 0, whole);
    return (hb_span_t){ (int)(first * size / whole), (int)HB_DIVIDE_UP(end * size, whole) };
}

static hb_blur_params_t map_region(const hb_job_picture_t *picture, const hb_title_video_t *source, int width,
                                   int height)
{
    const hb_region_t region = picture->filters.blur.region;
    if (region.width == 0)
        return (hb_blur_params_t){ .right = width, .bottom = height };

    const hb_crop_t crop = picture->crop;
    const hb_span_t x = map_span(region.x, region.width, (hb_span_t){ crop.left, source->width - crop.right }, width);
    const hb_span_t y =
        map_span(region.y, region.height, (hb_span_t){ crop.top, source->height - crop.bottom }, height);
    return (hb_blur_params_t){ .left = x.first, .top = y.first, .right = x.end, .bottom = y.end };
}

hb_status_t hb_blur_check(const hb_job_picture_t *picture, const hb_title_video_t *source, hb_error_t *error)
{
    if (!picture->filters.blur.on)
        return HB_OK;
    const hb_blur_params_t mapped = map_region(picture, source, picture->width, picture->height);
    if (mapped.left < mapped.right && mapped.top < mapped.bottom)
        return HB_OK;

    const hb_region_t region = picture->filters.blur.region;
    const hb_crop_t crop = picture->crop;
    return hb_fail(error, HB_ERR_INVALID,
                   "blur: region=%d,%d,%d,%d misses the picture, which has columns %d to %d and rows %d to %d of the "
                   "%dx%d source",
                   region.x, region.y, region.width, region.height, crop.left, source->width - crop.right - 1, crop.top,
                   source->height - crop.bottom - 1, source->width, source->height);
}

hb_step_t hb_blur_step(const hb_job_picture_t *picture, const hb_title_video_t *source, const hb_shape_t *scaled,
                       hb_interlace_t interlace)
{
    hb_blur_params_t params = map_region(picture, source, scaled->width, scaled->height);
    params.sigma_x = picture->filters.blur.sigma_x;
    params.sigma_y = picture->filters.blur.sigma_y;
    params.by_field = interlace != HB_PROGRESSIVE;
    return (hb_step_t){ HB_KERNEL_BLUR, .blur = params };
}
