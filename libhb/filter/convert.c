#include "libhb/filter/convert.h"

#include "libhb/base/error.h"
#include "libhb/buffer/format.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#include <stdlib.h>

struct hb_converter {
    hb_pool_t *pool;

    /* What `scaler` was made for. */
    struct SwsContext *scaler;
    int width, height, pixel_format;
    hb_colorimetry_t color;
};

hb_converter_t *hb_converter_create(hb_allocator_t *allocator)
{
    hb_converter_t *self = calloc(1, sizeof *self);
    if (self && !(self->pool = hb_pool_create(allocator)))
        hb_converter_close(&self);
    return self;
}

/* Keeps the chroma as it is where it can, so that it is resampled once, by the scale kernel. */
static enum AVPixelFormat nearest_planar_format(enum AVPixelFormat source)
{
    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(source);
    bool deep = about->comp[0].depth > 8;
    if (about->log2_chroma_w > 0 && about->log2_chroma_h > 0)
        return deep ? AV_PIX_FMT_YUV420P12 : AV_PIX_FMT_YUV420P;
    if (about->log2_chroma_w > 0)
        return deep ? AV_PIX_FMT_YUV422P12 : AV_PIX_FMT_YUV422P;
    return deep ? AV_PIX_FMT_YUV444P12 : AV_PIX_FMT_YUV444P;
}

static hb_status_t prepare_scaler(hb_converter_t *self, const AVFrame *frame, hb_colorimetry_t color, hb_error_t *error)
{
    if (self->scaler && self->width == frame->width && self->height == frame->height &&
        self->pixel_format == frame->format && hb_colorimetry_equal(self->color, color))
        return HB_OK;

    sws_freeContext(self->scaler);
    self->scaler = sws_getContext(frame->width, frame->height, frame->format, frame->width, frame->height,
                                  nearest_planar_format(frame->format),
                                  SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP | SWS_BITEXACT, NULL, NULL, NULL);
    if (!self->scaler)
        return hb_fail(error, HB_ERR_INVALID, "cannot convert pictures of format %s",
                       av_get_pix_fmt_name(frame->format));
    self->width = frame->width;
    self->height = frame->height;
    self->pixel_format = frame->format;
    self->color = color;

    const int *matrix = sws_getCoefficients(color.matrix), unit = 1 << 16;
    bool full_range = color.range == AVCOL_RANGE_JPEG;
    sws_setColorspaceDetails(self->scaler, matrix, full_range, matrix, full_range, 0, unit, unit);
    return HB_OK;
}

hb_status_t hb_converter_run(hb_converter_t *self, const AVFrame *frame, hb_colorimetry_t color, hb_buffer_t **output,
                             hb_error_t *error)
{
    hb_shape_t shape = { .width = frame->width, .height = frame->height };
    bool only_strides_differ = hb_format_from_ffmpeg(frame->format, &shape.format);
    if (!only_strides_differ) {
        HB_TRY(prepare_scaler(self, frame, color, error));
        hb_format_from_ffmpeg(nearest_planar_format(frame->format), &shape.format);
    }
    HB_TRY(hb_pool_get_picture(self->pool, &shape, output, error));

    uint8_t *data[4] = { NULL };
    int strides[4] = { 0 };
    for (int plane = 0; plane < hb_plane_count(shape.format); plane++) {
        data[plane] = (*output)->picture.data[plane];
        strides[plane] = (int)(*output)->picture.stride[plane];
    }
    const uint8_t *source[4] = { frame->data[0], frame->data[1], frame->data[2], frame->data[3] };
    if (only_strides_differ) {
        av_image_copy(data, strides, source, frame->linesize, frame->format, frame->width, frame->height);
    } else if (sws_scale(self->scaler, source, frame->linesize, 0, frame->height, data, strides) < 0) {
        hb_buffer_close(output);
        return hb_fail(error, HB_ERR_FAILED, "cannot convert a picture of format %s",
                       av_get_pix_fmt_name(frame->format));
    }
    return HB_OK;
}

void hb_converter_close(hb_converter_t **converter)
{
    if (!*converter)
        return;
    sws_freeContext((*converter)->scaler);
    hb_pool_close(&(*converter)->pool);
    free(*converter);
    *converter = NULL;
}
