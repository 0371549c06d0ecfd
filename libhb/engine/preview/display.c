#include "libhb/engine/preview/display.h"

#include "libhb/base/error.h"
#include "libhb/filter/recipe.h"

#include <libswscale/swscale.h>

#include <math.h>
#include <stdlib.h>

#define BYTES_PER_PIXEL 4

/* HDR and wide primaries go through the same tables as they would in a job that asked for BT.709. Replaces *picture. */
static hb_status_t bring_into_gamut(hb_compute_t *compute, hb_buffer_t **picture, const hb_video_format_t *format,
                                    hb_error_t *error)
{
    const hb_shape_t shape = (*picture)->picture.shape;
    const hb_job_picture_t unchanged = { .width = shape.width, .height = shape.height };
    hb_video_format_t screen = { .width = shape.width, .height = shape.height, .depth = 8, .color = format->color };
    screen.color.primaries = AVCOL_PRI_BT709;
    screen.color.transfer = AVCOL_TRC_BT709;
    const hb_color_map_t map = hb_color_map(format->color, &format->hdr, &screen, &unchanged.filters.colorspace, NULL);
    if (!hb_color_map_is_needed(&map))
        return HB_OK;

    screen.color.matrix = AVCOL_SPC_BT709;
    AVCodecParameters codec = { 0 };
    const hb_title_video_t source = {
        .track.codec = &codec, .width = shape.width, .height = shape.height, .sar = { 1, 1 }, .hdr = format->hdr
    };
    hb_recipe_t recipe;
    hb_recipe_make(&recipe, &unchanged, &source, &screen, NULL, &(hb_picture_kind_t){ shape, format->color, { 0, 1 } });

    hb_chain_t *chain;
    HB_TRY(hb_chain_open(compute, &recipe.view, recipe.steps, recipe.step_count, &chain, error));
    hb_status_t status = hb_chain_submit(chain, *picture, error);
    *picture = NULL;
    if (status == HB_OK)
        status = hb_chain_collect(chain, picture, error);
    if (status == HB_OK)
        (*picture)->color = screen.color;
    hb_chain_close(&chain);
    return status;
}

static void choose_size(hb_preview_t *preview, const hb_video_format_t *format, const hb_preview_params_t *params)
{
    *preview = (hb_preview_t){
        .width = format->width, .height = format->height, .par_num = format->sar.num, .par_den = format->sar.den
    };
    if (params->max_width <= 0 && params->max_height <= 0)
        return;

    const double aspect = av_q2d(format->sar);
    const double width = format->width * fmax(aspect, 1), height = format->height / fmin(aspect, 1);
    const int max_width = params->max_width > 0 ? HB_MIN(params->max_width, HB_MAX_SIDE) : HB_MAX_SIDE;
    const int max_height = params->max_height > 0 ? HB_MIN(params->max_height, HB_MAX_SIDE) : HB_MAX_SIDE;
    const double scale = fmin(1, fmin(max_width / width, max_height / height));
    preview->width = (int)HB_MAX(lround(width * scale), 1);
    preview->height = (int)HB_MAX(lround(height * scale), 1);
    preview->par_num = preview->par_den = 1;
}

static enum AVPixelFormat pixel_format_of(hb_format_t format)
{
    if (format.depth > 8)
        return format.depth == 10 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P12;
    return format.interleaved ? AV_PIX_FMT_NV12 : AV_PIX_FMT_YUV420P;
}

static hb_status_t convert(const hb_buffer_t *buffer, hb_preview_t *preview, hb_error_t *error)
{
    const hb_picture_t *picture = &buffer->picture;
    /* Exact rounding also keeps libswscale from a short cut for planar pictures, which NV12 would not match. */
    struct SwsContext *scaler = sws_getContext(
        picture->shape.width, picture->shape.height, pixel_format_of(picture->shape.format), preview->width,
        preview->height, AV_PIX_FMT_BGRA, SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, NULL, NULL, NULL);
    if (!scaler)
        return hb_fail(error, HB_ERR_INVALID, "cannot make a preview of %dx%d", preview->width, preview->height);

    const int *matrix = sws_getCoefficients(buffer->color.matrix), unit = 1 << 16;
    sws_setColorspaceDetails(scaler, matrix, buffer->color.range == AVCOL_RANGE_JPEG, matrix, true, 0, unit, unit);
    const uint8_t *planes[4] = { picture->data[0], picture->data[1], picture->data[2] };
    const int strides[4] = { (int)picture->stride[0], (int)picture->stride[1], (int)picture->stride[2] };
    const int rows = sws_scale(scaler, planes, strides, 0, picture->shape.height, (uint8_t *[4]){ preview->pixels },
                               (int[4]){ preview->stride });
    sws_freeContext(scaler);
    return rows < 0 ? hb_fail(error, HB_ERR_FAILED, "cannot convert the preview to RGB") : HB_OK;
}

hb_status_t hb_display_picture(hb_compute_t *compute, hb_buffer_t *picture, const hb_video_format_t *format,
                               const hb_preview_params_t *params, hb_preview_t **preview, hb_error_t *error)
{
    hb_preview_t *self = malloc(sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    choose_size(self, format, params);
    self->stride = HB_ROUND_UP(self->width * BYTES_PER_PIXEL, HB_PICTURE_ALIGN);
    self->pixels = aligned_alloc(HB_PICTURE_ALIGN, (size_t)self->stride * (self->height + 1));

    hb_buffer_t *shown = hb_buffer_ref(picture);
    hb_status_t status = self->pixels ? bring_into_gamut(compute, &shown, format, error) : hb_fail_memory(error);
    if (status == HB_OK)
        status = convert(shown, self, error);
    hb_buffer_close(&shown);
    if (status != HB_OK)
        hb_preview_close(&self);
    *preview = self;
    return status;
}

void hb_preview_close(hb_preview_t **preview)
{
    if (*preview)
        free((*preview)->pixels);
    free(*preview);
    *preview = NULL;
}
