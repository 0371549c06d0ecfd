/* Where a picture lies in its view, and what a pointer does to its crop. Plain arithmetic, free of GTK.
 * A view is measured in logical pixels, each of which is `scale` of the device's; a crop in the source's pixels. */
#ifndef DS_VIEWER_GEOMETRY_H
#define DS_VIEWER_GEOMETRY_H

#include <stdbool.h>

#define DS_CROP_STEP     2
#define DS_CROP_MIN_SIDE 32

typedef struct {
    double x, y;
} DsPoint;

typedef struct {
    double x, y, width, height;
} DsRect;

typedef struct {
    int width, height;
} DsSize;

typedef struct {
    DsSize source; /* Upright, and turned as the job asks. */
    int top, bottom, left, right;
} DsCrop;

/* A handle is the edges that it moves. */
typedef enum {
    DS_EDGE_NONE = 0,
    DS_EDGE_TOP = 1,
    DS_EDGE_BOTTOM = 2,
    DS_EDGE_LEFT = 4,
    DS_EDGE_RIGHT = 8,
    DS_EDGE_ALL = 15,
} DsEdges;

/* As large as fits `area`, in its middle. Like the next, it starts on a whole pixel of the device. */
DsRect ds_place_fitted(DsSize picture, DsRect area, int scale);
/* Pixel for pixel, with `focus` (in fractions of the picture) as near the middle as leaves no gap. */
DsRect ds_place_actual(DsSize picture, DsRect area, int scale, DsPoint focus);

/* Of no size, or less, if they do not meet. */
DsRect ds_rect_overlap(DsRect a, DsRect b);
/* In fractions of `rect`. */
DsPoint ds_rect_fraction(DsRect rect, DsPoint point);
/* The focus that moves a picture, placed at `rect`, by `shift`. */
DsPoint ds_focus_panned(DsRect rect, DsRect area, DsPoint shift);

DsSize ds_crop_kept(DsCrop crop);
/* The part that is kept, of a source that is shown at `picture`. */
DsRect ds_crop_rect(DsCrop crop, DsRect picture);
/* The edges of `kept` within `reach` of `point`; all of them further inside. */
DsEdges ds_crop_hit(DsRect kept, DsPoint point, double reach);
/* Moves the edges right and down, by so many of the source's pixels, to even values and no further than is allowed. */
DsCrop ds_crop_moved(DsCrop crop, DsEdges edges, DsPoint shift);
/* The same for a `shift` in the view. */
DsCrop ds_crop_dragged(DsCrop crop, DsEdges edges, DsPoint shift, DsRect picture);

#endif
