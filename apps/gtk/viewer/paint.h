/* The shapes that the canvas and the timeline are drawn with. */
#ifndef DS_VIEWER_PAINT_H
#define DS_VIEWER_PAINT_H

#include "apps/gtk/viewer/geometry.h"

#include <gtk/gtk.h>

graphene_rect_t ds_paint_bounds(DsRect rect);
void ds_paint_box(GtkSnapshot *snapshot, DsRect rect, double radius, GdkRGBA color);
GdkRGBA ds_paint_accent(GtkWidget *widget);

/* `before`, left of `x`, over a picture at `rect`; `seen` is the part of that which is in view. */
void ds_paint_comparison(GtkWidget *widget, GtkSnapshot *snapshot, GdkTexture *before, DsRect rect, DsRect seen,
                         double x);
/* Over a picture at `rect`. The `chosen` handle stands out. */
void ds_paint_crop(GtkWidget *widget, GtkSnapshot *snapshot, DsCrop crop, DsRect rect, DsEdges chosen);

#endif
