#include "libhb/filter/convert.h"

#include "libhb/base/error.h"
#include "libhb/buffer/format.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#include <stdlib.h>
#include <string.h>

/* A picture in any of FFmpeg's formats. */
typedef struct planes {
    uint8_t *data[4];
    int linesize[4];
    int width, height;
    enum AVPixelFormat format;
} planes_t;

/* A libswscale context, and what it was made for. */
typedef struct scaler {
    struct SwsContext *context;
    int width, height, pixel_format;
    hb_colorimetry_t color;
} scaler_t;

struct hb_converter {
    hb_pool_t *pool;
    scaler_t to_rgb, to_planar;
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

static hb_status_t prepare_scaler(scaler_t *self, const planes_t *frame, enum AVPixelFormat target,
                                  hb_colorimetry_t color, hb_error_t *error)
{
    if (self->context && self->width == frame->width && self->height == frame->height &&
        self->pixel_format == frame->format && hb_colorimetry_equal(self->color, color))
        return HB_OK;

    const int flags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP | SWS_BITEXACT;
    sws_freeContext(self->context);
    *self = (scaler_t){ NULL, frame->width, frame->height, frame->format, color };
    self->context = sws_getContext(frame->width, frame->height, frame->format, frame->width, frame->height, target,
                                   flags, NULL, NULL, NULL);
    if (!self->context)
        return hb_fail(error, HB_ERR_INVALID, "cannot convert pictures of format %s",
                       av_get_pix_fmt_name(frame->format));

    const int *matrix = sws_getCoefficients(color.matrix), unit = 1 << 16;
    bool full_range = color.range == AVCOL_RANGE_JPEG;
    sws_setColorspaceDetails(self->context, matrix, full_range, matrix, full_range, 0, unit, unit);
    return HB_OK;
}

static hb_status_t run_scaler(scaler_t *self, const planes_t *frame, hb_colorimetry_t color, planes_t *output,
                              hb_error_t *error)
{
    HB_TRY(prepare_scaler(self, frame, output->format, color, error));
    const uint8_t *source[4] = { frame->data[0], frame->data[1], frame->data[2], frame->data[3] };
    if (sws_scale(self->context, source, frame->linesize, 0, frame->height, output->data, output->linesize) < 0)
        return hb_fail(error, HB_ERR_FAILED, "cannot convert a picture of format %s",
                       av_get_pix_fmt_name(frame->format));
    return HB_OK;
}

/* libswscale pads the few bits of such formats as RGB565 with zeros, which turns white into grey. */
static void widen_rgb(const planes_t *frame, planes_t *rgb24)
{
    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(frame->format);
    const uint8_t *source[4] = { frame->data[0] };
    uint16_t samples[256];
    for (int y = 0; y < frame->height; y++) {
        uint8_t *row = rgb24->data[0] + (ptrdiff_t)y * rgb24->linesize[0];
        for (int x = 0; x < frame->width; x += HB_COUNT(samples)) {
            const int count = HB_MIN(frame->width - x, (int)HB_COUNT(samples));
            for (int component = 0; component < 3; component++) {
                const int gain = (255 << 16) / ((1 << about->comp[component].depth) - 1);
                av_read_image_line(samples, source, frame->linesize, about, x, y, component, count, 0);
                for (int i = 0; i < count; i++)
                    row[3 * (x + i) + component] = (uint8_t)((samples[i] * gain + (1 << 15)) >> 16);
            }
        }
    }
}

static hb_status_t convert(hb_converter_t *self, const planes_t *frame, hb_colorimetry_t color, planes_t *output,
                           hb_error_t *error)
{
    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(frame->format);
    const int bits = av_get_bits_per_pixel(about);
    const bool is_rgb = about->flags & AV_PIX_FMT_FLAG_RGB;
    /* Straight from these, libswscale gives BT.601 whatever it is told. */
    const bool ignores_matrix = (about->flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER)) || (is_rgb && bits <= 8);
    if (!ignores_matrix && !(is_rgb && bits <= 16))
        return run_scaler(&self->to_planar, frame, color, output, error);

    planes_t rgb = { .width = frame->width, .height = frame->height, .format = AV_PIX_FMT_RGB24 };
    if (av_image_alloc(rgb.data, rgb.linesize, rgb.width, rgb.height + 1, rgb.format, HB_PICTURE_ALIGN) < 0)
        return hb_fail_memory(error);
    hb_status_t status = HB_OK;
    if (ignores_matrix)
        status = run_scaler(&self->to_rgb, frame, color, &rgb, error);
    else
        widen_rgb(frame, &rgb);
    if (status == HB_OK)
        status = run_scaler(&self->to_planar, &rgb, color, output, error);
    av_freep(&rgb.data[0]);
    return status;
}

hb_status_t hb_converter_run(hb_converter_t *self, const AVFrame *frame, hb_colorimetry_t color, hb_buffer_t **output,
                             hb_error_t *error)
{
    hb_shape_t shape = { .width = frame->width, .height = frame->height };
    const bool only_strides_differ = hb_format_from_ffmpeg(frame->format, &shape.format);
    planes_t to = { .format = only_strides_differ ? frame->format : nearest_planar_format(frame->format) };
    hb_format_from_ffmpeg(to.format, &shape.format);
    HB_TRY(hb_pool_get_picture(self->pool, &shape, output, error));
    for (int plane = 0; plane < hb_plane_count(shape.format); plane++) {
        to.data[plane] = (*output)->picture.data[plane];
        to.linesize[plane] = (int)(*output)->picture.stride[plane];
    }

    if (only_strides_differ) {
        const uint8_t *source[4] = { frame->data[0], frame->data[1], frame->data[2] };
        av_image_copy(to.data, to.linesize, source, frame->linesize, frame->format, frame->width, frame->height);
        return HB_OK;
    }
    planes_t from = { .width = frame->width, .height = frame->height, .format = frame->format };
    memcpy(from.data, frame->data, sizeof from.data);
    memcpy(from.linesize, frame->linesize, sizeof from.linesize);
    const hb_status_t status = convert(self, &from, color, &to, error);
    if (status != HB_OK)
        hb_buffer_close(output);
    return status;
}

void hb_converter_close(hb_converter_t **converter)
{
    if (!*converter)
        return;
    sws_freeContext((*converter)->to_rgb.context);
    sws_freeContext((*converter)->to_planar.context);
    hb_pool_close(&(*converter)->pool);
    free(*converter);
    *converter = NULL;
}
