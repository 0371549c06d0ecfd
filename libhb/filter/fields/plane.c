#include "libhb/filter/fields/plane.h"

#include "libhb/base/error.h"

#include <libavutil/pixdesc.h>

#include <stdlib.h>
#include <string.h>

static void narrow(uint8_t *restrict to, const uint16_t *restrict from, int count, int depth)
{
    const int up = 16 - depth;
    int x = 0;
    for (; x + HB_PLANE_CHUNK <= count; x += HB_PLANE_CHUNK)
        for (int i = 0; i < HB_PLANE_CHUNK; i++)
            to[x + i] = (uint8_t)((uint16_t)(from[x + i] << up) >> 8);
    for (; x < count; x++)
        to[x] = (uint8_t)((uint16_t)(from[x] << up) >> 8);
}

static void read_row(uint8_t *to, const AVFrame *frame, int component, int x, int y, int count)
{
    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(frame->format);
    const AVComponentDescriptor *layout = &about->comp[component];
    const uint8_t *row = frame->data[layout->plane] + (ptrdiff_t)y * frame->linesize[layout->plane];
    const bool is_planar = about->flags == AV_PIX_FMT_FLAG_PLANAR && layout->offset == 0;
    if (is_planar && layout->step == 1) {
        memcpy(to, row + x, count);
    } else if (is_planar && layout->step == 2 && layout->depth > 8) {
        narrow(to, (const uint16_t *)row + x, count, layout->depth + layout->shift);
    } else {
        const uint8_t *planes[4] = { frame->data[0], frame->data[1], frame->data[2], frame->data[3] };
        uint16_t samples[256];
        for (int done = 0; done < count; done += HB_COUNT(samples)) {
            const int part = HB_MIN(count - done, (int)HB_COUNT(samples));
            av_read_image_line(samples, planes, frame->linesize, about, x + done, y, component, part, 0);
            narrow(to + done, samples, part, HB_MIN(layout->depth, 16));
        }
    }
}

hb_status_t hb_plane_read(hb_plane_t *self, const AVFrame *frame, int component, hb_crop_t margins, hb_error_t *error)
{
    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(frame->format);
    if (about->nb_components < 3)
        component = 0;
    int width = AV_CEIL_RSHIFT(frame->width, component ? about->log2_chroma_w : 0);
    int height = AV_CEIL_RSHIFT(frame->height, component ? about->log2_chroma_h : 0);
    if (margins.left >= width - margins.right)
        margins.left = margins.right = 0;
    if (margins.top >= height - margins.bottom)
        margins.top = margins.bottom = 0;
    width -= margins.left + margins.right;
    height -= margins.top + margins.bottom;

    const int filled_width = HB_ROUND_UP(width, HB_PLANE_CHUNK);
    if (!self->samples || self->width != filled_width || self->height != height) {
        free(self->samples);
        *self = (hb_plane_t){ malloc((size_t)filled_width * height), filled_width, height };
        if (!self->samples)
            return hb_fail_memory(error);
    }
    for (int y = 0; y < height; y++) {
        uint8_t *row = self->samples + (size_t)y * filled_width;
        read_row(row, frame, component, margins.left, margins.top + y, width);
        memset(row + width, 0, filled_width - width);
    }
    return HB_OK;
}

void hb_plane_clear(hb_plane_t *self)
{
    free(self->samples);
    *self = (hb_plane_t){ 0 };
}
