#include "libhb/filter/bitmap_subtitle.h"

#include "libhb/base/error.h"

#include <libswscale/swscale.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SD_WIDTH 720

/* The share of the picture's side that stays free beyond a subtitle that had to move. */
#define MARGIN 0.02

/* A clear border lets the scaler soften the outermost samples as it does the rest. */
#define BORDER 2

/* Packed, each is followed by its rows as pairs of a run length and a palette index. */
typedef struct piece {
    int screen_width, screen_height;
    hb_rectangle_t place;
    uint32_t palette[AVPALETTE_COUNT];
    unsigned run_bytes;
} piece_t;

/* One axis of the map from a subtitle's screen to the output. */
typedef struct axis {
    double scale, offset;
} axis_t;

static hb_rectangle_t unite(hb_rectangle_t a, hb_rectangle_t b)
{
    if (a.width == 0)
        return b;
    const int x = HB_MIN(a.x, b.x), y = HB_MIN(a.y, b.y);
    return (hb_rectangle_t){ x, y, HB_MAX(a.x + a.width, b.x + b.width) - x,
                             HB_MAX(a.y + a.height, b.y + b.height) - y };
}

/* DVDs often send a whole screen for one line of text. */
static hb_rectangle_t visible_part(const AVSubtitleRect *bitmap, const uint32_t *palette)
{
    hb_rectangle_t part = { 0 };
    for (int y = 0; y < bitmap->h; y++) {
        const uint8_t *row = bitmap->data[0] + y * bitmap->linesize[0];
        int start = 0, end = bitmap->w;
        while (start < end && palette[row[start]] >> 24 == 0)
            start++;
        while (start < end && palette[row[end - 1]] >> 24 == 0)
            end--;
        if (start < end)
            part = unite(part, (hb_rectangle_t){ start, y, end - start, 1 });
    }
    return part;
}

static void pack_piece(const AVSubtitleRect *bitmap, piece_t piece, AVBPrint *packed)
{
    memcpy(piece.palette, bitmap->data[1], HB_CLAMP(bitmap->nb_colors, 0, AVPALETTE_COUNT) * sizeof(uint32_t));
    const hb_rectangle_t part = visible_part(bitmap, piece.palette);
    if (part.width == 0)
        return;

    const unsigned start = packed->len;
    av_bprint_chars(packed, 0, sizeof piece);
    for (int y = part.y; y < part.y + part.height; y++) {
        const uint8_t *row = bitmap->data[0] + y * bitmap->linesize[0] + part.x;
        for (int x = 0, run; x < part.width; x += run) {
            for (run = 1; run < UINT8_MAX && x + run < part.width && row[x + run] == row[x];)
                run++;
            av_bprint_append_data(packed, (const char[]){ (char)run, (char)row[x] }, 2);
        }
    }
    piece.place = (hb_rectangle_t){ bitmap->x + part.x, bitmap->y + part.y, part.width, part.height };
    piece.run_bytes = packed->len - start - sizeof piece;
    if (av_bprint_is_complete(packed))
        memcpy(packed->str + start, &piece, sizeof piece);
}

void hb_bitmap_subtitle_pack(const AVSubtitle *subtitle, int screen_width, int screen_height, AVBPrint *packed)
{
    for (unsigned i = 0; i < subtitle->num_rects; i++) {
        const AVSubtitleRect *bitmap = subtitle->rects[i];
        if (bitmap->type == SUBTITLE_BITMAP && bitmap->data[0] && bitmap->data[1])
            pack_piece(bitmap, (piece_t){ .screen_width = screen_width, .screen_height = screen_height }, packed);
    }
}

/* The source may have been cropped or scaled since its subtitles were made. A high-definition screen has square
 * pixels and covers the picture; a smaller one has the source's own pixels if it is about as wide, and else is taken to
 * be the whole picture. One for a picture that has since been turned on its side stands on the bottom edge. */
static void map_screen(const piece_t *piece, const hb_subtitle_view_t *view, axis_t *x, axis_t *y)
{
    const hb_title_video_t *source = view->source;
    const bool is_known = piece->screen_width > 0 && piece->screen_height > 0;
    const double width = is_known ? piece->screen_width : source->width;
    const double height = is_known ? piece->screen_height : source->height;
    double across = source->width / width, down = source->height / height;
    const bool is_turned = source->orientation.transpose && width == source->height && height == source->width;
    if (is_turned) {
        /* The screen's pixels have the inverse of the picture's shape. */
        const double shape = av_q2d(source->sar) * av_q2d(source->sar);
        across = HB_MIN(across, down / shape);
        down = across * shape;
    } else if (width > MAX_SD_WIDTH && (across != 1 || down != 1)) {
        down = HB_MAX(across * av_q2d(source->sar), down);
        across = down / av_q2d(source->sar);
    } else if (fabs(across - 1) < 0.1 && down <= 1) {
        across = down = 1;
    }
    const double scale_x = hb_subtitle_scale_x(view), scale_y = hb_subtitle_scale_y(view);
    *x = (axis_t){ across * scale_x, ((source->width - width * across) / 2 - view->crop.left) * scale_x };
    *y =
        (axis_t){ down * scale_y, ((source->height - height * down) / (is_turned ? 1 : 2) - view->crop.top) * scale_y };
}

/* Shrinks [start, start + length) about its middle, and moves it into [0, limit) if it sticks out. */
static axis_t fit_axis(axis_t axis, double shrink, int start, int length, int limit)
{
    const double size = length * axis.scale * shrink;
    double first = (start + length / 2.0) * axis.scale + axis.offset - size / 2;
    const double margin = HB_MIN(limit * MARGIN, (limit - size) / 2);
    if (first < -0.5)
        first = margin;
    else if (first + size > limit + 0.5)
        first = limit - margin - size;
    return (axis_t){ axis.scale * shrink, first - start * axis.scale * shrink };
}

static void unpack_plane(const piece_t *piece, const uint8_t *runs, const hb_ink_t *inks, int component,
                         uint16_t *plane, size_t stride)
{
    for (int y = 0; y < piece->place.height; y++) {
        uint16_t *next = plane + (y + BORDER) * stride + BORDER;
        for (const uint16_t *end = next + piece->place.width; next < end; runs += 2) {
            for (int i = 0; i < runs[0]; i++)
                *next++ = inks[runs[1]].value[component];
        }
    }
}

static int map_edge(axis_t axis, int edge)
{
    return (int)lrint(edge * axis.scale + axis.offset);
}

static hb_status_t draw_piece(const piece_t *piece, const uint8_t *runs, axis_t x, axis_t y, hb_overlay_t *overlay,
                              hb_error_t *error)
{
    const int width = piece->place.width + 2 * BORDER, height = piece->place.height + 2 * BORDER;
    const int left = map_edge(x, piece->place.x - BORDER), right = map_edge(x, piece->place.x - BORDER + width);
    const int top = map_edge(y, piece->place.y - BORDER), bottom = map_edge(y, piece->place.y - BORDER + height);
    const hb_rectangle_t place = { left, top, HB_MAX(1, right - left), HB_MAX(1, bottom - top) };
    hb_ink_t inks[AVPALETTE_COUNT];
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        inks[i] = hb_overlay_ink(overlay, piece->palette[i]);

    const size_t stride = HB_ROUND_UP(width, HB_PICTURE_ALIGN), out_stride = HB_ROUND_UP(place.width, HB_PICTURE_ALIGN);
    const size_t out_size = out_stride * (place.height + 1);
    uint16_t *plane = av_calloc(stride * (height + 1), sizeof *plane), *planes[HB_INK_COMPONENTS];
    uint16_t *scaled = av_calloc(out_size * HB_INK_COMPONENTS, sizeof *scaled);
    struct SwsContext *scaler =
        sws_getContext(width, height, AV_PIX_FMT_GRAY16, place.width, place.height, AV_PIX_FMT_GRAY16,
                       SWS_BILINEAR | SWS_BITEXACT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    const bool is_ready = plane && scaled && scaler;
    for (int i = 0; is_ready && i < HB_INK_COMPONENTS; i++) {
        planes[i] = scaled + i * out_size;
        unpack_plane(piece, runs, inks, i, plane, stride);
        sws_scale(scaler, (const uint8_t *const[4]){ (uint8_t *)plane }, (int[4]){ (int)(stride * sizeof *plane) }, 0,
                  height, (uint8_t *const[4]){ (uint8_t *)planes[i] }, (int[4]){ (int)(out_stride * sizeof *plane) });
    }
    if (is_ready)
        hb_overlay_draw_planes(overlay, place, planes, out_stride);
    sws_freeContext(scaler);
    av_free(scaled);
    av_free(plane);
    return is_ready ? HB_OK : hb_fail(error, HB_ERR_FAILED, "cannot scale a subtitle of %dx%d", width, height);
}

static int half_of_screen(const piece_t *piece, const hb_subtitle_view_t *view)
{
    return 2 * piece->place.y + piece->place.height >
           (piece->screen_height ? piece->screen_height : view->source->height);
}

hb_status_t hb_bitmap_subtitle_draw(const uint8_t *packed, size_t size, const hb_subtitle_view_t *view,
                                    hb_overlay_t *overlay, hb_error_t *error)
{
    /* Each line may be a piece of its own, so those in one half of the screen move together. */
    hb_rectangle_t groups[2] = { 0 };
    piece_t piece;
    for (size_t at = 0; at < size; at += sizeof piece + piece.run_bytes) {
        memcpy(&piece, packed + at, sizeof piece);
        hb_rectangle_t *group = &groups[half_of_screen(&piece, view)];
        *group = unite(*group, piece.place);
    }

    const int width = view->output->width, height = view->output->height;
    for (size_t at = 0; at < size; at += sizeof piece + piece.run_bytes) {
        memcpy(&piece, packed + at, sizeof piece);
        const hb_rectangle_t group = groups[half_of_screen(&piece, view)];
        axis_t x, y;
        map_screen(&piece, view, &x, &y);
        const double shrink = fmin(1, fmin(width / (group.width * x.scale), height / (group.height * y.scale)));
        HB_TRY(draw_piece(&piece, packed + at + sizeof piece, fit_axis(x, shrink, group.x, group.width, width),
                          fit_axis(y, shrink, group.y, group.height, height), overlay, error));
    }
    return HB_OK;
}
