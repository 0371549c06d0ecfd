#include "libhb/buffer/format.h"

#include "libhb/base/ffmpeg.h"

#include <libavutil/pixdesc.h>

hb_interlace_t hb_interlace_of_frame(const AVFrame *frame)
{
    if (!hb_av_frame_is_interlaced(frame))
        return HB_PROGRESSIVE;
    return hb_av_frame_has_top_field_first(frame) ? HB_TOP_FIELD_FIRST : HB_BOTTOM_FIELD_FIRST;
}

bool hb_format_from_ffmpeg(enum AVPixelFormat pixel_format, hb_format_t *format)
{
    /* Any other flag means RGB, alpha, a palette, floats, hardware or big-endian words. */
    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(pixel_format);
    if (!about || about->flags != AV_PIX_FMT_FLAG_PLANAR || about->nb_components != 3)
        return false;

    const AVComponentDescriptor *luma = &about->comp[0], *cb = &about->comp[1], *cr = &about->comp[2];
    bool interleaved = cb->plane == cr->plane;
    if ((luma->depth != 8 && luma->depth != 10 && luma->depth != 12) || about->log2_chroma_w > 1 ||
        about->log2_chroma_h > 1 || (interleaved && cb->offset != 0))
        return false;

    *format = (hb_format_t){
        .depth = (uint8_t)luma->depth,
        .shift = (uint8_t)luma->shift,
        .chroma_shift_x = about->log2_chroma_w,
        .chroma_shift_y = about->log2_chroma_h,
        .interleaved = interleaved,
    };
    return true;
}

hb_picture_t hb_picture_from_frame(const AVFrame *frame)
{
    hb_picture_t picture = { .shape = { .width = frame->width, .height = frame->height } };
    if (!hb_format_from_ffmpeg(frame->format, &picture.shape.format))
        return (hb_picture_t){ 0 };

    for (int plane = 0; plane < hb_plane_count(picture.shape.format); plane++) {
        if (frame->linesize[plane] <= 0 || frame->linesize[plane] % HB_PICTURE_ALIGN != 0)
            return (hb_picture_t){ 0 };
        picture.data[plane] = frame->data[plane];
        picture.stride[plane] = frame->linesize[plane];
    }
    return picture;
}
