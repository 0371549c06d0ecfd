#include "apps/gtk/viewer/geometry.h"

#include <math.h>

static double on_device_grid(double position, int scale)
{
    return round(position * scale) / scale;
}

static double place_side(double side, double start, double room, double focus, int scale)
{
    const double offset = side <= room ? (room - side) / 2 : fmin(0, fmax(room - side, room / 2 - focus * side));
    return on_device_grid(start + offset, scale);
}

static DsRect place(double width, double height, DsRect area, int scale, DsPoint focus)
{
    return (DsRect){ place_side(width, area.x, area.width, focus.x, scale),
                     place_side(height, area.y, area.height, focus.y, scale), width, height };
}

DsRect ds_place_fitted(DsSize picture, DsRect area, int scale)
{
    const double zoom = fmin(area.width / picture.width, area.height / picture.height);
    return place(on_device_grid(picture.width * zoom, scale), on_device_grid(picture.height * zoom, scale), area, scale,
                 (DsPoint){ 0.5, 0.5 });
}

DsRect ds_place_actual(DsSize picture, DsRect area, int scale, DsPoint focus)
{
    return place((double)picture.width / scale, (double)picture.height / scale, area, scale, focus);
}

DsRect ds_rect_overlap(DsRect a, DsRect b)
{
    const double x = fmax(a.x, b.x), y = fmax(a.y, b.y);
    return (DsRect){ x, y, fmin(a.x + a.width, b.x + b.width) - x, fmin(a.y + a.height, b.y + b.height) - y };
}

DsPoint ds_rect_fraction(DsRect rect, DsPoint point)
{
    return (DsPoint){ fmin(1, fmax(0, (point.x - rect.x) / rect.width)),
                      fmin(1, fmax(0, (point.y - rect.y) / rect.height)) };
}

DsPoint ds_focus_panned(DsRect rect, DsRect area, DsPoint shift)
{
    return ds_rect_fraction(rect, (DsPoint){ area.x + area.width / 2 - shift.x, area.y + area.height / 2 - shift.y });
}

DsSize ds_crop_kept(DsCrop crop)
{
    return (DsSize){ crop.source.width - crop.left - crop.right, crop.source.height - crop.top - crop.bottom };
}

DsRect ds_crop_rect(DsCrop crop, DsRect picture)
{
    const double across = picture.width / crop.source.width, down = picture.height / crop.source.height;
    const DsSize kept = ds_crop_kept(crop);
    return (DsRect){ picture.x + crop.left * across, picture.y + crop.top * down, kept.width * across,
                     kept.height * down };
}

static DsEdges nearer_edge(double offset, double side, double reach, DsEdges first, DsEdges second)
{
    if (offset > reach && offset < side - reach)
        return DS_EDGE_NONE;
    return offset < side / 2 ? first : second;
}

DsEdges ds_crop_hit(DsRect kept, DsPoint point, double reach)
{
    const double x = point.x - kept.x, y = point.y - kept.y;
    if (x < -reach || y < -reach || x > kept.width + reach || y > kept.height + reach)
        return DS_EDGE_NONE;
    const DsEdges edges = nearer_edge(x, kept.width, reach, DS_EDGE_LEFT, DS_EDGE_RIGHT) |
                          nearer_edge(y, kept.height, reach, DS_EDGE_TOP, DS_EDGE_BOTTOM);
    return edges ? edges : DS_EDGE_ALL;
}

static int even_cut(double cut, int most)
{
    return DS_CROP_STEP * (int)fmax(0, fmin(round(cut / DS_CROP_STEP), floor((double)most / DS_CROP_STEP)));
}

static void move_axis(int *first, int *second, bool moves_first, bool moves_second, double shift, int side)
{
    if (shift == 0)
        return;
    if (moves_first && moves_second) {
        const int both = *first + *second;
        *first = even_cut(*first + shift, both);
        *second = both - *first;
    } else if (moves_first) {
        *first = even_cut(*first + shift, side - *second - DS_CROP_MIN_SIDE);
    } else if (moves_second) {
        *second = even_cut(*second - shift, side - *first - DS_CROP_MIN_SIDE);
    }
}

DsCrop ds_crop_moved(DsCrop crop, DsEdges edges, DsPoint shift)
{
    move_axis(&crop.left, &crop.right, edges & DS_EDGE_LEFT, edges & DS_EDGE_RIGHT, shift.x, crop.source.width);
    move_axis(&crop.top, &crop.bottom, edges & DS_EDGE_TOP, edges & DS_EDGE_BOTTOM, shift.y, crop.source.height);
    return crop;
}

DsCrop ds_crop_dragged(DsCrop crop, DsEdges edges, DsPoint shift, DsRect picture)
{
    return ds_crop_moved(
        crop, edges,
        (DsPoint){ shift.x * crop.source.width / picture.width, shift.y * crop.source.height / picture.height });
}
