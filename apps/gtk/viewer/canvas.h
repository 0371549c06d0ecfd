/* Shows a picture, and lets the user pan it, move its divider and drag its crop.
 *
 * "resized" (no arguments): ds_canvas_get_room() may have changed.
 * "cropped" (const DsCrop *): the user asks for that crop.
 * A double click activates "viewer.actual-size". */
#ifndef DS_VIEWER_CANVAS_H
#define DS_VIEWER_CANVAS_H

#include "apps/gtk/viewer/renderer.h"

#include <gtk/gtk.h>

#define DS_TYPE_CANVAS ds_canvas_get_type()
G_DECLARE_FINAL_TYPE(DsCanvas, ds_canvas, DS, CANVAS, GtkWidget)

/* The largest picture of that view that fits, in the device's pixels; zeros until the canvas has a size. */
DsSize ds_canvas_get_room(DsCanvas *self, DsView view);

/* Keeps the textures of `picture`, which may be NULL, and lays them out as its shot asked. */
void ds_canvas_set_picture(DsCanvas *self, const DsPicture *picture);
void ds_canvas_set_crop(DsCanvas *self, DsCrop crop);

#endif
